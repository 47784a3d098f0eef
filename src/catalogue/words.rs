//! The words that the catalogue's files choose from. The build script compiles this file too, to check them.

use serde::{Deserialize, Serialize};

/// Whose bug it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blame {
    Provider,
    Engine,
    Configuration,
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

/// A condition on the findings that a remedy is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    /// Nothing has been applied yet.
    Foreseen,
    /// Either of the two below.
    Failed,
    /// The engine stopped before it changed the resource.
    FinalPlan,
    /// The provider made the change, and its result was rejected.
    AfterApply,
    /// No known issue offers a release to upgrade to.
    NoFix,
    /// The value is traced to another managed resource.
    HasSource,
    NoSource,
    /// The attribute that fails is not known to be read-only.
    Settable,
    /// Its code can be filled in. Other remedies are shown without their code where it cannot.
    HasCode,
}

/// What a known issue's entry rests on, the firmest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IssueBasis {
    /// A changelog or a fix.
    Changelog,
    /// An issue's discussion.
    Thread,
    /// One pasted error.
    Report,
}
