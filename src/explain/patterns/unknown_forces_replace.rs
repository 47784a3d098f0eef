//! Finds an input that forces a replacement, and is planned as an update while it is unknown.
//!
//! ```text
//! ~ resource "demo_server" "a" {
//! ~   script = "old" -> (known after apply)
//! changed the planned action from Update to DeleteThenCreate
//! ```

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::catalogue::names::REPLACE_SWITCH;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::{self, ConfiguredValue, will_differ};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{knowledge, names, shape};
use crate::explain::facts::{Forecast, Ground, Mechanism, Note, ReplaceSign};
use crate::model::{Action, Change, Kind, Object, Path, Problem, Value};

pub const DETECTOR: Detector = Detector { id: "unknown-forces-replace", explain, foresee: Some(foresee) };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, change, .. } = *inconsistency;
    let is_stated = matches!(inconsistency.error.problem, Problem::ActionChanged { planned: Action::Update, actual } if actual.replaces());
    // A paste often lacks the one error about the action, but only a replacement makes the id unknown.
    let is_implied = inconsistency.is(Kind::BecameUnknown)
        && *inconsistency.path == Path::attribute("id")
        && inconsistency.siblings.len() > 1;
    if !inconsistency.during_apply() || !is_stated && !is_implied {
        return side_effect(inconsistency);
    }
    let forced_later = apply.later_change(address).map_or(&[][..], |later| &later.replace_paths);
    let inputs = &[inconsistency.unknown_inputs(), &change.map(hidden_secrets).unwrap_or_default()].concat();
    let signed = change.and_then(|change| strongest(apply, change, inputs, forced_later));
    let (fit, input, ground) = match (signed, change) {
        (Some((sign, input)), _) => (
            if sign == ReplaceSign::Replan { Fit::Proven } else { Fit::Traced },
            Some(input),
            Some(Ground::Forces(sign, input.clone())),
        ),
        (None, Some(change)) => match likeliest(apply, change, inputs) {
            Some(input) if inputs.len() == 1 => (Fit::Traced, Some(input), Some(Ground::OnlyUnknownInput)),
            Some(input) => (Fit::Shaped, Some(input), Some(Ground::OneOfUnknownInputs(inputs.len()))),
            None if inconsistency.has_untraced_input() => (Fit::Plausible, None, None),
            None => (Fit::Remote, None, None),
        },
        (None, None) => match forced_later.first() {
            Some(input) => (Fit::Traced, Some(input), Some(Ground::Forces(ReplaceSign::Replan, input.clone()))),
            None => (if is_stated { Fit::Shaped } else { Fit::Plausible }, None, usual_suspect(inconsistency)),
        },
    };
    let doubt = (fit < Fit::Proven).then(|| doubt(inconsistency, forced_later, inputs)).flatten();
    let fit = if doubt.is_some() { fit.min(Fit::Plausible) } else { fit };
    let verdict = match input.cloned() {
        Some(input) if fit >= Fit::Traced => Mechanism::ReplacedFor(input),
        example => Mechanism::ReplacedForSomeInput(example),
    };
    let is_doubted = doubt.is_some();
    let mut hypothesis = Hypothesis::new(fit, verdict).because(ground).because(doubt);
    if let Some(input) = input {
        hypothesis = hypothesis
            .caused_by(address, input)
            .fed_by_unknown(apply, address, input, Note::PlannedAsUpdate)
            .at(address, &Path::default(), Note::MustBeReplaced);
    }
    Some(Hypothesis { covers: (!is_doubted).then(Path::default), ..hypothesis })
}

/// One of the many errors that follow from the replacement, on a type that is known to be replaced in this way.
fn side_effect(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, change, .. } = *inconsistency;
    if !inconsistency.may_follow_unseen_replacement() {
        return None;
    }
    let ground = match change {
        Some(change) => strongest(apply, change, inconsistency.unknown_inputs(), &[])
            .map(|(sign, input)| Ground::Forces(sign, input.clone())),
        None => usual_suspect(inconsistency),
    };
    Some(Hypothesis::new(Fit::Typical, Mechanism::SideEffectOfReplacement).because(ground?))
}

/// What suggests that a known input changed, and forced the replacement, instead of an unknown one.
fn doubt(inconsistency: &Inconsistency<'_>, forced_later: &[Path], inputs: &[Path]) -> Option<Ground> {
    if let Some(other) = forced_later.first().filter(|_| inconsistency.change.is_some()) {
        let is_unknown = inputs.iter().any(|input| names::overlap(input, other));
        return (!is_unknown).then(|| Ground::ReplanBlamesKnownInput(other.clone()));
    }
    let changed_input = inconsistency.siblings.iter().find(|error| {
        matches!(&error.problem, Problem::ValueChanged { planned, actual } if shape::is_real(planned) && shape::is_real(actual))
            && match ConfiguredValue::of(inconsistency.apply, inconsistency.address, &error.path) {
                ConfiguredValue::Unseen => !names::is_volatile(names::last(&error.path)) || names::is_from_file(names::last(&error.path)),
                configured => configured.varies(),
            }
    });
    changed_input.map(|error| Ground::KnownInputChanged(error.path.clone()))
}

