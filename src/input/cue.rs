//! The words by which the engine's output is recognised, wherever in a line they stand.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::runner::Sign;
use crate::model::Operation::{self, Create, Destroy, Modify, Read};
use crate::model::Stage::{self, Complete, Started};

/// What may start at a place in a line. The parser that a cue calls for has the last word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// The first word of a consistency message.
    Message,
    /// The middle of one, for a paste that lacks the beginning.
    MessageTail,
    Error,
    Progress(Operation, Stage),
    /// The words after the address in a plan's `# ADDRESS will be created`.
    Header,
    /// A plan's `resource "type" "name" {`.
    Body,
    Landmark(Landmark),
    /// A line of the `-json` stream.
    Record,
    Version,
    Applied,
    Refresh,
    /// The heading of a provider's stack trace.
    Crash,
    /// The sentence before a plan's legend.
    Legend,
    PlanningFailed,
    /// The end of `import`, which refreshes as a plan does.
    Imported,
    Runner(Sign),
    /// Output that says nothing more than that the engine ran.
    Activity,
}

impl Cue {
    /// Whether the output of a run may start with it.
    pub fn opens_run(self) -> bool {
        !matches!(self, Self::Message | Self::MessageTail | Self::Error | Self::Header | Self::Body | Self::Version)
    }
}

/// The sentences that give plan text its outline.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Landmark {
    Drift,
    Actions,
    FailedActions,
    Totals,
    Outputs,
    NoChanges,
    /// The end of a plan that has no totals.
    End,
    RefreshOnly,
    Partial,
    FailedCheck,
}

const CUES: &[(&str, Cue)] = &[
    ("When", Cue::Message),
    ("After", Cue::Message),
    ("Provider", Cue::Message),
    ("to include new", Cue::MessageTail),
    ("produced an", Cue::MessageTail),
    ("changed the planned", Cue::MessageTail),
    ("Error: ", Cue::Error),
    (": Creating", Cue::Progress(Create, Started)),
    (": Still creating", Cue::Progress(Create, Started)),
    (": Creation complete", Cue::Progress(Create, Complete)),
    (": Modifying", Cue::Progress(Modify, Started)),
    (": Still modifying", Cue::Progress(Modify, Started)),
    (": Modifications complete", Cue::Progress(Modify, Complete)),
    (": Destroying", Cue::Progress(Destroy, Started)),
    (": Still destroying", Cue::Progress(Destroy, Started)),
    (": Destruction complete", Cue::Progress(Destroy, Complete)),
    (": Reading", Cue::Progress(Read, Started)),
    (": Still reading", Cue::Progress(Read, Started)),
    (": Read complete", Cue::Progress(Read, Complete)),
    (" will be ", Cue::Header),
    (" will no longer be ", Cue::Header),
    (" must be replaced", Cue::Header),
    (" is tainted, ", Cue::Header),
    (" has changed", Cue::Header),
    (" has been ", Cue::Header),
    (" has moved to ", Cue::Header),
    (" was deferred", Cue::Header),
    (" resource \"", Cue::Body),
    (" data \"", Cue::Body),
    ("Objects have changed outside of ", Cue::Landmark(Landmark::Drift)),
    (" will perform the following actions", Cue::Landmark(Landmark::Actions)),
    (" planned the following actions, but", Cue::Landmark(Landmark::FailedActions)),
    ("Plan: ", Cue::Landmark(Landmark::Totals)),
    ("Changes to Outputs:", Cue::Landmark(Landmark::Outputs)),
    ("No changes. Your infrastructure", Cue::Landmark(Landmark::NoChanges)),
    ("No changes. Infrastructure is", Cue::Landmark(Landmark::NoChanges)),
    ("No changes. No objects", Cue::Landmark(Landmark::NoChanges)),
    ("You can apply this plan to save", Cue::Landmark(Landmark::End)),
    ("This is a refresh-only plan", Cue::Landmark(Landmark::RefreshOnly)),
    ("This is a partial plan", Cue::Landmark(Landmark::Partial)),
    ("Resource targeting is in effect", Cue::Landmark(Landmark::Partial)),
    ("Warning: Check block assertion failed", Cue::Landmark(Landmark::FailedCheck)),
    (" workspace: ", Cue::Runner(Sign::Project)),
    (" espacio de trabajo: ", Cue::Runner(Sign::Project)),
    ("Plan Failed", Cue::Runner(Sign::ProjectFailed)),
    ("Plan Error", Cue::Runner(Sign::ProjectFailed)),
    ("Plan falló", Cue::Runner(Sign::ProjectFailed)),
    ("Error en Plan", Cue::Runner(Sign::ProjectFailed)),
    (" with no changes, ", Cue::Runner(Sign::ProjectCounts)),
    (" sin cambios, ", Cue::Runner(Sign::ProjectCounts)),
    ("- Unit ", Cue::Runner(Sign::Unit)),
    ("- Module ", Cue::Runner(Sign::Unit)),
    (" did not run due to ", Cue::Runner(Sign::UnitSkipped)),
    (" just finished with an error", Cue::Runner(Sign::UnitSkipped)),
    (" has finished with an error", Cue::Runner(Sign::UnitFailed)),
    ("Run Summary ", Cue::Runner(Sign::Summary)),
    ("  Failed ", Cue::Runner(Sign::SummaryRow)),
    ("  Early Exits ", Cue::Runner(Sign::SummaryRow)),
    ("\"@level\"", Cue::Record),
    ("Terraform", Cue::Version),
    ("terraform", Cue::Version),
    ("TERRAFORM", Cue::Version),
    ("OpenTofu", Cue::Version),
    ("Provider", Cue::Version),
    ("provider", Cue::Version),
    ("Install", Cue::Version),
    ("Using ", Cue::Version),
    ("source ", Cue::Version),
    ("Apply complete!", Cue::Applied),
    ("Destroy complete!", Cue::Applied),
    (": Refreshing state", Cue::Refresh),
    ("Stack trace from the ", Cue::Crash),
    (": Importing", Cue::Activity),
    ("Initializing the backend", Cue::Activity),
    ("Initializing provider plugins", Cue::Activity),
    ("Import successful!", Cue::Imported),
    ("Planning failed.", Cue::PlanningFailed),
    (" used the selected providers to", Cue::Legend),
];

static SEARCH: LazyLock<AhoCorasick> =
    LazyLock::new(|| AhoCorasick::new(CUES.iter().map(|(words, _)| words)).expect("the cues are few and short"));

/// Every cue in `line` with its offset, in the order in which they end. It reads no further than it is asked to.
pub fn find(line: &str) -> impl Iterator<Item = (usize, Cue)> {
    SEARCH.find_overlapping_iter(line).map(|found| (found.start(), CUES[found.pattern()].1))
}
