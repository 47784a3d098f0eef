//! The reasons for a verdict, and those against it.

use semver::Version;

use crate::catalogue::reproduced::Fault;
use crate::diff::Spelling;
use crate::explain::clues::culprit::Connection;
use crate::explain::clues::history::Witness;
use crate::explain::clues::stale_values::Staleness;
use crate::model::{Address, Engine, Path};
use crate::rehearse::Values;

/// One line of a finding's evidence. Its sentence in `words/grounds.rs` says what it means.
pub enum Ground {
    // On any pattern.
    ReplanEndsAlike,
    AlwaysUnknown(Path, String),

    // On a value that moved in another resource.
    NoOtherWayIn,
    TwinAttributes(Path, Path),
    OnlyUsesIt(Address),
    /// `held` is the attribute of the culprit that the planned value holds.
    Connected {
        by: Connection,
        blamed: Path,
        culprit: Address,
        held: Option<Path>,
    },
    Witnessed(Witness, Address),
    Stale(Path, Staleness),
    Rival(Address),
    OnlyRevisionDiffers,
    NoHolderFound,
    OnlyNumberRose,
    HoldsIdentifier,
    StoresWhatItIsGiven,
    ProvidersKeepArguments,
    InputMayHaveChanged,
    OnlyFeeder(Path, Address),
    EditShowsThrough(Path, Address),
    TextHidesAttribute,
    LegacyFillsNulls,
    NotPlannedAgain(Address),
    MayBeIgnored(Path),

    // On a file that changed.
    ReadsFile(String),
    UsesNoResource,
    NamedLikeFile,
    ReplanDiffersToo,
    FilesAreReadTwice,
    RefersToFileName(Path, Address),
    NamesSameFile(Address, Path, Address),
    WaitsForWriter(Address, Address),
    FunctionsMustBePure,
    CalledAt(String),
    PlanChangesFile,
    FailsIfFileDiffers,

    // On where the engine runs.
    OnlyDirectoryDiffers,
    ReadsDirectory(String),
    SettingIsFixed(Path),
    SettingIsInherited(Path),
    TagIsFixed(String),

    // On an update that becomes a replacement.
    Forces(ReplaceSign, Path),
    UsualSuspects(Vec<Path>),
    OnlyUnknownInput,
    OneOfUnknownInputs(usize),
    ReplanBlamesKnownInput(Path),
    KnownInputChanged(Path),

    // On a bug in the engine.
    OrderIsInherited,
    OrderBugIsFixed,
    InheritanceIsUnseen,
    OnlyRefinementsDiffer,
    OldMessageAboutBlocks,
    OldMessageAboutProviders,
    OldEnough(Engine, Version),
    NowMeansProvider,
    ErrorBlamesEngine,
    IdleIsNotPlannedAgain,
    StateDecidesExistence,
    ReplacementIsBinding,

    // On an unknown value that was planned as known.
    MostFieldsUnknown,
    OnlyAttributesAsBlocks,
    DynamicOverUnknown,
    BlockIsUnlisted,
    EvaluatesToUnknown,
    ConditionMayExplain,
    OwnTagsAreKnown(Path),
    MergesOwnAndDefaults(Path),

    // On a value that the provider works out.
    LeftToProvider(Path),
    EditChanges(Path, Path),
    WorkedOutFrom(Path, Path),
    LooksLikeCounter,
    UpdatesChangeIt,
    NoVersion(Path),
    VersionRange(Path),
    VersionIsFixed(Path),
    PlansDoNotPin,
    DefaultNeedsAnotherChange,
    TurnedOutUnchanged(Path),
    StateLacksNewAttributes,
    OnlyDefaultChanges,

    // On an element of a set.
    SetGrew,
    FinalElementIsUnseen,
    OnlyBlankFieldsDiffer,
    RealFieldDiffers,
    UnknownFieldAndFile,
    UnknownField,
    ElementsHaveNoIdentity,
    EmptyFieldsPlannedAsNull,

    // On what was read back.
    DiffersOnlyIn(Spelling),
    PlannedElsewhere(Path),
    BlanksAllDiffer(Engine),
    RestIsSaved,
    NotConfigured,
    UpdateMayChangeKey,
    SlowOrFailedWrite,
    NotSentOrNotReturned,

    // From the catalogue, a rehearsal or the other inputs.
    Reproduced(&'static Fault),
    KnownIssue,
    ReplacementGivesManyErrors,
    ErrorIsCutOff,
    FromAnotherRun(Address),
    ReadFromTwoPlans,
    OtherReasonsToDiffer,
    OneOtherVictim,
    OtherVictims(usize),
    ReplanShowsSameSigns,
    Rehearsed(Values, Path),
    FailsOnlyIfChanged(Path),
}

/// Why an input is taken to force a replacement, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReplaceSign {
    /// The catalogue says that it does so for some values.
    Sometimes,
    /// It forces the replacement of another resource of the type, in the same plan.
    Peer,
    /// The catalogue says so.
    KnownEffect,
    /// The catalogue says so of the release in use.
    Certain,
    /// An attribute such as `x_replace_on_change` is set.
    Switch,
    /// The second plan says so.
    Replan,
}