/// Plan text prints an unknown secret as it does any secret that changes.
fn hidden_secrets(change: &Change) -> Vec<Path> {
    let attributes = change.after().as_object().into_iter().flat_map(Object::iter);
    let secrets = attributes.filter(|(_, value)| matches!(value, Value::Sensitive(_)) && !shape::is_shown(value));
    secrets.map(|(name, _)| Path::attribute(name)).collect()
}

fn usual_suspect(inconsistency: &Inconsistency<'_>) -> Option<Ground> {
    let Inconsistency { apply, address, .. } = *inconsistency;
    let facts =
        [knowledge::forcing_replacement(apply, address, None), knowledge::forcing_replacement_at_times(apply, address)];
    let suspects: Vec<_> = facts.into_iter().flatten().filter(|fact| !fact.is_fixed).map(|fact| fact.path).collect();
    (!suspects.is_empty()).then_some(Ground::UsualSuspects(suspects))
}

/// The unknown input with the strongest sign.
fn strongest<'p>(
    apply: &Apply<'_>,
    change: &Change,
    inputs: &'p [Path],
    forced_later: &[Path],
) -> Option<(ReplaceSign, &'p Path)> {
    let facts = knowledge::forcing_replacement(apply, &change.address, Some(change));
    let at_times = knowledge::forcing_replacement_at_times(apply, &change.address);
    let sign = |input: &Path| {
        let is_in = |paths: &[Path]| paths.iter().any(|path| !path.is_empty() && names::overlap(path, input));
        // Whether a known change forces it can depend on the values, so only a whole attribute of a peer counts.
        let has_peer = || apply.forces_a_replacement(change.address.resource_type(), input) && !has_switch_off(change);
        match () {
            () if is_in(forced_later) => Some(ReplaceSign::Replan),
            () if is_switched_on(change, input) => Some(ReplaceSign::Switch),
            () if facts.iter().any(|effect| effect.is_affected && effect.is_about(input)) => Some(ReplaceSign::Certain),
            () if facts.iter().any(|effect| !effect.is_fixed && effect.is_about(input)) => {
                Some(ReplaceSign::KnownEffect)
            }
            () if has_peer() => Some(ReplaceSign::Peer),
            () if at_times.iter().any(|effect| effect.is_about(input)) => Some(ReplaceSign::Sometimes),
            () => None,
        }
    };
    inputs.iter().rev().filter_map(|input| Some((sign(input)?, input))).max_by_key(|(sign, _)| *sign)
}

/// The attributes named like `x_replace_on_change`, by their `x`, and whether each is set.
fn switches(change: &Change) -> impl Iterator<Item = (&str, bool)> {
    let attributes = change.after().as_object().into_iter().flat_map(Object::iter);
    attributes.filter_map(|(name, value)| Some((REPLACE_SWITCH.stem(name)?, *value == Value::Bool(true))))
}

fn is_switched_on(change: &Change, input: &Path) -> bool {
    switches(change).any(|(subject, is_on)| is_on && names::first(input).starts_with(subject))
}

fn has_switch_off(change: &Change) -> bool {
    switches(change).any(|(_, is_on)| !is_on)
}

/// Of unknown inputs with no sign, one that is no tag and is sure to get a new value.
fn likeliest<'p>(apply: &Apply<'_>, change: &Change, inputs: &'p [Path]) -> Option<&'p Path> {
    inputs.iter().min_by_key(|input| (names::is_tags(names::first(input)), !will_differ(apply, change, input)))
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let predict = |change: &Change| {
        let (address, inputs) = (&change.address, configured_value::unknown_inputs(apply, change));
        let (sign, input) =
            strongest(apply, change, &inputs, &[]).filter(|(sign, _)| *sign > ReplaceSign::Sometimes)?;
        let fit = match sign {
            _ if !will_differ(apply, change, input) => Fit::Plausible,
            ReplaceSign::Switch | ReplaceSign::Certain => Fit::Traced,
            ReplaceSign::KnownEffect => Fit::Shaped,
            _ => Fit::Plausible,
        };
        let hypothesis = Hypothesis::new(fit, Forecast::ReplacedFor(input.clone()))
            .caused_by(address, input)
            .because(Ground::Forces(sign, input.clone()))
            .fed_by_unknown(apply, address, input, Note::PlannedAsUpdate)
            .at(address, &Path::default(), Note::WouldBeReplaced);
        Some(hypothesis.fails(change, &Path::default(), Kind::ActionChanged))
    };
    apply.uncertain_updates().filter_map(predict).collect()
}
