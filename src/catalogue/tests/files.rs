//! Reads every file in `catalogue/`, and holds it against the rules in the README there.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use super::spelling::*;
use crate::catalogue::errors::IMPORT_IDS;
use crate::catalogue::facts::FACTS;
use crate::catalogue::reproduced::REPRODUCED;
use crate::catalogue::resources::{Identity, RESOURCES};
use crate::catalogue::schema::SCHEMAS;
use crate::catalogue::types::TYPES;
use crate::catalogue::*;

#[test]
fn patterns_are_sound() {
    check(patterns().iter().map(|it| (it.id, it)), |_, pattern| {
        let DecidedBy { plan, json, sources, replan, check } = pattern.decided_by;
        title(pattern.title)?;
        error_example(pattern.example)?;
        [pattern.summary, pattern.in_error, pattern.in_plan, check].into_iter().try_for_each(plain_sentence)?;
        [plan, json, sources, replan].into_iter().flatten().try_for_each(plain_sentence)?;
        [pattern.blame_why, pattern.rerun.why, pattern.rerun_after_apply().why].into_iter().try_for_each(advice)?;
        pattern.unblock.iter().chain(&pattern.prevent).try_for_each(finding_recipe)
    });
}

#[test]
fn general_remedies_are_sound() {
    check([("general", &*GENERAL)], |_, it| {
        plain_sentence(it.foreign_module)?;
        let lists = [&it.data_source_unblock, &it.refresh_unblock, &it.unexplained_unblock, &it.unexplained_prevent];
        let single = [&it.replan, &it.tainted, &it.maybe_tainted, &it.hidden_value];
        lists.into_iter().flatten().chain(single).try_for_each(finding_recipe)
    });
}

#[test]
fn error_families_are_sound() {
    check(error_families().iter().map(|it| (it.id, it)), |_, family| {
        title(family.title)?;
        error_example(family.example)?;
        [family.summary, family.in_error].into_iter().try_for_each(sentence)?;
        let mut ids = BTreeSet::new();
        family.unblock.iter().chain(&family.prevent).try_for_each(|recipe| {
            require(ids.insert(recipe.id), format!("two remedies have the id {:?}", recipe.id))?;
            error_recipe(recipe)
        })
    });
    check(IMPORT_IDS.all(), |provider, ids| ids.keys().try_for_each(|name| resource_type(provider, name)));
}

#[test]
fn causes_are_sound() {
    check(cause_patterns().iter().map(|it| (it.id, it)), |_, cause| {
        title(cause.title)?;
        require(!cause.remedies.is_empty(), "give at least one of `remedies`")?;
        let remedies = cause.remedies.iter().map(|remedy| remedy.text);
        remedies.chain([cause.summary, cause.in_plan]).try_for_each(sentence)
    });
}

#[test]
fn issues_are_sound() {
    let mut seen = BTreeMap::new();
    check(issues().iter().map(|it| (it.id, it)), |id, issue| {
        let Issue { provider, urls, resource_types, attributes, diagnostic, fixed_in, .. } = issue;
        let path = format!("{}/catalogue/issues/{provider}/{id}.toml", env!("CARGO_MANIFEST_DIR"));
        require(std::path::Path::new(&path).is_file(), "name it <provider>/<provider>-<issue number>.toml")?;
        resource_types.iter().try_for_each(|name| resource_type(provider, name.trim_end_matches('*')))?;
        attributes.iter().try_for_each(|name| attribute(name))?;
        issue.used_by.iter().try_for_each(|place| {
            let (name, dotted) = place.split_once('.').ok_or("write each of `used_by` as TYPE.ATTRIBUTE")?;
            resource_type(provider, name).and(attribute(dotted))
        })?;
        issue.pattern.into_iter().chain(issue.pattern_guess).try_for_each(pattern_id)?;
        require(issue.pattern.and(issue.pattern_guess).is_none(), "give `pattern` or `pattern_guess`, not both")?;
        range(issue.introduced_in.as_ref(), fixed_in.as_ref())?;
        let is_earlier = |backport| fixed_in.as_ref().is_some_and(|fixed| backport < fixed);
        require(issue.backported_to.iter().all(is_earlier), "each of `backported_to` must be before `fixed_in`")?;
        require(!urls.is_empty(), "`urls` needs at least one link")?;
        urls.iter().try_for_each(|link| url(link))?;
        issue.summary.into_iter().chain(issue.workaround).try_for_each(sentence)?;
        // A changelog can list several bugs under one link.
        let identity = format!("{:?}", (provider, urls.first(), resource_types, attributes, diagnostic, fixed_in));
        seen.insert(identity, issue.id).map_or(Ok(()), |twin| Err(format!("{twin}.toml already says this")))
    });
}

