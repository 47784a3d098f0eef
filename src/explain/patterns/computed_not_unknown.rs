//! The provider plans one of its own values as unchanged, although the update changes it.

use super::{Fit, Hypothesis, Pattern, Prediction};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::knowledge::KnownEffect;
use crate::explain::clues::{configured_value, knowledge, names, prefilter, shape};
use crate::explain::phrase;
use crate::model::{Action, Change, Kind, Path, Value};

pub const PATTERN: Pattern = Pattern {
    id: "computed-not-unknown",
    explain,
    foresee: Some(foresee),
    decided_by: "The plan as JSON would show that the configuration does not set this attribute, and that the update leaves it unchanged.",
};

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, path, planned, actual, .. } = inconsistency;
    let is_checked = inconsistency.during_apply() || inconsistency.after_apply();
    if !is_checked || path.is_empty() || planned.is_null() || actual.is_null() || inconsistency.is_builtin() {
        return None;
    }
    let facts = knowledge::changed_by_update(apply, address);
    let fact = facts.iter().find(|fact| !fact.is_fixed && names::overlap(&fact.path, path));
    let is_set_off_by = |input: &Path| fact.is_some_and(|fact| fact.is_set_off_by(names::first(input)));
    let is_own_set = is_own_set(inconsistency, fact);
    let fit = match () {
        () if is_own_set && inconsistency.unknown_inputs().iter().any(is_set_off_by) => Fit::Traced,
        () if is_own_set => Fit::Shaped,
        () => fit(inconsistency)
            .filter(|_| inconsistency.after_apply() || names::merged_from(names::first(path)).is_none())?,
    };
    let input = inconsistency
        .unknown_inputs()
        .iter()
        .min_by_key(|input| (!is_set_off_by(input), names::is_tags(names::first(input))))
        .filter(|_| inconsistency.during_apply());
    let verdict = phrase!("The provider planned ")
        + inconsistency.subject()
        + phrase!(" as final, ")
        + match input {
            Some(input) => phrase!("but worked it out anew once {} was known.", input),
            None if actual.is_unknown() => phrase!("and found only during apply that the change affects it."),
            None => phrase!("but then changed it") + inconsistency.old_and_new() + phrase!("."),
        };
    let hypothesis = Hypothesis::new(fit, verdict).caused_by(address, input.unwrap_or(path)).because(
        inconsistency
            .is_computed()
            .then(|| phrase!("The configuration does not set {}, so it is the provider's to compute.", *path)),
    );
    let hypothesis = Hypothesis { covers: is_own_set.then(|| (*path).clone()), ..hypothesis };
    Some(match input {
        Some(input) => hypothesis.fed_by_unknown(apply, address, input, phrase!("unknown in the plan")).at(
            address,
            path,
            phrase!("depends on it, but was planned as known"),
        ),
        None => hypothesis,
    })
}

/// Whether the error is about a set that the provider works out while planning. A plan alone does not tell that from
/// one of `dynamic` blocks.
fn is_own_set(inconsistency: &Inconsistency<'_>, fact: Option<&KnownEffect>) -> bool {
    inconsistency.during_apply()
        && (inconsistency.is(Kind::SetUncorrelated) || inconsistency.is(Kind::LengthChanged))
        && !inconsistency.configured().is_set()
        && fact.is_some_and(|fact| fact.is_replanned)
}

fn fit(inconsistency: &Inconsistency<'_>) -> Option<Fit> {
    let Inconsistency { planned, actual, path, .. } = inconsistency;
    let name = names::last(path);
    let is_own_name = names::is_volatile(name) && !names::is_from_file(name);
    let is_element = path.last().is_some_and(|step| step.name().is_none());
    let are_times = [planned, actual].iter().all(|value| value.as_str().is_some_and(shape::is_timestamp));
    let is_kept = inconsistency.change.is_some_and(|change| change.action == Action::Update)
        && inconsistency.prior().is_some_and(|prior| !prior.differs(planned));
    Some(match () {
        () if inconsistency.is(Kind::BecameUnknown) => match inconsistency.change {
            Some(_) if !inconsistency.configured().is_set() => Fit::Traced,
            None if is_own_name => Fit::Shaped,
            _ => Fit::Plausible,
        },
        () if inconsistency.configured().is_set() || inconsistency.is(Kind::SetUncorrelated) => return None,
        () if inconsistency.is_computed() && (is_kept || inconsistency.during_apply() && !shape::is_blank(planned)) => {
            Fit::Traced
        }
        () if inconsistency.is(Kind::SensitiveChanged) => Fit::Remote,
        () if !inconsistency.is(Kind::ValueChanged) || shape::is_blank(planned) => return None,
        () if inconsistency.after_apply()
            && (is_own_name || are_times || !is_element && shape::moved_on(planned, actual)) =>
        {
            Fit::Shaped
        }
        // A version that changes during apply is mostly another resource's.
        () if is_own_name && path.len() == 1 && !names::is_version(name) => Fit::Shaped,
        () if inconsistency.is_computed() => Fit::Plausible,
        () => Fit::Remote,
    })
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let creates = apply.changes().filter(|change| change.action.creates());
    let sets = creates.filter_map(|change| predict_set(apply, change));
    apply.uncertain_updates().filter_map(|change| predict(apply, change)).chain(sets).collect()
}

/// A new resource's own set has an element for each value of an input, and so lacks those that are still unknown.
fn predict_set(apply: &Apply<'_>, change: &Change) -> Option<Prediction> {
    let address = &change.address;
    let path = knowledge::ever_changed_by_update(address.resource_type())
        .map(Path::attribute)
        .find(|path| prefilter::may_be_planned(change, path, |json| json.starts_with('[')))?;
    let facts = knowledge::changed_by_update(apply, address);
    let fact = facts.iter().find(|fact| fact.path == path && fact.is_replanned && !fact.is_fixed)?;
    change.after().at(&path)?.as_list().filter(|elements| !elements.is_empty())?;
    let inputs = configured_value::unknown_inputs(apply, change);
    let input = inputs.iter().find(|input| {
        fact.is_set_off_by(names::first(input)) && configured_value::is_configured(apply, address, input) == Some(true)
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
        .fed_by_unknown(apply, address, input, phrase!("unknown in the plan"))
        .at(address, &path, phrase!("planned without it"));
    Some(hypothesis.fails(change, &path, Kind::LengthChanged))
}

/// A provider that sees no change in an unknown input only marks its counter as unknown once the input is known.
fn predict(apply: &Apply<'_>, change: &Change) -> Option<Prediction> {
    let (address, inputs) = (&change.address, configured_value::unknown_inputs(apply, change));
    let facts = knowledge::changed_by_update(apply, address);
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
        (configured_value::is_configured(apply, address, &path) == Some(false)).then_some((path, input, fact.is_some()))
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
        .fed_by_unknown(apply, address, input, phrase!("unknown in the plan"))
        .at(address, &path, phrase!("planned as known"));
    Some(hypothesis.fails(change, &path, Kind::BecameUnknown))
}
