//! What an apply log says besides its errors.

use super::{Address, Check, Path, Problem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Create,
    Modify,
    Destroy,
    Read,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Started,
    Complete,
}

/// A progress line, such as `aws_instance.a: Modifications complete after 2s [id=i-1]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    pub address: Address,
    /// The line is about a deposed object, not the current one.
    pub deposed: bool,
    pub operation: Operation,
    pub stage: Stage,
    pub id: Option<String>,
}

/// The `TF_LOG` warning that the engine let a legacy SDK resource get away with an inconsistency.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tolerated {
    /// [`Check::ResultAfterApply`] names an upstream culprit; [`Check::InvalidPlan`] is mostly noise.
    pub check: Check,
    pub address: Address,
    pub problems: Vec<(Path, Problem)>,
}
