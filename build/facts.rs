//! `catalogue/facts/<provider>.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use semver::Version;
use serde::Deserialize;

use super::check::{self, Entry, Faults, Verdict, require};

/// By resource type.
pub type File = BTreeMap<String, Facts>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    #[serde(default)]
    changes_on_update: Vec<Fact>,
    #[serde(default)]
    forces_replacement: Vec<Fact>,
    #[serde(default)]
    may_force_replacement: Vec<Fact>,
    #[serde(default)]
    replaced_on_change: Vec<Fact>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fact {
    attributes: Vec<String>,
    #[serde(default)]
    when_changed: Vec<String>,
    only_if: Option<Condition>,
    #[serde(default)]
    replanned: bool,
    #[serde(default)]
    when_blank: bool,
    #[serde(default)]
    rejected: bool,
    introduced_in: Option<Version>,
    fixed_in: Option<Version>,
    /// The releases on which a real apply has shown it.
    #[serde(default)]
    reproduced_in: Vec<Version>,
    source: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Condition {
    attribute: String,
    is: Vec<String>,
}

pub fn load(folder: &Path, faults: &mut Faults) -> io::Result<Vec<Entry<File>>> {
    faults.read(folder, |file: &Entry<File>| {
        file.data.iter().try_for_each(|(name, facts)| {
            check::resource_type(&file.id, name.trim_end_matches('*'))?;
            facts.validate().map_err(|fault| format!("{name}: {fault}"))
        })
    })
}

impl Facts {
    fn validate(&self) -> Verdict {
        let replacing =
            || self.forces_replacement.iter().chain(&self.may_force_replacement).chain(&self.replaced_on_change);
        let is_bare =
            |fact: &Fact| fact.when_changed.is_empty() && !(fact.replanned || fact.when_blank || fact.rejected);
        require(
            replacing().all(is_bare),
            "`when_changed`, `when_blank`, `replanned` and `rejected` belong to `changes_on_update`",
        )?;
        each_once(&self.changes_on_update)?;
        each_once(replacing())?;
        self.changes_on_update.iter().chain(replacing()).try_for_each(Fact::validate)
    }
}

/// An attribute may have several facts only if different arguments set them off.
fn each_once<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Verdict {
    let mut seen = BTreeSet::new();
    for fact in facts {
        let any_argument = fact.when_changed.is_empty().then_some(None);
        for trigger in fact.when_changed.iter().map(Some).chain(any_argument) {
            for name in &fact.attributes {
                require(seen.insert((name, trigger)), format!("{name:?} has two facts of one kind; merge them"))?;
            }
        }
    }
    Ok(())
}

impl Fact {
    fn validate(&self) -> Verdict {
        require(!self.attributes.is_empty(), "`attributes` needs at least one name")?;
        let tested = self.only_if.iter().map(|condition| &condition.attribute);
        self.attributes.iter().chain(&self.when_changed).chain(tested).try_for_each(|name| check::attribute(name))?;
        require(self.only_if.iter().all(|condition| !condition.is.is_empty()), "`only_if.is` needs a value")?;
        let mut versions = self.introduced_in.iter().chain(&self.fixed_in);
        require(versions.all(|version| version.pre.is_empty()), "a fact cannot name a pre-release")?;
        if let (Some(introduced), Some(fixed)) = (&self.introduced_in, &self.fixed_in) {
            require(introduced < fixed, format!("`introduced_in` ({introduced}) must be before `fixed_in` ({fixed})"))?;
        }
        let is_in_range = |version: &Version| {
            self.introduced_in.as_ref().is_none_or(|first| version >= first)
                && self.fixed_in.as_ref().is_none_or(|fixed| version < fixed)
        };
        require(self.reproduced_in.iter().all(is_in_range), "`reproduced_in` names a release outside the range")?;
        require(self.source.is_some() || !self.reproduced_in.is_empty(), "a fact needs `source` or `reproduced_in`")?;
        self.source.iter().try_for_each(|source| check::url(source))
    }

    /// One Rust value for each attribute.
    fn values(&self) -> impl Iterator<Item = String> {
        let exact = |Version { major, minor, patch, .. }: &Version| format!("Version::new({major}, {minor}, {patch})");
        let version =
            |version: &Option<Version>| version.as_ref().map_or("None".into(), |it| format!("Some({})", exact(it)));
        let reproduced = self.reproduced_in.iter().map(exact).collect::<Vec<_>>().join(", ");
        let only_if = match &self.only_if {
            Some(Condition { attribute, is }) => format!("Some(Condition {{ attribute: {attribute:?}, is: &{is:?} }})"),
            None => "None".into(),
        };
        let (triggers, introduced, fixed) = (&self.when_changed, version(&self.introduced_in), version(&self.fixed_in));
        let Self { replanned, when_blank, rejected, .. } = self;
        self.attributes.iter().map(move |attribute| {
            format!(
                "Fact {{ attribute: {attribute:?}, when_changed: &{triggers:?}, only_if: {only_if}, \
                 introduced_in: {introduced}, fixed_in: {fixed}, replanned: {replanned}, \
                 when_blank: {when_blank}, rejected: {rejected}, reproduced_in: &[{reproduced}] }},"
            )
        })
    }
}

pub fn source(files: &[Entry<File>]) -> String {
    let list = |facts: &[Fact]| facts.iter().flat_map(Fact::values).collect::<String>();
    let value = |(name, facts): (&String, &Facts)| {
        format!(
            "Facts {{ resource_type: {name:?}, changes_on_update: &[{}], forces_replacement: &[{}], \
             may_force_replacement: &[{}], replaced_on_change: &[{}] }}",
            list(&facts.changes_on_update),
            list(&facts.forces_replacement),
            list(&facts.may_force_replacement),
            list(&facts.replaced_on_change),
        )
    };
    format!("&[{}]", files.iter().flat_map(|file| &file.data).map(value).collect::<Vec<_>>().join(",\n"))
}
