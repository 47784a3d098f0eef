//! The inputs, and the first things to know about them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Causes, EditList, EntryRef, ErrorCard, FindingCard, Scope, Section, Sentence, Verb};

/// Chosen by whoever adds the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct InputId(pub u32);

/// All that an analysis depends on, so that a restarted worker can make it again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// In order. Inputs that are not listed are forgotten.
    pub inputs: Vec<InputId>,
    /// Those of `inputs` that show what was there before the change.
    pub baseline: Vec<InputId>,
    /// The second plan is A and the first is B.
    pub swapped: bool,
    /// What the user typed, by [`VersionField::component`]. Empty text restores what was found.
    pub versions: Vec<(String, String)>,
    /// Nothing is on screen yet, so a preliminary summary is better than a long wait.
    pub is_hurried: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub inputs: Vec<InputChip>,
    /// Where each plan is from, A first. While they stay the same, so do the [`super::EntryId`]s.
    pub plans: Vec<PlanSource>,
    /// Tells this failure from the next.
    pub errors: BTreeSet<ErrorKey>,
    /// The inputs that are shared reports, whether or not one is shown.
    pub reports: Vec<InputId>,
    /// A plan comes with its configuration, and so can be asked.
    pub has_configuration: bool,
    /// The report came from a link or a file. It cannot be combined with other inputs, nor reveal anything.
    pub shared: Option<Scope>,
    /// `terraform` or `tofu`.
    pub command: String,
    pub versions: Vec<VersionField>,
    /// The result in one sentence, for when there are no findings or several.
    pub headline: Sentence,
    /// The input that would help most next.
    pub hint: Option<Hint>,
    pub notes: Vec<Sentence>,
    /// The first few; ask for more with [`super::Request::Findings`].
    pub findings: Vec<FindingCard>,
    pub finding_count: usize,
    /// Those of a large plan are not here: ask with [`super::Request::Causes`].
    pub causes: Option<Causes>,
    /// With a baseline. They take the place of the causes.
    pub edits: Option<EditList>,
    pub state: Option<State>,
    pub other_errors: Vec<ErrorCard>,
    /// The sources of a large plan are yet to be evaluated, so findings are missing. Analyse it again, without hurry.
    pub is_preliminary: bool,
    /// The first is the one to open.
    pub sections: Vec<SectionTab>,
}

/// Where an error is, as hashes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ErrorKey {
    pub resource: u64,
    /// `None` if the error names no attribute, or is cut off.
    pub path: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanSource {
    pub input: InputId,
    /// An input may hold several plans.
    pub position: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputChip {
    pub id: InputId,
    /// "A" or "B", or both for an input with two plans. Empty unless there are two plans.
    pub role: String,
    /// "plan, 181 resources", "40 errors", "aws 5.45.0".
    pub found: Vec<String>,
    /// It holds sources, as a binary plan does.
    pub can_be_baseline: bool,
    /// Why the input cannot be used.
    pub error: Option<Sentence>,
    /// Why it is sound, and yet not analysed with the other inputs.
    pub misfit: Option<Sentence>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct VersionField {
    /// `terraform` for the engine, else a provider's short name.
    pub component: String,
    pub label: String,
    pub version: Option<String>,
    /// Where it was found, what disagrees with it, or why what was typed is not used.
    pub remark: String,
    pub invalid: bool,
    /// A finding depends on this version, or it was typed. The other fields are shown on request.
    pub matters: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hint {
    pub text: Sentence,
    pub command: Option<String>,
}

/// Where a failed apply left things.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// Applied, failed, not started, destroyed, tainted: those that are not empty.
    pub groups: Vec<StateGroup>,
    /// What the next apply would destroy. Show it above any command.
    pub next_destroys: Option<StateGroup>,
    pub remark: Sentence,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Good,
    Neutral,
    Bad,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateGroup {
    pub label: String,
    pub tone: Tone,
    /// The first few of `total`.
    pub resources: Vec<EntryRef>,
    pub total: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SectionTab {
    pub section: Section,
    pub title: String,
    /// What to know before reading it: how B stands to A, what is not shared.
    pub about: Vec<Sentence>,
    pub warnings: Vec<Sentence>,
    /// The plans seem to be the wrong way round.
    pub suggest_swap: bool,
    /// The summary by action, the most drastic first. Each is also a filter.
    pub counts: Vec<(Verb, usize)>,
}
