//! What the catalogue knows about a resource type, held against the release in use.

use semver::Version;

use super::apply::Apply;
use super::names;
use crate::catalogue::{self, Condition, Facts};
use crate::model::{Address, Change, Path, Step, Value, provider_name};

pub struct KnownEffect {
    /// Without indexes.
    pub path: Path,
    /// The release in use is outside the range that plans it wrongly.
    pub is_fixed: bool,
    /// The release in use is known, and within a range that a source names.
    pub is_affected: bool,
    /// The provider plans it as unknown once it sees such a change.
    pub is_replanned: bool,
    when_changed: &'static [&'static str],
}

impl KnownEffect {
    /// Whether a change to that top-level attribute has the effect. Services keep tags apart from what they version.
    pub fn is_set_off_by(&self, name: &str) -> bool {
        match self.when_changed {
            [] => !names::is_tags(name),
            listed => listed.iter().any(|dotted| dotted.split('.').next() == Some(name)),
        }
    }
}

/// The computed attributes that an update in place changes.
pub fn changed_by_update(apply: &Apply<'_>, address: &Address) -> Vec<KnownEffect> {
    facts(apply, address, |facts| facts.changes_on_update, apply.change(address))
}

/// The top-level attributes that some update of the type changes, on some release.
pub fn ever_changed_by_update(resource_type: &str) -> impl Iterator<Item = &'static str> + use<> {
    let listed = catalogue::facts(resource_type).map(|facts| facts.changes_on_update).unwrap_or_default();
    listed.iter().filter_map(|fact| fact.attribute.split('.').next())
}

/// The attributes whose change replaces the resource. Without a `change`, whatever its other attributes are.
pub fn forcing_replacement(apply: &Apply<'_>, address: &Address, change: Option<&Change>) -> Vec<KnownEffect> {
    facts(apply, address, |facts| facts.forces_replacement, change)
}

/// The attributes whose change replaces the resource for some values only.
pub fn forcing_replacement_at_times(apply: &Apply<'_>, address: &Address) -> Vec<KnownEffect> {
    facts(apply, address, |facts| facts.may_force_replacement, apply.change(address))
}

fn facts(
    apply: &Apply<'_>,
    address: &Address,
    pick: fn(&Facts) -> &'static [catalogue::Fact],
    change: Option<&Change>,
) -> Vec<KnownEffect> {
    let listed = catalogue::facts(address.resource_type()).map(pick).unwrap_or_default();
    let holds = |fact: &&catalogue::Fact| {
        fact.only_if.as_ref().zip(change).is_none_or(|(condition, change)| {
            // A condition on the changing attribute itself says what it changes from.
            let object = if condition.attribute == fact.attribute { change.before() } else { change.after() };
            is_hidden(change, condition) || condition.holds(object)
        })
    };
    let held = |fact: &catalogue::Fact| {
        let version = release(apply, address);
        let (applies, has_range) = (fact.applies_to(version), fact.introduced_in.is_some() || fact.fixed_in.is_some());
        KnownEffect {
            path: fact.attribute.split('.').map(Step::named).collect(),
            is_fixed: !applies,
            is_affected: applies && has_range && version.is_some(),
            is_replanned: fact.replanned,
            when_changed: fact.when_changed,
        }
    };
    listed.iter().filter(holds).map(held).collect()
}

/// Plan text leaves out what does not change, so there a condition may well hold unseen.
fn is_hidden(change: &Change, condition: &Condition) -> bool {
    let name = condition.attribute.split('.').next().unwrap_or_default();
    change.after().get(name) == Some(&Value::NotShown)
}

fn release<'a>(apply: &Apply<'a>, address: &Address) -> Option<&'a Version> {
    apply.versions.provider(provider_name(apply.provider_of(address)))
}

/// Whether a known issue, which the release in use may have, says that this attribute fails by that pattern.
pub fn is_reported(apply: &Apply<'_>, address: &Address, path: &Path, pattern: &str) -> bool {
    let (resource_type, version) = (address.resource_type(), release(apply, address));
    catalogue::issues().iter().any(|issue| {
        issue.pattern == Some(pattern)
            && issue.resource_types.contains(&resource_type)
            && issue.attributes.iter().any(|dotted| names::is_within(path, dotted))
            && version.zip(issue.fixed_in.as_ref()).is_none_or(|(version, fixed)| version < fixed)
            && version.zip(issue.introduced_in.as_ref()).is_none_or(|(version, first)| version >= first)
    })
}
