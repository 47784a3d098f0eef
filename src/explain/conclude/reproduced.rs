//! What the faults that were reproduced with real providers add to the patterns, which know no provider.

use crate::catalogue::reproduced::{Fault, Reach};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::reproduced::{self, Sighting};
use crate::explain::clues::{Fit, configured_value, knowledge};
use crate::explain::facts::{Forecast, Ground, Mechanism, Note, Verdict};
use crate::explain::patterns::{self, Detector, Hypothesis, Prediction};
use crate::hash::HashMap;
use crate::model::{Change, Kind, Path, Step};

/// What a reproduced fault says about an error.
pub enum Backing {
    /// The plan meets the fault's conditions.
    Traced(Hypothesis),
    /// The error is the fault's, and there is no plan to hold against it.
    Alike(Ground),
}

pub fn backing(inconsistency: &Inconsistency<'_>) -> Option<(&'static Detector, Backing)> {
    let Inconsistency { apply, address, path, change, .. } = *inconsistency;
    let is_its_error = |fault: &&Fault| match fault.fails {
        "" => inconsistency.is(Kind::ActionChanged),
        fails => path.is_within(fails),
    };
    let faults = reproduced::faults(apply, address).into_iter().filter(|_| inconsistency.during_apply());
    let mut faults = faults.filter(is_its_error);
    let Some(change) = change else {
        // Many inputs can change an action, and the error does not say which.
        let fault = faults.find(|fault| !fault.fails.is_empty() && inconsistency.is(fault.kind))?;
        return Some((patterns::by_id(fault.pattern)?, Backing::Alike(Ground::Reproduced(fault))));
    };
    let sightings = faults.filter_map(|fault| reproduced::in_change(apply, change, fault));
    let sighting = sightings.min_by_key(|it| !configured_value::will_differ(apply, change, &it.input))?;
    let input = &sighting.input;
    let verdict = match () {
        () if path.is_empty() => Mechanism::ReplacedFor(input.clone()),
        () if sighting.fault.fails == sighting.fault.input => Mechanism::ValueForUnknown,
        () => Mechanism::FinalWhileUnknown(input.clone()),
    };
    let hypothesis = hypothesis(apply, change, &sighting, Fit::Traced, verdict.into());
    let hypothesis = Hypothesis { covers: Some(failing_path(&sighting)), ..hypothesis };
    Some((patterns::by_id(sighting.fault.pattern)?, Backing::Traced(hypothesis)))
}

/// For each change, the surest fault that it will meet.
pub fn foresee(apply: &Apply<'_>) -> Vec<(&'static Detector, Prediction)> {
    let (mut by_type, mut predictions) = (HashMap::default(), Vec::new());
    for change in apply.replanned() {
        let faults: &Vec<_> =
            by_type.entry(change.address.resource_type()).or_insert_with(|| reproduced::faults(apply, &change.address));
        let foretelling = faults.iter().copied().filter(|fault| fault.reach() != Reach::SomeValues);
        let all = foretelling.filter_map(|fault| predict(apply, change, fault));
        predictions.extend(all.max_by_key(|(_, prediction)| prediction.hypothesis.fit));
    }
    predictions
}

fn predict(apply: &Apply<'_>, change: &Change, fault: &'static Fault) -> Option<(&'static Detector, Prediction)> {
    let (address, sighting) = (&change.address, reproduced::in_change(apply, change, fault)?);
    let (input, fails) = (&sighting.input, failing_path(&sighting));
    // A written fact knows conditions that the probe does not.
    if fails.is_empty() && knowledge::has_replacement_fact(address.resource_type(), input) {
        return None;
    }
    let will_differ = configured_value::will_differ(apply, change, input);
    // Without the sources, `ignore_changes` could be why the plan shows a known value.
    let is_proven = will_differ && (!sighting.is_hidden || configured_value::has_sources(apply, address));
    let is_affected = knowledge::release(apply, address).is_some_and(|release| fault.is_in(release));
    let fit = match (is_proven, is_affected && fault.reach() == Reach::Always) {
        (true, true) => Fit::Traced,
        (true, false) => Fit::Shaped,
        (false, _) if will_differ || fault.reach() == Reach::Always => Fit::Plausible,
        (false, _) => return None,
    };
    let verdict = Forecast::Reproduced(input.clone());
    let prediction = hypothesis(apply, change, &sighting, fit, verdict.into()).fails(change, &fails, fault.kind);
    Some((patterns::by_id(fault.pattern)?, prediction))
}

fn hypothesis(apply: &Apply<'_>, change: &Change, sighting: &Sighting, fit: Fit, verdict: Verdict) -> Hypothesis {
    let (address, input, fails) = (&change.address, &sighting.input, failing_path(sighting));
    let note = if sighting.is_hidden { Note::PlannedAsKnown } else { Note::Unknown };
    let hypothesis = Hypothesis::new(fit, verdict)
        .caused_by(address, input)
        .because(Ground::Reproduced(sighting.fault))
        .fed_by_unknown(apply, address, input, note);
    match () {
        () if fails == *input => hypothesis,
        () if fails.is_empty() => hypothesis.at(address, &fails, Note::MustBeReplaced),
        () => hypothesis.at(address, &fails, Note::DependsOnIt),
    }
}

/// Where the error will be: on the way to the input, or else in a top-level attribute.
fn failing_path(Sighting { fault, input, .. }: &Sighting) -> Path {
    let on_the_way = (1..=input.len()).map(|len| Path::from(&input[..len])).find(|path| path.is_within(fault.fails));
    on_the_way
        .unwrap_or_else(|| fault.fails.split('.').take(1).filter(|name| !name.is_empty()).map(Step::named).collect())
}
