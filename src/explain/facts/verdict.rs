//! What went wrong, or will.

use crate::model::{Action, Address, Check, Path, Value};

pub enum Verdict {
    Happened(Mechanism),
    Foreseen(Forecast),
    /// A provider's function of that name gave two results.
    ImpureFunction(String),
    /// The function's name, and the resource that calls it.
    FunctionReadChangedFile(String, Option<Address>),
    /// Two plans break the consistency rules, and nothing says why.
    PlansDiffer {
        resources: usize,
    },
    /// The error may also follow from a replacement that no input shows.
    OrSideEffect(Box<Self>),
    BestGuess(Box<Self>),
}

/// How the first symptom of a finding came about.
pub enum Mechanism {
    /// `twin` holds the same value, and may be the one that is used. A silent user raises no error.
    Upstream {
        moved: Moved,
        twin: Option<Path>,
        is_silent: bool,
    },
    /// Plan text hides the attribute that moved along with the edited one.
    HiddenUpstream {
        source: Address,
        edited: Path,
    },
    UnnamedUpstream,

    FileRewrittenBy(Address),
    FileChanged,
    FileProbablyChanged,
    DefaultTagsFromFile(Path),
    OtherDirectory,
    OtherProviderSettings,
    OtherDefaultTags,
    Unpinned,

    /// An update became a replacement once that input was known.
    ReplacedFor(Path),
    /// The same, perhaps with an input that may be the one.
    ReplacedForSomeInput(Option<Path>),
    SideEffectOfReplacement,
    StandInBlock {
        became: Option<usize>,
    },
    /// The plan has a value where the configuration is unknown, and is rejected for that.
    ContradictsUnknown,
    /// These two are about the unknown attribute itself.
    BlankForUnknown,
    ValueForUnknown,
    /// These two are about an attribute beside the unknown input.
    BlankWhileUnknown(Path),
    FinalWhileUnknown(Path),
    /// The attribute that holds the merged tags, and what it lacked.
    MergedWithout(Path, UnknownTags),

    RecomputedFrom(Path),
    Recomputed,
    BecameUnknown,
    DefaultDropped,
    /// State had no value for a new attribute.
    FirstRead,
    ElementMismatch,

    Respelt(Check),
    Reordered(Path),
    BlankExchanged(Check),
    HiddenBlankExchanged,
    ShapeChanged,
    EmptyEntryAppeared,
    EmptyEntryVanished,
    LeftUnknown,
    ServiceAdded,
    ServiceFilled,
    LostAfterCreate,
    LostAfterWrite,
    SecretNotReadBack,
    LessReadBack,
    NothingReadBack,

    NoLongerCreatesFirst,
    NoLongerDestroysFirst,
    EngineRejectedPlan,
    EngineChangedAction {
        planned: Action,
        actual: Action,
    },

    Unexplained {
        breach: Breach,
        may_hide_inner_value: bool,
    },
}

/// How the first symptom of a finding will come about. A path is that of the input that sets it off.
pub enum Forecast {
    /// A silent user raises no error.
    StaleUse {
        source: Address,
        stale: Path,
        is_silent: bool,
    },
    CopiedNull {
        source: Address,
        null: Path,
    },
    FileRewrittenBy(Address),
    OrderReversed,
    StandInBlock,
    ReplacedFor(Path),
    OldValueForUnknown,
    ValueForUnknown(Value),
    ZeroTimeWhileUnknown(Path),
    MergedWithoutOwn(Path),
    MergedWithoutDefaults(Path),
    DefaultDroppedIfSame(Path),
    ElementMismatch,
    ResultRejectedAfter(Path),
    GainsElementsFrom(Path),
    RecomputedFrom(Path),
    /// The catalogue has a real apply that failed in this way.
    Reproduced(Path),
    /// The user's own provider showed it.
    Rehearsed {
        input: Path,
        is_replacement: bool,
        needs_a_change: bool,
    },
}

/// A value of another resource that was planned as known, and came out different.
#[derive(Clone)]
pub struct Moved {
    pub address: Address,
    pub path: Path,
    pub was: Value,
    pub now: Value,
}

pub enum UnknownTags {
    Own(Path),
    /// That argument of the provider's block.
    Defaults(Path),
    SomeDefault,
    OwnOrDefault,
}

/// What an error reports.
#[derive(Clone, Copy)]
pub enum Breach {
    Action { planned: Action, actual: Action },
    EmptyRead,
    Of(Check),
}

impl From<Mechanism> for Verdict {
    fn from(mechanism: Mechanism) -> Self {
        Self::Happened(mechanism)
    }
}

impl From<Forecast> for Verdict {
    fn from(forecast: Forecast) -> Self {
        Self::Foreseen(forecast)
    }
}
