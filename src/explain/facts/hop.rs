//! The way of a value from the cause to the symptom.

use super::Moved;
use crate::model::{Action, Address, Path, Value};

/// A place on that way. It becomes a [`Link`](crate::explain::Link).
pub struct Hop {
    pub address: Address,
    pub path: Path,
    pub note: Note,
    /// The step from the previous one is a guess.
    pub inferred: bool,
}

/// What happens there.
pub enum Note {
    /// `is_new`: the resource was created, so the value was not planned as unchanged.
    Moved {
        moved: Moved,
        is_new: bool,
    },
    /// The action of the resource that is waited for.
    UnknownUntil(Option<Action>),
    PlannedAsValue(Value),
    PlannedAsBlank(Value),
    PassesOn,
    Supplies,
    Unknown,
    PlannedAsKnown,
    PlannedAsUnchanged,
    PlannedAsEmpty,
    PlannedAsNull,
    PlannedAsZeroTime,
    PlannedWithoutTags,
    PlannedWithoutElement,
    PlannedWithOldValue,
    PlannedFromOldFile,
    PlannedAsUpdate,
    DependsOnIt,
    MustBeReplaced,
    WouldBeReplaced,
    TookAnotherAlong,
    CopiesNull,
    RunsCommand,
    WritesFile,
    ReadAgain,
    ReadsFileAgain,
    WorkedOutAgain,
    ConfiguredAgain,
    GotOtherValue,
    GotOtherDirectory,
    LeftOutOfApply,
    LosesOrder,
    TurnedOutUnchanged,
    MayStayUnchanged,
    WentBackToNull,
    WouldGoBackToNull,
    KeptOldValue,
    WouldKeepOldValue,
    UnknownUntilApply,
    MayBeImpure,
}
