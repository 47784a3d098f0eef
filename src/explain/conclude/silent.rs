//! The resources that use a culprit's stale value and raise no error, because they have no change of their own.

use super::draft::Drafts;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::stale_values::{StaleValue, Staleness};
use crate::explain::clues::uses::{self, StaleSource};
use crate::explain::facts::Detail;
use crate::explain::{Cause, Symptom};
use crate::hash::HashMap;
use crate::model::Kind;

/// Adds each such resource to the draft that blames its source.
pub fn add_users(apply: &Apply<'_>, drafts: &mut Drafts) {
    let mut sources: Vec<StaleSource<'_>> = Vec::new();
    let mut positions = HashMap::default();
    for Cause { address, attribute } in drafts.stale_causes() {
        let Some(change) = apply.change(address) else { continue };
        let Some(value) = change.after().extract(attribute).filter(|_| !attribute.is_empty()) else { continue };
        let at = *positions.entry(&change.address).or_insert_with(|| {
            sources.push(StaleSource { change, values: Vec::new() });
            sources.len() - 1
        });
        if sources[at].values.iter().all(|stale| stale.path != *attribute) {
            sources[at].values.push(StaleValue { path: attribute.clone(), value, why: Staleness::Blamed });
        }
    }
    for found in uses::find(apply, &sources).iter().filter(|found| found.is_silent()) {
        let symptom = Symptom {
            diagnostic: None,
            detail: Some(Detail::KeepsOldValue.words()),
            ..Symptom::expected(found.user, &found.path, Kind::ValueChanged)
        };
        drafts.add_silent_user(&found.source.address, symptom);
    }
}
