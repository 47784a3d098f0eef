//! The provider plans one of its own values as unchanged, although the update changes it.

use super::{Fit, Hypothesis, Pattern, Prediction};
use crate::explain::clues::knowledge::Fact;
use crate::explain::clues::scene::Scene;
use crate::explain::clues::trouble::Trouble;
use crate::explain::clues::{feed, glance, knowledge, names, shape};
use crate::explain::phrase;
use crate::lists::CollectVec;
use crate::model::{Action, Change, Kind, Path, Value};

pub const PATTERN: Pattern = Pattern {
    id: "computed-not-unknown",
    explain,
    foresee: Some(foresee),
    decided_by: "The plan as JSON would show that the configuration does not set this attribute, and that the update leaves it unchanged.",
};

fn explain(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    let Trouble { scene, address, path, planned, actual, .. } = trouble;
    let is_checked = trouble.during_apply() || trouble.after_apply();
    if !is_checked || path.is_empty() || planned.is_null() || actual.is_null() || trouble.is_builtin() {
        return None;
    }
    let facts = knowledge::changed_by_update(scene, address);
    let fact = facts.iter().find(|fact| !fact.is_fixed && names::overlap(&fact.path, path));
    let is_set_off_by = |input: &Path| fact.is_some_and(|fact| fact.is_set_off_by(names::first(input)));
    let is_own_set = is_own_set(trouble, fact);
    let fit = match () {
        () if is_own_set && trouble.unknown_inputs().iter().any(is_set_off_by) => Fit::Traced,
        () if is_own_set => Fit::Shaped,
        () => fit(trouble).filter(|_| trouble.after_apply() || names::merged_from(names::first(path)).is_none())?,
    };
    let input = trouble
        .unknown_inputs()
        .iter()
        .min_by_key(|input| (!is_set_off_by(input), names::is_tags(names::first(input))))
        .filter(|_| trouble.during_apply());
    let verdict = phrase!("The provider planned ")
        + trouble.subject()
        + phrase!(" as final, ")
        + match input {
            Some(input) => phrase!("but worked it out anew once {} was known.", input),
            None if actual.is_unknown() => phrase!("and found only during apply that the change affects it."),
            None => phrase!("but then changed it") + trouble.old_and_new() + phrase!("."),
        };
    let hypothesis = Hypothesis::new(fit, verdict).caused_by(address, input.unwrap_or(path)).because(
        trouble
            .is_computed()
            .then(|| phrase!("The configuration does not set {}, so it is the provider's to compute.", *path)),
    );
    let hypothesis = Hypothesis { covers: is_own_set.then(|| (*path).clone()), ..hypothesis };
    Some(match input {
        Some(input) => hypothesis.fed_by_unknown(scene, address, input, phrase!("unknown in the plan")).at(
            address,
            path,
            phrase!("depends on it, but was planned as known"),
        ),
        None => hypothesis,
    })
}

/// Whether the error is about a set that the provider works out while planning. A plan alone does not tell that from
/// one of `dynamic` blocks.
fn is_own_set(trouble: &Trouble<'_>, fact: Option<&Fact>) -> bool {
    trouble.during_apply()
        && (trouble.is(Kind::SetUncorrelated) || trouble.is(Kind::LengthChanged))
        && !trouble.feed().is_set()
        && fact.is_some_and(|fact| fact.is_replanned)
}

fn fit(trouble: &Trouble<'_>) -> Option<Fit> {
    let Trouble { planned, actual, path, .. } = trouble;
    let name = names::last(path);
    let is_own_name = names::is_volatile(name) && !names::is_from_file(name);
    let is_element = path.last().is_some_and(|step| step.name().is_none());
    let are_times = [planned, actual].iter().all(|value| value.as_str().is_some_and(shape::is_timestamp));
    let is_kept = trouble.change.is_some_and(|change| change.action == Action::Update)
        && trouble.prior().is_some_and(|prior| !prior.differs(planned));
    Some(match () {
        () if trouble.is(Kind::BecameUnknown) => match trouble.change {
            Some(_) if !trouble.feed().is_set() => Fit::Traced,
            None if is_own_name => Fit::Shaped,
            _ => Fit::Plausible,
        },
        () if trouble.feed().is_set() || trouble.is(Kind::SetUncorrelated) => return None,
        () if trouble.is_computed() && (is_kept || trouble.during_apply() && !shape::is_blank(planned)) => Fit::Traced,
        () if trouble.is(Kind::SensitiveChanged) => Fit::Remote,
        () if !trouble.is(Kind::ValueChanged) || shape::is_blank(planned) => return None,
        () if trouble.after_apply()
            && (is_own_name || are_times || !is_element && shape::moved_on(planned, actual)) =>
        {
            Fit::Shaped
        }
        // A version that changes during apply is mostly another resource's.
        () if is_own_name && path.len() == 1 && !names::is_version(name) => Fit::Shaped,
        () if trouble.is_computed() => Fit::Plausible,
        () => Fit::Remote,
    })
}

