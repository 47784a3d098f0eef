//! From hypotheses to findings: the best for each inconsistency, and one finding for each cause.

mod compared;
mod diagnosis;
mod draft;
mod known;
mod predicted;
mod reported;

use self::draft::Drafts;
use self::known::KnownIssues;
pub use self::predicted::with_foreseen;
use super::Finding;
use super::clues::apply::Apply;
use crate::diff::Comparison;
use crate::model::Case;

pub fn before_apply(apply: &Apply<'_>) -> Vec<Finding> {
    let mut drafts = Drafts::default();
    predicted::collect(apply, &mut drafts);
    drafts.finish(apply, &KnownIssues::new(apply))
}

/// What the errors report, and what a second plan adds to that.
pub fn after_apply(apply: &Apply<'_>, case: &Case<'_>, comparison: Option<&Comparison>) -> Vec<Finding> {
    let (mut drafts, known) = (Drafts::default(), KnownIssues::new(apply));
    reported::collect(apply, case, &known, &mut drafts);
    if let Some(comparison) = comparison {
        compared::collect(apply, comparison, &known, &mut drafts);
    }
    drafts.finish(apply, &known)
}
