//! A default for an attribute that old state lacks is planned only while something else seems to change.

use super::{Fit, Hypothesis, Pattern, Prediction};
use crate::explain::clues::feed::{self, Feed};
use crate::explain::clues::scene::Scene;
use crate::explain::clues::shape;
use crate::explain::clues::trouble::Trouble;
use crate::explain::graph::Origin;
use crate::explain::phrase;
use crate::lists::CollectVec;
use crate::model::{Action, Change, Kind, Path, Value};

pub const PATTERN: Pattern = Pattern {
    id: "new-attribute-default",
    explain,
    foresee: Some(foresee),
    decided_by: "The plan would add this attribute to an existing resource, although the configuration does not set it.",
};

fn is_scalar(value: &Value) -> bool {
    matches!(value.unmarked(), Value::Bool(_) | Value::Number(_) | Value::String(_))
}

fn explain(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    let Trouble { scene, address, path, planned, .. } = trouble;
    if !trouble.during_apply() || !trouble.actual.is_null() || !is_scalar(planned) || trouble.is_builtin() {
        return None;
    }
    let is_flag = matches!(planned.unmarked(), Value::Bool(_));
    let prior = trouble.prior().filter(|prior| shape::is_shown(prior));
    let fit = match trouble.change.map(|change| change.action) {
        Some(action) if action != Action::Update || prior.is_some_and(|prior| !prior.is_null()) => return None,
        Some(_) if trouble.feed().is_set() && trouble.unknown_inputs().is_empty() => Fit::Plausible,
        Some(_) if prior.is_some() => Fit::Traced,
        _ if is_flag => Fit::Shaped,
        _ => Fit::Plausible,
    };
    let verdict = phrase!("The provider planned its default of ")
        + trouble.planned_or("a value")
        + phrase!(
            " for {}, which the state of {} does not have yet, and dropped it again during apply.",
            *path,
            *address
        );
    let hypothesis = Hypothesis::new(fit, verdict).caused_by(address, path).because(phrase!(
        "State lacks such an attribute after a provider upgrade or an import, and the default is planned only beside another change."
    ));
    Some(match trouble.unknown_inputs().first() {
        Some(input) => hypothesis
            .because(phrase!(
                "That change was {}, which was unknown, and must have turned out the same as before.",
                input
            ))
            .fed_by_unknown(scene, address, input, phrase!("turned out unchanged"))
            .at(address, path, phrase!("went back to null"))
            .confirmed_by_replan(trouble),
        None => hypothesis,
    })
}

fn foresee(scene: &Scene<'_>) -> Vec<Prediction> {
    scene.uncertain_updates().filter_map(|change| predict(scene, change)).collect_vec()
}

fn predict(scene: &Scene<'_>, change: &Change) -> Option<Prediction> {
    let (address, mut defaults) = (&change.address, Vec::new());
    for (name, before, after) in change.before().as_object()?.zip(change.after().as_object()?) {
        let (before, after) = (before.unwrap_or(&Value::Null), after.unwrap_or(&Value::Null));
        let path = || Path::attribute(name);
        let is_default = || match feed::is_configured(scene, address, &path()) {
            Some(is_configured) => !is_configured,
            None => *after == Value::Bool(false),
        };
        if before.is_null() && is_scalar(after) && is_default() {
            defaults.push(path());
        } else if feed::really_differ(Some(before), Some(after)) {
            // A real change keeps the default in the plan.
            return None;
        }
    }
    let (default, inputs) = (defaults.first()?, feed::unknown_inputs(scene, change));
    let feeds = inputs.iter().map(|input| Feed::of(scene, address, input)).collect_vec();
    let actions = || {
        feeds.iter().map(|feed| match &feed.unknown_source(scene)?.origin {
            Origin::Resource(source, _) => scene.change(source).map(|source| source.action),
            _ => None,
        })
    };
    // A data source that is only read again mostly gives what it gave before.
    let fit = if actions().all(|action| action == Some(Action::Read)) { Fit::Shaped } else { Fit::Plausible };
    let input = inputs.first()?;
    let verdict = phrase!(
        "The provider adds a default for {} to {}, and will drop it again during apply if {} turns out unchanged.",
        default,
        address,
        input
    );
    let hypothesis = Hypothesis::new(fit, verdict)
        .caused_by(address, default)
        .because(phrase!(
            "State has no value for it, the configuration does not set it, and no other known value changes."
        ))
        .fed_by_unknown(scene, address, input, phrase!("may turn out unchanged"))
        .at(address, default, phrase!("would go back to null"));
    Some(hypothesis.fails(change, default, Kind::BecameNull))
}
