//! Plan A against plan B.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::limits::Limit;
use crate::model::{Change, Path, Problem};

pub struct Comparison {
    pub relation: Relation,
    pub warnings: Vec<Warning>,
    /// The resources that differ, in the order of A and then of B.
    pub resources: Vec<Compared>,
    /// The outputs that differ.
    pub outputs: Vec<Compared>,
    /// The actions that only one plan invokes, or that the two give other arguments.
    pub invocations: Vec<Compared>,
    /// The checks that fail in only one plan.
    pub failed_checks: Vec<Compared>,
    /// How many resources are the same in both.
    pub same: usize,
    /// The limits that cut the comparison short.
    pub limits: BTreeSet<Limit>,
}

/// How the state that B starts from stands to A's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    SameState,
    /// Some or all of A was applied in between.
    AfterApply,
    /// The state differs, but not in a way that A explains.
    #[serde(other)]
    OtherState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Warning {
    /// B's timestamp is before A's.
    Swapped,
    BarelyOverlap,
    /// At least one plan is text, which does not show all values.
    OnlyWhatBothShow,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Added,
    Removed,
    #[serde(other)]
    Changed,
}

/// Which part of a change differs between the plans.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Action,
    PriorState,
    PlannedResult,
    /// The object is imported or moved in only one plan, or from another place.
    Origin,
}

pub struct Compared {
    /// The position of the change in A.
    pub a: Option<usize>,
    /// The position of the change in B.
    pub b: Option<usize>,
    pub status: Status,
    pub aspects: Vec<Aspect>,
    /// B starts from A's result.
    pub applied: bool,
    /// Where B, taken as the re-plan of A, breaks the consistency rules. Empty if `applied`.
    pub violations: Vec<Violation>,
    /// Where A's result, seen in B's `before`, is not what A planned. Empty unless `applied`.
    pub surprises: Vec<Violation>,
    /// The changes in A and B as they were compared, where one is from plan text and was filled in from the other.
    pub reconciled: Option<Box<[Change; 2]>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    pub path: Path,
    pub problem: Problem,
    /// False where a schema could show that the engine allows it, or reports it differently.
    pub certain: bool,
}
