//! Foresees the use of a value that an update will change without saying so.

use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value;
use crate::explain::clues::stale_values::{self, StaleValue};
use crate::explain::clues::uses::{self, StaleSource, Use};
use crate::explain::facts::{Forecast, Ground, Note};
use crate::explain::patterns::{Fit, Hypothesis, Prediction};
use crate::model::Kind;
use crate::model::instances::block_of;

pub fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let Some(tracer) = apply.tracer else { return Vec::new() };
    let mut sources = Vec::new();
    for change in apply.updates() {
        let block = block_of(&change.address);
        let may_be_used_unseen = !tracer.has_configuration() || tracer.recorded_users(&block).next().is_some();
        let may_be_used =
            |name: &str| may_be_used_unseen || tracer.is_used(&block, name) || tracer.is_relevant(&block, name);
        let values = stale_values::of(apply, change, may_be_used);
        if !values.is_empty() {
            sources.push(StaleSource { change, values });
        }
    }
    uses::find(apply, &sources).iter().map(|found| predict(apply, found)).collect()
}

fn predict(apply: &Apply<'_>, found: &Use<'_>) -> Prediction {
    let (source, StaleValue { path, why, .. }, user) = (&found.source.address, found.stale, &found.user.address);
    let fit = match (found.inferred, found.stale.is_certain()) {
        (true, _) => Fit::Plausible,
        (false, true) => Fit::Traced,
        (false, false) => Fit::Shaped,
    };
    let verdict = Forecast::StaleUse { source: source.clone(), stale: path.clone(), is_silent: found.is_silent() };
    let is_idle = found.is_silent().then(|| Ground::NotPlannedAgain(user.clone()));
    let may_be_ignored =
        (fit == Fit::Traced && !found.user.action.creates() && !configured_value::has_sources(apply, user))
            .then(|| Ground::MayBeIgnored(found.path.clone()));
    let mut hypothesis = Hypothesis::new(fit, verdict)
        .caused_by(source, path)
        .because(Ground::Stale(path.clone(), why.clone()))
        .because(is_idle)
        .because(may_be_ignored)
        .at(source, path, Note::PlannedAsUnchanged)
        .through(&found.via)
        .at(user, &found.path, if found.is_silent() { Note::WouldKeepOldValue } else { Note::PlannedWithOldValue });
    hypothesis.chain[1].inferred = found.inferred;
    let mut prediction = hypothesis.fails(found.user, &found.path, Kind::ValueChanged);
    if found.is_silent() {
        prediction.symptom.diagnostic = None;
    }
    prediction
}
