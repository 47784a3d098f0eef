//! What the analysis finds out about a failure. [`super::words`] puts it into sentences.

mod ground;
mod hop;
mod verdict;

pub use self::ground::{Ground, ReplaceSign};
pub use self::hop::{Hop, Note};
pub use self::verdict::{Breach, Forecast, Mechanism, Moved, UnknownTags, Verdict};
use crate::model::{Path, Problem};

/// What is to be said about the values that a symptom shows.
#[derive(Clone, Copy)]
pub enum Detail<'a> {
    /// The error that a rehearsal has brought out.
    WouldStop(&'a Path, &'a Problem),
    FinalFromReplan,
    /// These three say where the partner of a set's element is from.
    ClosestInPlan,
    ClosestInReplan,
    ClosestBefore,
    KeepsOldValue,
}
