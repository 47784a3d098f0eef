//! Finds an attribute that old state lacks, whose default is planned only while something else seems to change.
//!
//! ```text
//! ~ role         = "a" -> (known after apply)
//! + skip_destroy = false
//! .skip_destroy: was cty.False, but now null
//! ```

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::eval::Origin;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::{self, ConfiguredValue};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::shape;
use crate::explain::facts::{Forecast, Ground, Mechanism, Note};
use crate::model::{Action, Change, Kind, Path, Value};

pub const DETECTOR: Detector = Detector { id: "new-attribute-default", explain, foresee: Some(foresee) };

fn is_scalar(value: &Value) -> bool {
    matches!(value.unmarked(), Value::Bool(_) | Value::Number(_) | Value::String(_))
}

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, path, planned, .. } = inconsistency;
    if inconsistency.after_apply() {
        return first_read(inconsistency);
    }
    if !inconsistency.during_apply()
        || !inconsistency.actual.is_null()
        || !is_scalar(planned)
        || inconsistency.is_builtin()
    {
        return None;
    }
    let is_flag = matches!(planned.unmarked(), Value::Bool(_));
    let prior = inconsistency.prior().filter(|prior| shape::is_shown(prior));
    let fit = match inconsistency.change.map(|change| change.action) {
        Some(action) if action != Action::Update || prior.is_some_and(|prior| !prior.is_null()) => return None,
        Some(_) if inconsistency.configured().is_set() && inconsistency.unknown_inputs().is_empty() => Fit::Plausible,
        Some(_) if prior.is_some() => Fit::Traced,
        _ if is_flag => Fit::Shaped,
        _ => Fit::Plausible,
    };
    let verdict = Mechanism::DefaultDropped;
    let hypothesis = Hypothesis::new(fit, verdict).caused_by(address, path).because(Ground::DefaultNeedsAnotherChange);
    Some(match inconsistency.unknown_inputs().first() {
        Some(input) => hypothesis
            .because(Ground::TurnedOutUnchanged(input.clone()))
            .fed_by_unknown(apply, address, input, Note::TurnedOutUnchanged)
            .at(address, path, Note::WentBackToNull)
            .confirmed_by_replan(inconsistency),
        None => hypothesis,
    })
}

/// An update keeps the null that old state has for a new attribute, and the provider then reads its value.
fn first_read(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { address, path, planned, actual, change, .. } = inconsistency;
    let may_be_old =
        change.is_none_or(|change| change.action == Action::Update && inconsistency.prior().is_none_or(Value::is_null));
    if !planned.is_null() || !is_scalar(actual) || !may_be_old || inconsistency.configured().is_set() {
        return None;
    }
    let verdict = Mechanism::FirstRead;
    let fit = if change.is_some() { Fit::Shaped } else { Fit::Plausible };
    Some(Hypothesis::new(fit, verdict).caused_by(address, path).because(Ground::StateLacksNewAttributes))
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    apply.uncertain_updates().filter_map(|change| predict(apply, change)).collect()
}

fn predict(apply: &Apply<'_>, change: &Change) -> Option<Prediction> {
    let (address, mut defaults) = (&change.address, Vec::new());
    for (name, before, after) in change.before().as_object()?.zip(change.after().as_object()?) {
        let (before, after) = (before.unwrap_or(&Value::Null), after.unwrap_or(&Value::Null));
        let path = || Path::attribute(name);
        let is_default = || match configured_value::is_configured(apply, address, &path()) {
            Some(is_configured) => !is_configured,
            None => *after == Value::Bool(false),
        };
        if before.is_null() && is_scalar(after) && is_default() {
            defaults.push(path());
        } else if configured_value::really_differ(Some(before), Some(after)) {
            // A real change keeps the default in the plan.
            return None;
        }
    }
    let (default, inputs) = (defaults.first()?, configured_value::unknown_inputs(apply, change));
    let configured_inputs: Vec<_> = inputs.iter().map(|input| ConfiguredValue::of(apply, address, input)).collect();
    let actions = || {
        configured_inputs.iter().map(|configured| match &configured.unknown_source(apply)?.origin {
            Origin::Resource(source, _) => apply.change(source).map(|source| source.action),
            _ => None,
        })
    };
    // A data source that is only read again mostly gives what it gave before.
    let fit = if actions().all(|action| action == Some(Action::Read)) { Fit::Shaped } else { Fit::Plausible };
    let input = inputs.first()?;
    let verdict = Forecast::DefaultDroppedIfSame(input.clone());
    let hypothesis = Hypothesis::new(fit, verdict)
        .caused_by(address, default)
        .because(Ground::OnlyDefaultChanges)
        .fed_by_unknown(apply, address, input, Note::MayStayUnchanged)
        .at(address, default, Note::WouldGoBackToNull);
    Some(hypothesis.fails(change, default, Kind::BecameNull))
}
