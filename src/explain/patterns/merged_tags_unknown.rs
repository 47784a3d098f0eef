//! Finds merged tags that are planned as final while a tag is still unknown.
//!
//! ```text
//! + tags     = (known after apply)
//! + tags_all = { Team = "platform" }
//! .tags_all: new element "Created" has appeared
//! ```

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::ConfiguredValue;
use crate::explain::clues::default_tags::{self, DefaultTags, DefaultsState};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{names, prefilter, shape};
use crate::explain::facts::{Forecast, Ground, Mechanism, Note, UnknownTags};
use crate::model::{Address, Change, Expression, Kind, Object, Path, Value};

pub const DETECTOR: Detector = Detector { id: "merged-tags-unknown", explain, foresee: Some(foresee) };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, change, .. } = *inconsistency;
    let (merged, own) = (Path::attribute(names::first(inconsistency.path)), inconsistency.own_tags()?);
    let verdict = |unknown| Mechanism::MergedWithout(merged.clone(), unknown);
    let are_unknown = match change {
        Some(change) => is_unknown(change, &own),
        None => ConfiguredValue::of(apply, address, &own).unknown_source(apply).is_some(),
    };
    // Without the plan, known defaults leave the resource's own tags in question.
    let defaults = DefaultTags::of(apply, address).filter(|it| change.is_some() || it.state == DefaultsState::Unknown);
    let hypothesis = if are_unknown {
        Hypothesis::new(Fit::Traced, verdict(UnknownTags::Own(own.clone())))
            .caused_by(address, &own)
            .fed_by_unknown(apply, address, &own, Note::Unknown)
            .at(address, &merged, Note::PlannedWithoutTags)
    } else if let Some(defaults) = defaults {
        let fit = match defaults.state {
            DefaultsState::Unknown => Fit::Traced,
            DefaultsState::Opaque => fit_by_shape(inconsistency),
            // No tag is unknown, either in the resource or in the provider.
            DefaultsState::Fixed | DefaultsState::FromFile => return None,
        };
        let unknown = UnknownTags::Defaults(defaults.path());
        blame_defaults(Hypothesis::new(fit, verdict(unknown)), &defaults, address, &merged)
    } else if change.is_some() {
        Hypothesis::new(fit_by_shape(inconsistency), verdict(UnknownTags::SomeDefault))
            .because(Ground::OwnTagsAreKnown(own.clone()))
    } else {
        Hypothesis::new(fit_by_shape(inconsistency), verdict(UnknownTags::OwnOrDefault))
            .caused_by(address, &own)
            .because(Ground::MergesOwnAndDefaults(own.clone()))
    };
    Some(Hypothesis { covers: Some(merged), ..hypothesis.confirmed_by_replan(inconsistency) })
}

/// An unknown tag is missing from the plan, or keeps its old value there. Only a time says why it was unknown.
fn fit_by_shape(inconsistency: &Inconsistency<'_>) -> Fit {
    if inconsistency.is(Kind::ValueChanged) && inconsistency.actual.as_str().is_some_and(shape::is_timestamp) {
        Fit::Shaped
    } else if inconsistency.is(Kind::BecameUnknown) || inconsistency.is(Kind::ValueChanged) {
        Fit::Plausible
    } else {
        Fit::Typical
    }
}

fn is_unknown(change: &Change, own: &Path) -> bool {
    change.after().at(own).is_some_and(Value::has_unknown)
}

fn blame_defaults(hypothesis: Hypothesis, defaults: &DefaultTags<'_>, address: &Address, merged: &Path) -> Hypothesis {
    let are_unknown = defaults.state == DefaultsState::Unknown;
    let note = if are_unknown { Note::UnknownUntilApply } else { Note::MayBeImpure };
    hypothesis
        .caused_by(&defaults.provider, &defaults.path())
        .at(&defaults.provider, &defaults.path(), note)
        .at(address, merged, Note::PlannedWithoutTags)
        .inferred(!are_unknown)
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let providers = apply.plan.iter().flat_map(|plan| plan.configuration.providers.iter());
    let defaults_vary = providers.flat_map(|provider| provider.arguments.iter()).any(|argument| {
        default_tags::is_default_tags(argument) && !matches!(argument.expression, Expression::Constant(_))
    });
    let predict = |change: &Change| {
        let defaults = defaults_vary.then(|| DefaultTags::of(apply, &change.address)).flatten();
        let defaults =
            defaults.filter(|defaults| matches!(defaults.state, DefaultsState::Opaque | DefaultsState::Unknown));
        if defaults.is_none() && !prefilter::may_have_unknown_in(change, names::is_tags) {
            return None;
        }
        change.after().as_object()?.iter().find_map(|(name, tags)| {
            let own = names::merged_from(name).filter(|_| shape::is_shown(tags) && !tags.has_unknown())?;
            predict(apply, change, &Path::attribute(own), &Path::attribute(name), defaults.as_ref())
        })
    };
    apply.replanned().filter_map(predict).collect()
}

fn predict(
    apply: &Apply<'_>,
    change: &Change,
    own: &Path,
    merged: &Path,
    defaults: Option<&DefaultTags<'_>>,
) -> Option<Prediction> {
    let address = &change.address;
    let hypothesis = if is_unknown(change, own) {
        // On an update, the unknown tags may turn out to be the old ones.
        let fit = if change.action.creates() { Fit::Traced } else { Fit::Shaped };
        Hypothesis::new(fit, Forecast::MergedWithoutOwn(own.clone()))
            .caused_by(address, own)
            .fed_by_unknown(apply, address, own, Note::Unknown)
            .at(address, merged, Note::PlannedWithoutTags)
    } else {
        let count = |path: &Path| change.after().at(path).and_then(Value::as_object).map_or(0, Object::len);
        let defaults = defaults.filter(|_| count(merged) <= count(own))?;
        let fit = if defaults.state == DefaultsState::Unknown { Fit::Traced } else { Fit::Shaped };
        blame_defaults(
            Hypothesis::new(fit, Forecast::MergedWithoutDefaults(defaults.path())),
            defaults,
            address,
            merged,
        )
    };
    Some(hypothesis.fails(change, merged, Kind::ElementAppeared))
}
