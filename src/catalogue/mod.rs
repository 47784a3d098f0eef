//! Patterns, known issues and provider facts: the data in `catalogue/`.

mod issue_match;

pub use issue_match::{Blame, IssueMatch, MatchReason, Standing};
