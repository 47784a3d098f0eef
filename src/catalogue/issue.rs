//! Bugs that others have reported.

use std::sync::LazyLock;

use semver::Version;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::model::{Check, Engine, Kind};

/// A line for each field, with a cell for each entry. `build/issues.rs` writes it.
const TABLE: &str = include_str!(concat!(env!("OUT_DIR"), "/issues.txt"));

/// An empty list, or `None`, says that the sources do not tell.
#[derive(Debug, PartialEq, Eq)]
pub struct Issue {
    pub id: &'static str,
    /// A provider's short name; `terraform` or `opentofu` for the engine.
    pub provider: &'static str,
    /// Each may end in `*`.
    pub resource_types: Vec<&'static str>,
    /// Dotted and without indexes; sometimes only the last part.
    pub attributes: Vec<&'static str>,
    pub diagnostic: Option<Check>,
    pub kinds: Vec<Kind>,
    /// The mechanism, where a source supports it.
    pub pattern: Option<&'static str>,
    /// A guess from the shape of the error. It is never to be shown as a fact.
    pub pattern_guess: Option<&'static str>,
    pub introduced_in: Option<Version>,
    pub fixed_in: Option<Version>,
    /// At least one; the best first.
    pub urls: Vec<String>,
    pub summary: &'static str,
    pub workaround: Option<&'static str>,
    pub basis: IssueBasis,
    /// It can be browsed, but says too little about other people's failures to be matched to them.
    pub listed_only: bool,
}

/// What an entry rests on, the firmest first.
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

    fn read(cell: &mut dyn FnMut() -> Option<&'static str>) -> Option<Self> {
        let filled = |cell: &'static str| Some(cell).filter(|cell| !cell.is_empty());
        let id = cell()?;
        let (provider, number) = id.split_once('-')?;
        Some(Self {
            id,
            provider,
            resource_types: words(cell()?),
            attributes: words(cell()?),
            diagnostic: variant(cell()?),
            kinds: words(cell()?).into_iter().filter_map(variant).collect(),
            pattern: filled(cell()?),
            pattern_guess: filled(cell()?),
            introduced_in: Version::parse(cell()?).ok(),
            fixed_in: Version::parse(cell()?).ok(),
            urls: words(cell()?).iter().map(|url| url.replace('*', number)).collect(),
            summary: cell()?,
            workaround: filled(cell()?),
            basis: variant(cell()?)?,
            listed_only: !cell()?.is_empty(),
        })
    }
}

fn words(cell: &str) -> Vec<&str> {
    cell.split_terminator(' ').collect()
}

/// Every entry, by provider and id.
pub fn issues() -> &'static [Issue] {
    static ISSUES: LazyLock<Vec<Issue>> = LazyLock::new(|| {
        let mut columns = TABLE.split('\n').map(|column| column.split('\t')).collect::<Vec<_>>();
        std::iter::from_fn(|| {
            let mut columns = columns.iter_mut();
            Issue::read(&mut || columns.next()?.next())
        })
        .collect()
    });
    &ISSUES
}

pub fn issue(id: &str) -> Option<&'static Issue> {
    issues().iter().find(|issue| issue.id == id)
}

fn variant<T: Deserialize<'static>>(word: &'static str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(word)).ok()
}
