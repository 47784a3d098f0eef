//! Faults that `scripts/probe-providers` found in providers, and confirmed with a real apply.

use semver::Version;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::table::{Table, columns};
use super::{Issue, Kinship, issues, kinship};
use crate::model::Kind;

static FAULTS: Table = Table::new(include_str!(concat!(env!("OUT_DIR"), "/reproduced.txt")));

/// While `input` is unknown, the provider plans something that it takes back once the value is known.
#[derive(Debug, Clone)]
pub struct Fault {
    pub resource_type: &'static str,
    /// Dotted and without indexes, as the other paths here.
    pub input: &'static str,
    /// What the error is about. Empty for the action.
    pub fails: &'static str,
    /// An argument that must be true.
    pub switch: Option<&'static str>,
    trials: &'static str,
    pub reach: Reach,
    pub kind: Kind,
    pub pattern: &'static str,
    /// The oldest and the newest release on which it failed.
    pub releases: [Version; 2],
    /// The newest of the older releases on which it passed.
    pub passed_in: Option<Version>,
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
    pub fn all() -> impl Iterator<Item = Self> {
        FAULTS.lines().iter().copied().filter_map(Self::read)
    }

    pub fn of(resource_type: &str) -> impl Iterator<Item = Self> + use<> {
        FAULTS.about(resource_type).iter().copied().filter_map(Self::read)
    }

    /// The ways in which it was seen to fail.
    pub fn trials(&self) -> impl Iterator<Item = (Start, Unknown)> + use<> {
        self.trials.split(' ').map(|trial| {
            let (start, unknown) = trial.split_once('-').map_or((trial, Unknown::Whole), |it| (it.0, Unknown::Element));
            let start = match start {
                "new" => Start::New,
                "changed" => Start::Changed,
                _ => Start::Unset,
            };
            (start, unknown)
        })
    }

    /// Whether it failed on that release, or on one on each side of it.
    pub fn is_in(&self, release: &Version) -> bool {
        let [oldest, newest] = &self.releases;
        (oldest..=newest).contains(&release)
    }

    /// Whether it passed on that release or a later one.
    pub fn is_newer_than(&self, release: &Version) -> bool {
        self.passed_in.as_ref().is_some_and(|passed| release <= passed)
    }

    /// Whether a known issue that no older release has fixed is about this very argument or its error.
    pub fn is_reported(&self) -> bool {
        let is_open = |issue: &&Issue| issue.fixed_in.as_ref().is_none_or(|fixed| *fixed > self.releases[1]);
        let is_its_type = |listed: &&str| kinship(listed, self.resource_type) == Some(Kinship::Same);
        let of_type = issues().iter().filter(|issue| issue.resource_types.iter().any(is_its_type));
        of_type.filter(is_open).flat_map(|issue| issue.attributes).any(|it| [self.input, self.fails].contains(it))
    }

    /// The build has checked each column, and a test that no line is lost.
    fn read(line: &'static str) -> Option<Self> {
        let [resource_type, input, fails, switch, trials, reach, kind, pattern, oldest, newest, passed] = columns(line);
        Some(Self {
            resource_type,
            input,
            fails: if fails == "=" { input } else { fails },
            switch: Some(switch).filter(|switch| !switch.is_empty()),
            trials,
            reach: match reach {
                "always" => Reach::Always,
                "some_settings" => Reach::SomeSettings,
                _ => Reach::SomeValues,
            },
            kind: Kind::deserialize(StrDeserializer::<Error>::new(kind)).ok()?,
            pattern,
            releases: [oldest.parse().ok()?, newest.parse().ok()?],
            passed_in: passed.parse().ok(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_read_and_found_by_its_type() {
        assert_eq!(Fault::all().count(), FAULTS.lines().len());
        assert!(FAULTS.lines().len() > 100);
        for fault in Fault::all() {
            assert!(Fault::of(fault.resource_type).any(|found| found.input == fault.input), "{fault:?}");
        }
    }
}
