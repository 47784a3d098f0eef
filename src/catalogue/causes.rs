//! The kinds of needless change, and what to do about each.

static PATTERNS: &[CausePattern] = include!(concat!(env!("OUT_DIR"), "/causes.rs"));

/// Backticks in its sentences mark code.
pub struct CausePattern {
    pub id: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// How it shows in the plan.
    pub in_plan: &'static str,
    /// Each is a sentence, and perhaps an example in HCL.
    pub remedies: &'static [(&'static str, Option<&'static str>)],
}

pub fn cause_patterns() -> &'static [CausePattern] {
    PATTERNS
}
