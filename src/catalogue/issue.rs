//! Bugs that others have reported.

use std::sync::LazyLock;

use semver::Version;
use serde::Deserialize;

use super::{File, files};
use crate::model::{Check, Engine, Kind};

static ISSUES: LazyLock<Vec<Issue>> = LazyLock::new(|| files!("issues").map(Issue::read).collect());

/// An empty list, or `None`, says that the sources do not tell.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Issue {
    #[serde(skip)]
    pub id: &'static str,
    /// A provider's short name; `terraform` or `opentofu` for the engine.
    #[serde(skip)]
    pub provider: &'static str,
    /// Each may end in `*`.
    #[serde(default)]
    pub resource_types: Vec<&'static str>,
    /// Dotted and without indexes; sometimes only the last part.
    #[serde(default)]
    pub attributes: Vec<&'static str>,
    /// For a stale value: each `TYPE.ATTRIBUTE` that commonly uses it, and so is named by the error.
    #[serde(default)]
    pub used_by: Vec<&'static str>,
    pub diagnostic: Option<Check>,
    #[serde(default)]
    pub kinds: Vec<Kind>,
    /// The mechanism, where a source supports it.
    pub pattern: Option<&'static str>,
    /// A guess from the shape of the error. It is never to be shown as a fact.
    pub pattern_guess: Option<&'static str>,
    pub introduced_in: Option<Version>,
    pub fixed_in: Option<Version>,
    /// The releases of older lines that have the fix too.
    #[serde(default)]
    pub backported_to: Vec<Version>,
    /// At least one; the best first.
    pub urls: Vec<&'static str>,
    /// `None` for a bare entry, whose source names the error and says nothing more.
    pub summary: Option<&'static str>,
    pub workaround: Option<&'static str>,
    pub basis: IssueBasis,
    /// It can be browsed, but says too little about other people's failures to be matched to them.
    #[serde(default)]
    pub listed_only: bool,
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

impl Issue {
    fn read(file: File) -> Self {
        Self { id: file.id, provider: file.id.split('-').next().unwrap_or_default(), ..file.read() }
    }

    /// The engine that has the bug, unless a provider has it.
    pub fn engine(&self) -> Option<Engine> {
        match self.provider {
            "terraform" => Some(Engine::Terraform),
            "opentofu" => Some(Engine::OpenTofu),
            _ => None,
        }
    }

    /// Whether its pattern says how the failure comes about. `core-bug` only says whose it is.
    pub fn has_mechanism(&self) -> bool {
        self.pattern.is_some_and(|pattern| pattern != "core-bug")
    }
}

/// Every entry, by provider and id.
pub fn issues() -> &'static [Issue] {
    &ISSUES
}

pub fn issue(id: &str) -> Option<&'static Issue> {
    ISSUES.iter().find(|issue| issue.id == id)
}
