//! What the catalogue knows about a resource type, held against the release in use.

use semver::Version;

use super::apply::Apply;
use super::names;
use crate::catalogue::{self, Condition, Fact, Facts};
use crate::model::{Address, Change, Path, Step, Value, provider_name};

/// A fact of the catalogue, as it stands for one resource.
pub struct KnownEffect {
    pub fact: &'static Fact,
    /// Without indexes.
    pub path: Path,
    /// The release in use is outside the range that plans it wrongly.
    pub is_fixed: bool,
    /// A source or a real apply says that the provider has the fault on the release in use, or on one of its line.
    pub is_affected: bool,
    /// The service is sure to do it. Whether the provider fails to plan for that, the plan itself shows.
    pub is_certain: bool,
}

impl KnownEffect {
    /// Whether a change at that path has the effect. Services keep tags apart from what they version.
    pub fn is_set_off_by(&self, edit: &Path) -> bool {
        match &self.fact.when_changed[..] {
            [] => !names::is_tags(names::first(edit)),
            listed => {
                listed.iter().any(|dotted| dotted.split('.').zip(edit.names()).all(|(ours, theirs)| ours == theirs))
            }
        }
    }

    pub fn is_about(&self, path: &Path) -> bool {
        !path.is_empty() && names::overlap(&self.path, path)
    }
}

/// The computed attributes that an update in place changes.
pub fn changed_by_update(apply: &Apply<'_>, address: &Address) -> Vec<KnownEffect> {
    effects(apply, address, |facts| &facts.changes_on_update, apply.change(address))
}

/// The top-level attributes that some update of the type changes, on some release.
pub fn ever_changed_by_update(resource_type: &str) -> impl Iterator<Item = &'static str> {
    let listed = catalogue::facts(resource_type).flat_map(|facts| &facts.changes_on_update);
    listed.flat_map(|fact| &fact.attributes).filter_map(|dotted| dotted.split('.').next())
}

/// The attributes whose change replaces the resource. Without a `change`, whatever its other attributes are.
pub fn forcing_replacement(apply: &Apply<'_>, address: &Address, change: Option<&Change>) -> Vec<KnownEffect> {
    effects(apply, address, |facts| &facts.forces_replacement, change)
}

/// The attributes whose change replaces the resource for some values only.
pub fn forcing_replacement_at_times(apply: &Apply<'_>, address: &Address) -> Vec<KnownEffect> {
    effects(apply, address, |facts| &facts.may_force_replacement, apply.change(address))
}

/// Whether a written fact says that a change at `path` replaces the resource, on whatever condition.
pub fn has_replacement_fact(resource_type: &str, path: &Path) -> bool {
    let facts =
        catalogue::facts(resource_type).flat_map(|it| it.forces_replacement.iter().chain(&it.may_force_replacement));
    facts.flat_map(|fact| &fact.attributes).any(|dotted| path.is_within(dotted))
}

/// Whether a new plan is known to replace the resource once the value at `path` differs.
pub fn is_replaced_on_change(apply: &Apply<'_>, change: &Change, path: &Path) -> bool {
    let address = &change.address;
    let planned_rightly = effects(apply, address, |facts| &facts.replaced_on_change, Some(change));
    let planned_late = forcing_replacement(apply, address, Some(change)).into_iter().filter(|effect| !effect.is_fixed);
    planned_late.chain(planned_rightly).any(|effect| effect.is_about(path))
        || apply.forces_a_replacement(address.resource_type(), path)
}

fn effects(
    apply: &Apply<'_>,
    address: &Address,
    pick: fn(&Facts) -> &[Fact],
    change: Option<&Change>,
) -> Vec<KnownEffect> {
    let holds = |&(fact, attribute): &(&Fact, &str)| {
        fact.only_if.as_ref().zip(change).is_none_or(|(condition, change)| {
            // A condition on the changing attribute itself says what it changes from.
            let object = if condition.attribute == attribute { change.before() } else { change.after() };
            is_hidden(change, condition) || condition.holds(object)
        })
    };
    let effect = |(fact, attribute): (&'static Fact, &str)| {
        let version = release(apply, address);
        let (applies, has_range) = (fact.applies_to(version), fact.introduced_in.is_some() || fact.fixed_in.is_some());
        let is_assumed =
            fact.only_if.as_ref().is_some_and(|condition| change.is_none_or(|change| is_hidden(change, condition)));
        let is_in_line = |version: &Version| fact.reproduced_in.iter().any(|seen| seen.major == version.major);
        let is_affected = applies && !is_assumed && version.is_some_and(|version| has_range || is_in_line(version));
        KnownEffect {
            fact,
            path: attribute.split('.').map(Step::named).collect(),
            is_fixed: !applies,
            is_affected,
            is_certain: is_affected || !has_range && !is_assumed && !fact.reproduced_in.is_empty(),
        }
    };
    let facts = catalogue::facts(address.resource_type()).flat_map(pick);
    facts
        .flat_map(|fact| fact.attributes.iter().map(move |attribute| (fact, *attribute)))
        .filter(holds)
        .map(effect)
        .collect()
}

/// Plan text leaves out what does not change, so there a condition may well hold unseen.
fn is_hidden(change: &Change, condition: &Condition) -> bool {
    let name = condition.attribute.split('.').next().unwrap_or_default();
    change.after().get(name) == Some(&Value::NotShown)
}

/// The release in use of a resource's provider.
pub fn release<'a>(apply: &Apply<'a>, address: &Address) -> Option<&'a Version> {
    apply.versions.provider(provider_name(apply.provider_of(address)))
}

/// Whether a known issue, which the release in use may have, says that this attribute fails by that pattern.
pub fn is_reported(apply: &Apply<'_>, address: &Address, path: &Path, pattern: &str) -> bool {
    let (resource_type, version) = (address.resource_type(), release(apply, address));
    catalogue::issues().iter().any(|issue| {
        issue.pattern == Some(pattern)
            && issue.resource_types.contains(&resource_type)
            && issue.attributes.iter().any(|dotted| path.is_within(dotted))
            && version.zip(issue.fixed_in.as_ref()).is_none_or(|(version, fixed)| version < fixed)
            && version.zip(issue.introduced_in.as_ref()).is_none_or(|(version, first)| version >= first)
    })
}
