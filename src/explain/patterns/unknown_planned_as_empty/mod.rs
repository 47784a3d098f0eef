//! Finds an unknown input that the provider takes for an empty one.
//!
//! ```text
//! image = demo_image.new.id
//! + image = ""
//! .image: was "", but now "img-1"
//! ```

mod hidden_unknown;

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::catalogue::names::WRITE_ONLY;
use crate::eval::{Origin, Source};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::{self, ConfiguredValue};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{knowledge, names, prefilter, shape};
use crate::explain::facts::{Forecast, Ground, Mechanism, Note};
use crate::model::{Argument, Change, Check, Expression, Kind, Path, Value};

pub const DETECTOR: Detector = Detector { id: "unknown-planned-as-empty", explain, foresee: Some(foresee) };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    if inconsistency.is_builtin() || inconsistency.path.is_empty() {
        return None;
    }
    match inconsistency.error.check {
        Check::FinalPlan => during_apply(inconsistency),
        Check::InvalidPlan if inconsistency.actual.is_unknown() && !inconsistency.planned.is_unknown() => {
            let fit = if shape::is_blank(&inconsistency.planned) { Fit::Proven } else { Fit::Shaped };
            let verdict = Mechanism::ContradictsUnknown;
            Some(Hypothesis::new(fit, verdict).caused_by(inconsistency.address, inconsistency.path))
        }
        _ => None,
    }
}

fn during_apply(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, path, planned, actual, .. } = inconsistency;
    let was_blank = shape::is_blank(planned) || inconsistency.counts().is_some_and(|(planned, _)| planned == 0);
    let is_fed_unknown = inconsistency.configured().unknown_source(apply).is_some() && !shows_unknown(inconsistency);
    let beside = inconsistency
        .unknown_inputs()
        .iter()
        .max_by_key(|input| names::share_word(names::last(input), names::last(path)));
    let (fit, input) = match () {
        () if is_fed_unknown && (was_blank || inconsistency.is(Kind::BecameNull) && planned.has_unknown()) => {
            (Fit::Traced, *path)
        }
        () if is_fed_unknown && inconsistency.is_about_content() => {
            (if inconsistency.configured().is_proven() { Fit::Traced } else { Fit::Shaped }, *path)
        }
        () if planned.is_null() && beside.is_some() && !inconsistency.configured().is_constant() => (
            if inconsistency.is_computed() { Fit::Traced } else { Fit::Typical },
            beside.filter(|_| !inconsistency.configured().is_set()).unwrap_or(path),
        ),
        // The provider did not keep the old value, but worked out a blank one from the unknown input.
        () if was_blank
            && !shape::is_blank(actual)
            && inconsistency.is_computed()
            && inconsistency.prior().is_none_or(|prior| prior.differs(planned))
            && beside.is_some() =>
        {
            (Fit::Traced, beside.unwrap_or(path))
        }
        // The plan shows all that feeds the value, and none of it is unknown.
        () if inconsistency.had_only_known_inputs() && !inconsistency.has_untraced_input() => return None,
        () if inconsistency.configured().is_set() && !inconsistency.has_untraced_input() && apply.plan.is_some() => {
            return None;
        }
        () if was_blank && shape::is_blank(actual) => (Fit::Remote, *path),
        () if was_blank && (inconsistency.grew() || inconsistency.is_computed() && !planned.is_null()) => {
            (Fit::Plausible, *path)
        }
        () if shape::is_zero_time(planned) => (Fit::Shaped, *path),
        // Another resource that fills in an empty attribute gives the same error.
        () if was_blank => (Fit::Typical, *path),
        () if !shape::is_shown(planned) && (inconsistency.is(Kind::SensitiveChanged) || inconsistency.grew()) => {
            (Fit::Remote, *path)
        }
        () => return None,
    };
    let verdict = if input != *path {
        Mechanism::BlankWhileUnknown(input.clone())
    } else if was_blank || !shape::is_shown(planned) {
        Mechanism::BlankForUnknown
    } else {
        Mechanism::ValueForUnknown
    };
    let mut hypothesis = Hypothesis::new(fit, verdict).caused_by(address, input);
    // The year, the day and all else that is worked out from a time of zero are wrong with it.
    hypothesis.covers = shape::is_zero_time(planned).then(Path::default);
    Some(match (fit >= Fit::Typical && inconsistency.change.is_some(), input == *path) {
        (false, _) => hypothesis,
        (true, true) => hypothesis.fed_by_unknown(apply, address, input, Note::PlannedAsValue(planned.clone())),
        (true, false) => hypothesis.fed_by_unknown(apply, address, input, Note::Unknown).at(
            address,
            path,
            Note::PlannedAsBlank(planned.clone()),
        ),
    })
}

