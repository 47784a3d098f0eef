//! Bugs that others have reported.

use semver::Version;

use super::IssueBasis;
use crate::model::{Check, Engine, Kind};

static ISSUES: &[Issue] = include!(concat!(env!("OUT_DIR"), "/issues.rs"));

/// An empty list, or `None`, says that the sources do not tell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Issue {
    pub id: &'static str,
    /// A provider's short name; `terraform` or `opentofu` for the engine.
    pub provider: &'static str,
    /// Each may end in `*`.
    pub resource_types: &'static [&'static str],
    /// Dotted and without indexes; sometimes only the last part.
    pub attributes: &'static [&'static str],
    /// For a stale value: the types and attributes that commonly use it, and so are named by the error.
    pub used_by: &'static [(&'static str, &'static str)],
    pub diagnostic: Option<Check>,
    pub kinds: &'static [Kind],
    /// The mechanism, where a source supports it.
    pub pattern: Option<&'static str>,
    /// A guess from the shape of the error. It is never to be shown as a fact.
    pub pattern_guess: Option<&'static str>,
    pub introduced_in: Option<Version>,
    pub fixed_in: Option<Version>,
    /// The releases of older lines that have the fix too.
    pub backported_to: &'static [Version],
    /// At least one; the best first.
    pub urls: &'static [&'static str],
    /// `None` for a bare entry, whose source names the error and says nothing more.
    pub summary: Option<&'static str>,
    pub workaround: Option<&'static str>,
    pub basis: IssueBasis,
    /// It can be browsed, but says too little about other people's failures to be matched to them.
    pub listed_only: bool,
}

impl Issue {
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
    ISSUES
}

pub fn issue(id: &str) -> Option<&'static Issue> {
    ISSUES.iter().find(|issue| issue.id == id)
}
