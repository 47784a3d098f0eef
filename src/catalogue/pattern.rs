//! The mechanisms behind inconsistent plans, and what to do about each.

use super::{Blame, Rerun, When};

static PATTERNS: &[Pattern] = include!(concat!(env!("OUT_DIR"), "/patterns.rs"));

/// Backticks in its sentences mark code. From `blame_why` on they hold placeholders, which `advice` fills in.
#[derive(Debug, PartialEq, Eq)]
pub struct Pattern {
    pub id: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// How it shows in the error.
    pub in_error: &'static str,
    /// How it shows in the plan.
    pub in_plan: &'static str,
    pub blame: Blame,
    pub blame_why: &'static str,
    pub rerun: (Rerun, &'static str),
    /// Where the provider had made the change before the check failed.
    pub rerun_after_apply: (Rerun, &'static str),
    pub unblock: &'static [Recipe],
    pub prevent: &'static [Recipe],
}

/// A remedy before it is fitted to a finding.
#[derive(Debug, PartialEq, Eq)]
pub struct Recipe {
    /// All of these must hold.
    pub when: &'static [When],
    pub text: &'static str,
    /// The language, `shell`, `hcl` or `diff`, and the code.
    pub code: Option<(&'static str, &'static str)>,
}

pub fn patterns() -> &'static [Pattern] {
    PATTERNS
}

pub fn pattern(id: &str) -> Option<&'static Pattern> {
    PATTERNS.iter().find(|pattern| pattern.id == id)
}
