//! The mechanisms behind inconsistent plans, and what to do about each.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Recipe, files};

static PATTERNS: LazyLock<Vec<Pattern>> =
    LazyLock::new(|| files!("patterns").map(|file| Pattern { id: file.id, ..file.read() }).collect());

/// Backticks in its sentences mark code. From `blame_why` on they hold placeholders, which `advice` fills in.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    #[serde(skip)]
    pub id: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// How it shows in the error.
    pub in_error: &'static str,
    /// An error as the engine prints it.
    pub example: &'static str,
    /// How it shows in the plan.
    pub in_plan: &'static str,
    pub decided_by: DecidedBy,
    pub blame: Blame,
    pub blame_why: &'static str,
    pub rerun: Outlook,
    pub(super) rerun_after_apply: Option<Outlook>,
    pub unblock: Vec<Recipe>,
    pub prevent: Vec<Recipe>,
}

impl Pattern {
    /// Where the provider had made the change before the check failed.
    pub fn rerun_after_apply(&self) -> Outlook {
        self.rerun_after_apply.unwrap_or(self.rerun)
    }
}

/// What each further input would show, to tell a pattern from the others.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DecidedBy {
    pub plan: Option<&'static str>,
    pub json: Option<&'static str>,
    pub sources: Option<&'static str>,
    pub replan: Option<&'static str>,
    /// What the user can check once all of those are given.
    pub check: &'static str,
}

/// Whether running it again helps, and why.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outlook {
    pub answer: Rerun,
    pub why: &'static str,
}

/// What a new plan and apply would do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rerun {
    Helps,
    /// It gets past the error by replacing the resource.
    Destroys,
    Maybe,
    No,
}

/// Whose bug it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blame {
    Provider,
    Engine,
    Configuration,
}

pub fn patterns() -> &'static [Pattern] {
    &PATTERNS
}

pub fn pattern(id: &str) -> Option<&'static Pattern> {
    PATTERNS.iter().find(|pattern| pattern.id == id)
}
