//! The kinds of needless change, and what to do about each.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{Recipe, files};

static PATTERNS: LazyLock<Vec<CausePattern>> =
    LazyLock::new(|| files!("causes").map(|file| CausePattern { id: file.id, ..file.read() }).collect());

/// Backticks in its sentences mark code.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CausePattern {
    #[serde(skip)]
    pub id: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// How it shows in the plan.
    pub in_plan: &'static str,
    /// Their code is only an example.
    pub remedies: Vec<Recipe>,
}

pub fn cause_patterns() -> &'static [CausePattern] {
    &PATTERNS
}
