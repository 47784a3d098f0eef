//! Finds a value of the provider's own that is planned as final, although the update changes it.
//!
//! ```text
//! ~ content  = "a" -> (known after apply)
//!   revision = 3
//! .revision: was known, but now unknown
//! ```

use std::cmp::Reverse;

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{configured_value, knowledge, names, prefilter, shape};
use crate::explain::facts::{Forecast, Ground, Mechanism, Note};
use crate::model::{Action, Change, Check, Diagnostic, Kind, Path, Problem, Value};

pub const DETECTOR: Detector = Detector { id: "computed-not-unknown", explain, foresee: Some(foresee) };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, path, planned, actual, .. } = inconsistency;
    let is_checked = inconsistency.during_apply() || inconsistency.after_apply();
    if !is_checked || path.is_empty() || planned.is_null() || actual.is_null() || inconsistency.is_builtin() {
        return None;
    }
    let facts = knowledge::changed_by_update(apply, address);
    let effects = || facts.iter().filter(|effect| !effect.is_fixed && effect.is_about(path));
    let is_set_off_by = |input: &Path| effects().any(|effect| effect.is_set_off_by(input));
    let is_own_set = is_own_set(inconsistency) && effects().any(|effect| effect.fact.replanned);
    let fit = match () {
        () if is_own_set && grows_with_another(inconsistency) => Fit::Plausible,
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
    let verdict = match input {
        Some(input) => Mechanism::RecomputedFrom(input.clone()),
        None if actual.is_unknown() => Mechanism::BecameUnknown,
        None => Mechanism::Recomputed,
    };
    let hypothesis = Hypothesis::new(fit, verdict)
        .caused_by(address, input.unwrap_or(path))
        .because(inconsistency.is_computed().then(|| Ground::LeftToProvider((*path).clone())));
    let hypothesis = Hypothesis { covers: is_own_set.then(|| (*path).clone()), ..hypothesis };
    Some(match input {
        Some(input) => {
            hypothesis.fed_by_unknown(apply, address, input, Note::Unknown).at(address, path, Note::DependsOnIt)
        }
        None => hypothesis,
    })
}

/// Whether the error is about a set that the provider works out while planning. A plan alone does not tell that from
/// one of `dynamic` blocks.
fn is_own_set(inconsistency: &Inconsistency<'_>) -> bool {
    inconsistency.during_apply()
        && (inconsistency.is(Kind::SetUncorrelated) || inconsistency.is(Kind::LengthChanged))
        && !inconsistency.configured().is_set()
}

/// Whether another attribute changes its length in just the same way. That may be the argument which the set is made of.
fn grows_with_another(inconsistency: &Inconsistency<'_>) -> bool {
    let resized = inconsistency.siblings.iter().filter(|error| matches!(error.problem, Problem::LengthChanged { .. }));
    let (own, others): (Vec<&&Diagnostic>, _) = resized.partition(|error| error.path == *inconsistency.path);
    own.first().is_some_and(|own| others.iter().any(|other| other.problem == own.problem))
}

fn fit(inconsistency: &Inconsistency<'_>) -> Option<Fit> {
    let Inconsistency { planned, actual, path, .. } = inconsistency;
    let name = names::last(path);
    let is_own_name = names::is_volatile(name) && !names::is_from_file(name);
    let is_element = path.last().is_some_and(|step| step.name().is_none());
    let are_times = [planned, actual].iter().all(|value| value.as_str().is_some_and(shape::is_timestamp));
    let is_kept = inconsistency.change.is_some_and(|change| change.action == Action::Update)
        && inconsistency.prior().is_some_and(|prior| !prior.differs(planned));
    // A module often sets an argument to null, which leaves it to the provider all the same.
    let is_left_to_provider = inconsistency.during_apply() && inconsistency.configured().is_fixed(inconsistency.apply);
    Some(match () {
        () if is_left_to_provider && is_kept && !inconsistency.unknown_inputs().is_empty() => Fit::Shaped,
        () if inconsistency.is(Kind::BecameUnknown) => match inconsistency.change {
            Some(_) if !inconsistency.configured().is_set() && !inconsistency.unknown_inputs().is_empty() => {
                Fit::Traced
            }
            Some(_) if !inconsistency.configured().is_set() => Fit::Typical,
            None if is_own_name => Fit::Shaped,
            _ => Fit::Plausible,
        },
        () if inconsistency.configured().is_set() || inconsistency.is(Kind::SetUncorrelated) => return None,
        () if inconsistency.is_computed() && inconsistency.after_apply() && is_kept => Fit::Traced,
        // With the same inputs, a second plan gives the same value unless something outside has changed.
        () if inconsistency.is_computed() && inconsistency.during_apply() && (is_kept || !shape::is_blank(planned)) => {
            if inconsistency.unknown_inputs().is_empty() {
                Fit::Typical
            } else {
                Fit::Traced
            }
        }
        () if inconsistency.is(Kind::SensitiveChanged) => Fit::Remote,
        () if !inconsistency.is(Kind::ValueChanged) || shape::is_blank(planned) => return None,
        () if inconsistency.after_apply()
            && (is_own_name || are_times || !is_element && shape::moved_on(planned, actual)) =>
        {
            Fit::Shaped
        }
        // A version that changes during apply is mostly another resource's.
        () if is_own_name && path.len() == 1 && !names::is_revision(name) => Fit::Shaped,
        () if inconsistency.is_computed() => Fit::Plausible,
        () => Fit::Remote,
    })
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let creates = apply.changes().filter(|change| change.action.creates());
    let sets = creates.filter_map(|change| predict_set(apply, change));
    let rejected = apply.updates().filter_map(|change| predict_rejected(apply, change));
    apply.uncertain_updates().filter_map(|change| predict(apply, change)).chain(sets).chain(rejected).collect()
}