fn foresee(scene: &Scene<'_>) -> Vec<Prediction> {
    let creates = scene.changes().filter(|change| change.action.creates());
    let sets = creates.filter_map(|change| predict_set(scene, change));
    scene.uncertain_updates().filter_map(|change| predict(scene, change)).chain(sets).collect_vec()
}

/// A new resource's own set has an element for each value of an input, and so lacks those that are still unknown.
fn predict_set(scene: &Scene<'_>, change: &Change) -> Option<Prediction> {
    let address = &change.address;
    let path = knowledge::ever_changed_by_update(address.resource_type())
        .map(Path::attribute)
        .find(|path| glance::may_be_planned(change, path, |json| json.starts_with('[')))?;
    let facts = knowledge::changed_by_update(scene, address);
    let fact = facts.iter().find(|fact| fact.path == path && fact.is_replanned && !fact.is_fixed)?;
    change.after().at(&path)?.as_list().filter(|elements| !elements.is_empty())?;
    let inputs = feed::unknown_inputs(scene, change);
    let input = inputs.iter().find(|input| {
        fact.is_set_off_by(names::first(input)) && feed::is_configured(scene, address, input) == Some(true)
    })?;
    let verdict = phrase!(
        "{} of {} is planned while {} is unknown, so it may gain elements during apply.",
        &path,
        address,
        input
    );
    let hypothesis = Hypothesis::new(Fit::Plausible, verdict)
        .caused_by(address, input)
        .because(phrase!("The provider is known to work {} out from {}.", &path, input))
        .fed_by_unknown(scene, address, input, phrase!("unknown in the plan"))
        .at(address, &path, phrase!("planned without it"));
    Some(hypothesis.fails(change, &path, Kind::LengthChanged))
}

/// A provider that sees no change in an unknown input only marks its counter as unknown once the input is known.
fn predict(scene: &Scene<'_>, change: &Change) -> Option<Prediction> {
    let (address, inputs) = (&change.address, feed::unknown_inputs(scene, change));
    let facts = knowledge::changed_by_update(scene, address);
    let (before, after) = (change.before().as_object()?, change.after().as_object()?);
    let (path, input, is_fact) = before.zip(after).find_map(|(name, before, after)| {
        let text =
            shape::scalar_text(after?).filter(|_| before == after && shape::is_real(after.unwrap_or(&Value::Null)))?;
        let fact = facts.iter().find(|fact| fact.path.names().eq([name]));
        let is_counter = names::is_version(name) && (shape::is_integer(text) || shape::is_digest(text));
        let input = inputs.iter().find(|input| match fact {
            Some(fact) => {
                fact.is_replanned
                    && fact.is_set_off_by(names::first(input))
                    && !text.contains('$')
                    && names::is_version(name)
            }
            None => is_counter && !names::is_tags(names::first(input)),
        })?;
        let path = Path::attribute(name);
        (feed::is_configured(scene, address, &path) == Some(false)).then_some((path, input, fact.is_some()))
    })?;
    // Where another of its counters is unknown, the provider has seen the change.
    if after
        .iter()
        .any(|(name, value)| value.is_unknown() && names::is_version(name) && !inputs.contains(&Path::attribute(name)))
    {
        return None;
    }
    let verdict = phrase!(
        "{} of {} is planned as unchanged, but the provider may work it out anew once {} is known.",
        &path,
        address,
        input
    );
    let evidence =
        if is_fact { "An update is known to change it." } else { "It looks like a counter that each update raises." };
    let hypothesis = Hypothesis::new(Fit::Plausible, verdict)
        .caused_by(address, input)
        .because(phrase!(evidence))
        .fed_by_unknown(scene, address, input, phrase!("unknown in the plan"))
        .at(address, &path, phrase!("planned as known"));
    Some(hypothesis.fails(change, &path, Kind::BecameUnknown))
}
