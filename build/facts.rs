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
    introduced_in: Option<Version>,
    fixed_in: Option<Version>,
    source: String,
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
            check::resource_type(&file.id, name)?;
            facts.validate().map_err(|fault| format!("{name}: {fault}"))
        })
    })
}

impl Facts {
    fn validate(&self) -> Verdict {
        let replacing = || self.forces_replacement.iter().chain(&self.may_force_replacement);
        let is_bare = replacing().all(|fact| fact.when_changed.is_empty() && !fact.replanned);
        require(is_bare, "`when_changed` and `replanned` belong to `changes_on_update`")?;
        each_once(&self.changes_on_update)?;
        each_once(replacing())?;
        self.changes_on_update.iter().chain(replacing()).try_for_each(Fact::validate)
    }
}

fn each_once<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Verdict {
    let mut seen = BTreeSet::new();
    let mut names = facts.into_iter().flat_map(|fact| &fact.attributes);
    names.try_for_each(|name| require(seen.insert(name), format!("{name:?} has two facts of one kind; merge them")))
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
        check::url(&self.source)
    }

    /// One Rust value for each attribute.
    fn values(&self) -> impl Iterator<Item = String> {
        let version = |version: &Option<Version>| match version {
            Some(Version { major, minor, patch, .. }) => format!("Some(Version::new({major}, {minor}, {patch}))"),
            None => "None".into(),
        };
        let only_if = match &self.only_if {
            Some(Condition { attribute, is }) => format!("Some(Condition {{ attribute: {attribute:?}, is: &{is:?} }})"),
            None => "None".into(),
        };
        let (triggers, introduced, fixed) = (&self.when_changed, version(&self.introduced_in), version(&self.fixed_in));
        self.attributes.iter().map(move |attribute| {
            format!(
                "Fact {{ attribute: {attribute:?}, when_changed: &{triggers:?}, only_if: {only_if}, \
                 introduced_in: {introduced}, fixed_in: {fixed}, replanned: {} }},",
                self.replanned
            )
        })
    }
}

pub fn source(files: &[Entry<File>]) -> String {
    let list = |facts: &[Fact]| facts.iter().flat_map(Fact::values).collect::<String>();
    let value = |(name, facts): (&String, &Facts)| {
        format!(
            "Facts {{ resource_type: {name:?}, changes_on_update: &[{}], forces_replacement: &[{}], \
             may_force_replacement: &[{}] }}",
            list(&facts.changes_on_update),
            list(&facts.forces_replacement),
            list(&facts.may_force_replacement),
        )
    };
    format!("&[{}]", files.iter().flat_map(|file| &file.data).map(value).collect::<Vec<_>>().join(",\n"))
}