fn range(introduced: Option<&Version>, fixed: Option<&Version>) -> Verdict {
    introduced.zip(fixed).map_or(Ok(()), |(introduced, fixed)| {
        require(introduced < fixed, format!("`introduced_in` ({introduced}) must be before `fixed_in` ({fixed})"))
    })
}

#[test]
fn facts_are_sound() {
    check(FACTS.all(), |provider, by_type| {
        by_type.iter().try_for_each(|(name, facts)| {
            resource_type(provider, name.trim_end_matches('*'))?;
            facts_of_type(facts).map_err(|fault| format!("{name}: {fault}"))
        })
    });
}

fn facts_of_type(facts: &Facts) -> Verdict {
    let replacing =
        || facts.forces_replacement.iter().chain(&facts.may_force_replacement).chain(&facts.replaced_on_change);
    let is_bare = |fact: &Fact| fact.when_changed.is_empty() && !(fact.replanned || fact.when_blank || fact.rejected);
    let fault = "`when_changed`, `when_blank`, `replanned` and `rejected` belong to `changes_on_update`";
    require(replacing().all(is_bare), fault)?;
    each_once(&facts.changes_on_update)?;
    each_once(replacing())?;
    facts.changes_on_update.iter().chain(replacing()).try_for_each(fact)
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

fn fact(fact: &Fact) -> Verdict {
    require(!fact.attributes.is_empty(), "`attributes` needs at least one name")?;
    let tested = fact.only_if.iter().map(|condition| &condition.attribute);
    fact.attributes.iter().chain(&fact.when_changed).chain(tested).try_for_each(|name| attribute(name))?;
    require(fact.only_if.iter().all(|condition| !condition.is.is_empty()), "`only_if.is` needs a value")?;
    let mut ends = fact.introduced_in.iter().chain(&fact.fixed_in);
    require(ends.all(|version| version.pre.is_empty()), "a fact cannot name a pre-release")?;
    range(fact.introduced_in.as_ref(), fact.fixed_in.as_ref())?;
    let is_in_range = fact.reproduced_in.iter().all(|release| fact.applies_to(Some(release)));
    require(is_in_range, "`reproduced_in` names a release outside the range")?;
    require(fact.source.is_some() || !fact.reproduced_in.is_empty(), "a fact needs `source` or `reproduced_in`")?;
    fact.source.into_iter().try_for_each(url)
}

#[test]
fn types_are_sound() {
    check(TYPES.all(), |_, types| {
        let are_groups = types.same.iter().chain(&types.siblings).all(|group| group.len() > 1);
        require(are_groups, "each group of `same` and `siblings` needs two or more pieces of a name")?;
        types.remedies.iter().try_for_each(|it| {
            require(it.resource.is_some() || it.source.is_some(), "a remedy needs `resource` or `source`")?;
            require(it.unblock.is_some() != it.prevent.is_some(), "a remedy has one of `unblock` and `prevent`")?;
            let mut attributes = it.resource.iter().chain(&it.source).flat_map(|place| &place.attributes);
            attributes.try_for_each(|name| attribute(name))?;
            it.patterns.iter().chain(&it.except_patterns).try_for_each(|id| pattern_id(id))?;
            sentence(it.cost)?;
            it.unblock.iter().chain(&it.prevent).try_for_each(finding_recipe)
        })
    });
}

#[test]
fn resources_are_sound() {
    check(RESOURCES.all(), |provider, it| {
        let mut types =
            [&it.hold_data, &it.only_compute, &it.self_contained, &it.secret_import_ids].into_iter().flatten();
        types.try_for_each(|name| resource_type(provider, name))?;
        it.rivalries.iter().flat_map(resources::Rivalries::each).try_for_each(|rivalry| {
            [rivalry.owner, rivalry.separate].into_iter().try_for_each(|name| resource_type(provider, name))?;
            [rivalry.attribute, rivalry.refers_by].into_iter().try_for_each(attribute)
        })?;
        let Identity { names, lent_names, scopes, labels, .. } = &it.identity;
        [names, lent_names, scopes, labels].into_iter().flatten().try_for_each(|name| attribute(name))
    });
}

#[test]
fn what_the_probe_wrote_is_sound() {
    check(SCHEMAS.all(), |provider, types| types.keys().try_for_each(|name| resource_type(provider, name)));
    check(REPRODUCED.all(), |provider, it| {
        it.faults.iter().try_for_each(|fault| {
            resource_type(provider, fault.resource_type)?;
            attribute(fault.input)?;
            pattern_id(fault.pattern)?;
            let fails_still = fault.reproduced_in.iter().any(|release| !fault.is_newer_than(release));
            require(!fault.when.is_empty() && fails_still, "a fault needs `when`, and must fail on the newest release")
        })
    });
}
