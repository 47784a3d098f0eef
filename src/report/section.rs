//! How a report is divided: its sections, their items, and how much of them is shared.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Section {
    Comparison,
    PlanA,
    PlanB,
}

impl Section {
    /// Where its plan comes among the plans, if it is about only one.
    pub(crate) fn plan_position(self) -> Option<usize> {
        match self {
            Self::Comparison => None,
            Self::PlanA => Some(0),
            Self::PlanB => Some(1),
        }
    }
}

/// An item of a section. It holds until an analysis has other plans.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EntryId {
    pub section: Section,
    pub index: usize,
}

/// What is counted and filtered by, in the order of a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verb {
    /// In a comparison: B destroys or replaces what A did not.
    NewlyDestroyed,
    /// In a comparison: a difference that the consistency rules forbid.
    Inconsistent,
    /// In a comparison: applied in between, with another result than planned.
    Surprised,
    Changed,
    OnlyInB,
    OnlyInA,
    /// In a comparison: applied in between, as planned.
    Applied,
    Destroy,
    Replace,
    /// An action, which may do anything.
    Invoke,
    FailedCheck,
    Update,
    Create,
    Forget,
    Import,
    Move,
    Read,
    Other,
    Deferred,
    Drift,
    Output,
    /// Listed only when the filter asks for it, or when it has a finding.
    Unchanged,
}

impl Verb {
    /// What follows a count: "3 to replace".
    pub fn label(self) -> &'static str {
        match self {
            Self::NewlyDestroyed => "newly destroyed",
            Self::Inconsistent => "inconsistent",
            Self::Surprised => "applied differently",
            Self::Changed => "changed",
            Self::OnlyInB => "only in B",
            Self::OnlyInA => "only in A",
            Self::Applied => "applied",
            Self::Destroy => "to destroy",
            Self::Replace => "to replace",
            Self::Invoke => "to invoke",
            Self::FailedCheck => "failing in checks",
            Self::Update => "to update",
            Self::Create => "to create",
            Self::Forget => "to forget",
            Self::Import => "to import",
            Self::Move => "to move",
            Self::Read => "to read",
            Self::Other => "other",
            Self::Deferred => "deferred",
            Self::Drift => "drifted",
            Self::Output => "in outputs",
            Self::Unchanged => "unchanged",
        }
    }
}

/// How much of a report is shared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// The findings, and what changes on the resources involved in them.
    Findings,
    #[default]
    All,
}