/// The update is known to change a value that the plan leaves as it is, and the engine checks this provider's results.
fn predict_rejected(apply: &Apply<'_>, change: &Change) -> Option<Prediction> {
    let address = &change.address;
    let effects = knowledge::changed_by_update(apply, address);
    effects.iter().filter(|effect| effect.fact.rejected && !effect.is_fixed).find_map(|effect| {
        let (top, edits) = (Path::attribute(names::first(&effect.path)), configured_value::edits(change));
        let edit = edits.iter().find(|edit| effect.is_set_off_by(edit))?;
        change.after().at(&top).filter(|planned| !planned.has_unknown())?;
        let fit = if effect.is_affected { Fit::Traced } else { Fit::Shaped };
        let mut prediction = Hypothesis::new(fit, Forecast::ResultRejectedAfter(edit.clone()))
            .caused_by(address, &top)
            .because(Ground::EditChanges(edit.clone(), top.clone()))
            .fails(change, &top, Kind::ValueChanged);
        prediction.symptom.diagnostic = Some(Check::ResultAfterApply);
        Some(prediction)
    })
}

/// A new resource's own set has an element for each value of an input, and so lacks those that are still unknown.
fn predict_set(apply: &Apply<'_>, change: &Change) -> Option<Prediction> {
    let address = &change.address;
    let is_planned_list = |path: &Path| {
        prefilter::may_be_planned(change, path, |json| json.starts_with('['))
            && change.after().at(path).and_then(Value::as_list).is_some_and(|elements| !elements.is_empty())
    };
    let facts = knowledge::changed_by_update(apply, address);
    let fact =
        facts.iter().find(|effect| effect.fact.replanned && !effect.is_fixed && is_planned_list(&effect.path))?;
    let path = fact.path.clone();
    let inputs = configured_value::unknown_inputs(apply, change);
    let input = inputs.iter().find(|input| {
        fact.is_set_off_by(input) && configured_value::is_configured(apply, address, input) == Some(true)
    })?;
    let verdict = Forecast::GainsElementsFrom(input.clone());
    let hypothesis = Hypothesis::new(Fit::Plausible, verdict)
        .caused_by(address, input)
        .because(Ground::WorkedOutFrom(path.clone(), input.clone()))
        .fed_by_unknown(apply, address, input, Note::Unknown)
        .at(address, &path, Note::PlannedWithoutElement);
    Some(hypothesis.fails(change, &path, Kind::LengthChanged))
}

/// A provider that sees no change in an unknown input only works its own value out anew once the input is known.
fn predict(apply: &Apply<'_>, change: &Change) -> Option<Prediction> {
    let (address, inputs) = (&change.address, configured_value::unknown_inputs(apply, change));
    let (before, after) = (change.before().as_object()?, change.after().as_object()?);
    // Where another of its revisions is unknown, the provider has seen the change.
    let has_noticed = |(name, value): (&str, &Value)| {
        value.is_unknown() && names::is_revision(name) && !inputs.contains(&Path::attribute(name))
    };
    if inputs.is_empty() || after.iter().any(has_noticed) {
        return None;
    }
    let facts = knowledge::changed_by_update(apply, address);
    let sign = |name: &str, value: &Value| {
        let text = shape::scalar_text(value).filter(|text| !text.contains('$'))?;
        let mut effects = facts.iter().filter(|effect| effect.path.names().eq([name])).peekable();
        if effects.peek().is_none() {
            let is_counter = names::is_revision(name)
                && shape::is_real(value)
                && (shape::is_integer(text) || shape::is_digest(text));
            let input = inputs.iter().find(|input| is_counter && !names::is_tags(names::first(input)))?;
            return Some((Fit::Plausible, input, Ground::LooksLikeCounter));
        }
        effects.filter(|effect| effect.fact.replanned).find_map(|effect| {
            let input = inputs.iter().find(|input| effect.is_set_off_by(input))?;
            let is_reproduced = effect.is_affected && !effect.fact.reproduced_in.is_empty();
            let is_sure = is_reproduced && configured_value::will_differ(apply, change, input);
            let fit = if is_sure { Fit::Traced } else { Fit::Plausible };
            (is_reproduced || names::is_revision(name) && shape::is_real(value)).then_some((
                fit,
                input,
                Ground::UpdatesChangeIt,
            ))
        })
    };
    let signs = before.zip(after).filter(|(_, old, new)| old == new).filter_map(|(name, _, value)| {
        let (path, sign) = (Path::attribute(name), sign(name, value?)?);
        (configured_value::is_configured(apply, address, &path) == Some(false)).then_some((path, sign))
    });
    let (path, (fit, input, ground)) = signs.min_by_key(|(_, (fit, ..))| Reverse(*fit))?;
    let hypothesis = Hypothesis::new(fit, Forecast::RecomputedFrom(input.clone()))
        .caused_by(address, input)
        .because(ground)
        .fed_by_unknown(apply, address, input, Note::Unknown)
        .at(address, &path, Note::PlannedAsKnown);
    Some(hypothesis.fails(change, &path, Kind::BecameUnknown))
}
