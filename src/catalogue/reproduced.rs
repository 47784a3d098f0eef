//! Faults that `scripts/probe-providers` found in providers, and confirmed with a real apply.

use std::sync::LazyLock;

use semver::Version;
use serde::Deserialize;

use super::{ByProvider, Issue, Kinship, files, issues, kinship};
use crate::model::Kind;

pub(super) static REPRODUCED: LazyLock<ByProvider<Reproduced>> =
    LazyLock::new(|| ByProvider::new(files!("reproduced")));

#[derive(Deserialize)]
#[serde(bound = "'de: 'static")]
pub(super) struct Reproduced {
    pub faults: Vec<Fault>,
}

/// While `input` is unknown, the provider plans something that it takes back once the value is known.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    #[serde(rename = "type")]
    pub resource_type: &'static str,
    /// Dotted and without indexes, as the other paths here.
    pub input: &'static str,
    /// What the error is about. Empty for the action.
    pub fails: &'static str,
    /// An argument that must be true.
    pub switch: Option<&'static str>,
    pub(super) when: Vec<Trial>,
    /// It passed when the input ended as another value.
    #[serde(default)]
    some_values: bool,
    /// It passed with another value of each of these flags and choices.
    #[serde(default)]
    depends_on: Vec<&'static str>,
    pub kind: Kind,
    pub pattern: &'static str,
    pub(super) reproduced_in: Vec<Version>,
    #[serde(default)]
    passed_in: Vec<Version>,
}

/// A [`Start`] and an [`Unknown`], as the files spell them.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Trial {
    New,
    Changed,
    Unset,
    NewElement,
    ChangedElement,
    UnsetElement,
}

/// What the argument was before the change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// The whole resource is new.
    New,
    Changed,
    Unset,
}

/// How much of the argument is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unknown {
    Whole,
    Element,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It failed with every value and setting that was tried.
    Always,
    /// It passed with some other flag or choice set.
    SomeSettings,
    /// It passed when the input ended as another value.
    SomeValues,
}

impl Fault {
    /// In order of type and input.
    pub fn all() -> Vec<&'static Self> {
        let mut all: Vec<_> = REPRODUCED.all().flat_map(|(_, it)| &it.faults).collect();
        all.sort_by_key(|fault| (fault.resource_type, fault.input));
        all
    }

    pub fn of(resource_type: &str) -> impl Iterator<Item = &'static Self> {
        let of_provider = REPRODUCED.of_type(resource_type).into_iter().flat_map(|it| &it.faults);
        of_provider.filter(move |fault| fault.resource_type == resource_type)
    }

    /// The ways in which it was seen to fail.
    pub fn trials(&self) -> impl Iterator<Item = (Start, Unknown)> {
        self.when.iter().map(|trial| match trial {
            Trial::New => (Start::New, Unknown::Whole),
            Trial::Changed => (Start::Changed, Unknown::Whole),
            Trial::Unset => (Start::Unset, Unknown::Whole),
            Trial::NewElement => (Start::New, Unknown::Element),
            Trial::ChangedElement => (Start::Changed, Unknown::Element),
            Trial::UnsetElement => (Start::Unset, Unknown::Element),
        })
    }

    pub fn reach(&self) -> Reach {
        match (self.some_values, self.depends_on.is_empty()) {
            (true, _) => Reach::SomeValues,
            (false, true) => Reach::Always,
            (false, false) => Reach::SomeSettings,
        }
    }

    /// The oldest and the newest release on which it failed, since it last passed.
    pub fn releases(&self) -> [&Version; 2] {
        let since_then = || self.reproduced_in.iter().filter(|release| !self.is_newer_than(release));
        [since_then().min(), since_then().max()].map(|release| release.expect("it fails on the newest release"))
    }

    /// Whether it failed on that release, or on one on each side of it.
    pub fn is_in(&self, release: &Version) -> bool {
        let [oldest, newest] = self.releases();
        (oldest..=newest).contains(&release)
    }

    /// Whether it passed on that release or a later one.
    pub fn is_newer_than(&self, release: &Version) -> bool {
        self.passed_in.iter().any(|passed| release <= passed)
    }

    /// Whether a known issue that no older release has fixed is about this very argument or its error.
    pub fn is_reported(&self) -> bool {
        let [_, newest] = self.releases();
        let is_open = |issue: &&Issue| issue.fixed_in.as_ref().is_none_or(|fixed| fixed > newest);
        let is_its_type = |listed: &&str| kinship(listed, self.resource_type) == Some(Kinship::Same);
        let of_type = issues().iter().filter(|issue| issue.resource_types.iter().any(is_its_type));
        of_type.filter(is_open).flat_map(|issue| &issue.attributes).any(|it| [self.input, self.fails].contains(it))
    }
}