/// Whether the unknown that feeds the attribute is accounted for, in another part of the same argument.
fn shows_unknown(inconsistency: &Inconsistency<'_>) -> bool {
    let (ConfiguredValue::Set { arguments, .. }, Some(change)) = (inconsistency.configured(), inconsistency.change)
    else {
        return false;
    };
    let holds_unknown = |path: &[_]| change.after().at(path).is_some_and(Value::has_unknown);
    let is_elsewhere =
        |argument: &&Argument| argument.path.len() < inconsistency.path.len() && holds_unknown(&argument.path);
    holds_unknown(inconsistency.path) || arguments.iter().any(is_elsewhere) && !shape::is_blank(&inconsistency.planned)
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let Some(tracer) = apply.tracer else { return Vec::new() };
    let predict = |change: &Change| {
        let block = tracer.block(&change.address)?;
        if block.content.is_some() {
            return hidden_unknown::predict(apply, change);
        }
        let arguments = prefilter::may_set(block, change, prefilter::holds_blank).then(|| block.arguments.iter());
        arguments?.find_map(|argument| predict_from_references(apply, change, argument))
    };
    apply.replanned().filter_map(|change| predict(change).or_else(|| predict_zero_time(apply, change))).collect()
}

/// No service means the year 1, so a provider that plans it has worked it out from a value that it does not have.
fn predict_zero_time(apply: &Apply<'_>, change: &Change) -> Option<Prediction> {
    if !prefilter::may_have_unknown(change) || !prefilter::may_mention(change, shape::ZERO_TIME) {
        return None;
    }
    let is_new = |name: &str| !change.before().get(name).is_some_and(shape::is_zero_time);
    let (name, _) =
        change.after().as_object()?.iter().find(|(name, value)| shape::is_zero_time(value) && is_new(name))?;
    let (address, path, inputs) =
        (&change.address, Path::attribute(name), configured_value::unknown_inputs(apply, change));
    let input = inputs.first().filter(|_| !ConfiguredValue::of(apply, address, &path).is_constant())?;
    let verdict = Forecast::ZeroTimeWhileUnknown(input.clone());
    let hypothesis = Hypothesis::new(Fit::Traced, verdict)
        .caused_by(address, input)
        .fed_by_unknown(apply, address, input, Note::Unknown)
        .at(address, &path, Note::PlannedAsZeroTime);
    Some(hypothesis.fails(change, &path, Kind::ValueChanged))
}

/// Plan JSON shows what an argument refers to, but not the conditions that may make it empty.
fn predict_from_references(apply: &Apply<'_>, change: &Change, argument: &Argument) -> Option<Prediction> {
    let (address, path) = (&change.address, &argument.path);
    // A write-only attribute is always planned as null.
    let is_candidate = !matches!(argument.expression, Expression::Constant(_))
        && !WRITE_ONLY.matches(names::last(path))
        && !configured_value::is_ignored(apply, change, path);
    if !is_candidate || !prefilter::may_be_planned(change, path, prefilter::holds_blank) {
        return None;
    }
    let sources = apply.tracer?.sources(address, &argument.expression);
    let is_named = |source: &&Source| matches!(&source.origin, Origin::Resource(_, attribute) if !attribute.is_empty());
    let unknown = sources.iter().filter(is_named).filter(|source| configured_value::is_unknown(apply, source)).count();
    let planned =
        (unknown > 0).then(|| change.after().at(path)).flatten().filter(|planned| shape::is_blank(planned))?;
    // With anything else in the expression, a condition may be what makes it empty.
    let has_local = sources.iter().any(|source| matches!(source.origin, Origin::Undefined(_)));
    let is_doubtful = unknown < sources.len() && (planned.as_str().is_none() || has_local);
    if is_doubtful && !knowledge::is_reported(apply, address, path, DETECTOR.id) || is_unknown_in_set(change, path) {
        return None;
    }
    let verdict = Forecast::ValueForUnknown(change.after().extract(path)?);
    let hypothesis = Hypothesis::new(Fit::Shaped, verdict)
        .caused_by(address, path)
        .because((unknown < sources.len()).then_some(Ground::ConditionMayExplain))
        .fed_by_unknown(apply, address, path, Note::PlannedAsEmpty);
    Some(hypothesis.fails(change, path, if planned.is_null() { Kind::WasNull } else { Kind::ValueChanged }))
}

/// Whether another block has the unknown value, as it may where a set puts the blocks in an order of its own.
fn is_unknown_in_set(change: &Change, path: &Path) -> bool {
    let mut found = false;
    change.after().for_each_leaf(&mut |other, value| found |= value.is_unknown() && names::overlap(other, path));
    found
}
