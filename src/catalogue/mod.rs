//! Patterns, known issues and provider facts: the data in `catalogue/`, whose README describes the files.

mod causes;
mod errors;
mod facts;
mod file;
mod issue;
mod issue_match;
mod matcher;
pub mod names;
mod pattern;
mod recipe;
pub mod reproduced;
pub mod resources;
mod schema;
mod standing;
#[cfg(test)]
mod tests;
mod types;

pub use causes::{CausePattern, cause_patterns};
pub use errors::{ErrorFamily, error_families, error_family, import_id};
pub use facts::{Condition, Fact, Facts, facts};
pub(crate) use file::files;
pub use file::{ByProvider, File};
pub use issue::{Issue, IssueBasis, issue, issues};
pub use issue_match::{IssueMatch, MatchReason, Standing};
pub use matcher::{Query, Subject, matching};
pub use pattern::{Blame, DecidedBy, Outlook, Pattern, Rerun, pattern, patterns};
pub use recipe::{GENERAL, Recipe, When};
pub use schema::KnownSchema;
pub use types::{Kinship, TypeAttributes, UsualRemedy, kinship, usual_remedies};
