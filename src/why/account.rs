//! The causes of a plan, as a report holds them.
//!
//! They hold no attribute values. A [`Sample`] points at one, which is then read from the redacted change.

use serde::{Deserialize, Serialize};

use crate::model::{Address, Location, Path, Unit, Why, WhyKind, saved};
use crate::phrase::{Phrase, phrase};
use crate::redact::redact_fields;

#[derive(Clone, Default)]
pub struct Account {
    pub causes: Vec<Cause>,
    pub moves: Vec<Rename>,
    /// For each of the plan's changes, in their order.
    pub whys: Vec<Option<Why>>,
    /// A limit cut the search short, so some reasons are missing.
    pub is_partial: bool,
}

/// Where some changes start, with all that follows from there.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cause {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    /// `None` gathers the changes whose reason is not known.
    #[serde(deserialize_with = "saved::if_known")]
    pub kind: Option<WhyKind>,
    /// One sentence without its full stop. The values of `sample` end it.
    pub summary: Phrase,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<Sample>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Phrase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub advice: Vec<Advice>,
    /// Each comes after its parent.
    pub effects: Vec<Effect>,
}

/// An attribute of a change that shows what a cause is about.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sample {
    pub address: Address,
    pub path: Path,
    pub shown: Shown,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shown {
    Before,
    After,
    #[serde(other)]
    Both,
}

/// A change in the tree of a cause.
#[derive(Clone, Serialize, Deserialize)]
pub struct Effect {
    pub address: Address,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deposed: Option<String>,
    /// The position of the effect that this one comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// What follows "Because", without a full stop.
    pub because: Phrase,
    /// The cause alters the resource, but another one is why it is replaced.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incidental: bool,
    #[serde(default, skip_serializing_if = "Avoidable::is_no", deserialize_with = "saved::known_or_default")]
    pub avoidable: Avoidable,
}

/// Whether following the advice would spare a change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Avoidable {
    #[default]
    No,
    Maybe,
    Yes,
}

impl Avoidable {
    #[allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    fn is_no(&self) -> bool {
        *self == Self::No
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advice {
    /// The id of a trap, or of a file in `catalogue/causes`.
    pub pattern: String,
    pub text: Phrase,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<MovedBlock>,
    /// The engine's release refuses these moves as blocks, so they are made with `state mv`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_command: bool,
    /// What the fixes of a trap are filled in from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<Subject>,
}

/// Some attributes of a change.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub address: Address,
    pub paths: Vec<Path>,
    /// The module around it that is not the user's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foreign_module: Option<Address>,
}

impl Advice {
    pub(super) fn new(pattern: &str, text: Phrase) -> Self {
        Self { pattern: pattern.into(), text, moved: Vec::new(), by_command: false, about: None }
    }

    /// Advice to edit a block, for one that lies in a module which is not the user's own.
    pub(super) fn in_foreign_module(self, module: &str) -> Self {
        Self { text: Self::before_editing(&Address::new(module)) + self.text, ..self }
    }

    /// What comes before any advice to edit a module which is not the user's own.
    pub fn before_editing(module: &Address) -> Phrase {
        phrase!(
            "{} is downloaded or vendored, so first look for an input of it that sets this, or for a newer release. Failing that: ",
            module
        )
    }
}

/// A `moved` block as the root module would write it. Its ends are resources, modules, or instances of either.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MovedBlock {
    pub from: Address,
    pub to: Address,
    /// The module instance that both ends lie in, where the block is better written in that module's own source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub module: Option<Address>,
}

/// A destroy and a create that are one object.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rename {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    pub from: Address,
    pub to: Address,
}

redact_fields!(Cause { unit, summary, sample, details, location, advice, effects } harmless { kind });
redact_fields!(Sample { address, path } harmless { shown });
redact_fields!(Effect { address, deposed, because } harmless { parent, incidental, avoidable });
redact_fields!(Advice { text, moved, about } harmless { pattern, by_command });
redact_fields!(Subject { address, paths, foreign_module });
redact_fields!(MovedBlock { from, to, module });
redact_fields!(Rename { unit, from, to });
redact_fields!(Why { origins } harmless { kind });
