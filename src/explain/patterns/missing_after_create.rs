//! Finds an object that the provider makes and then cannot read back.
//!
//! ```text
//! demo_item.a: Creating...
//! Error: Provider produced inconsistent result after apply
//! Root object was present, but now absent.
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::facts::{Ground, Mechanism};
use crate::model::{Action, Kind, Operation, Stage};

pub const DETECTOR: Detector = Detector { id: "missing-after-create", explain, foresee: None };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    if !inconsistency.is(Kind::ObjectVanished) || !inconsistency.path.is_empty() || inconsistency.during_apply() {
        return None;
    }
    let (address, action) = (inconsistency.address, inconsistency.change.map(|change| change.action));
    let began = |operation| {
        inconsistency.apply.history.record(address).is_some_and(|record| record.has(operation, Stage::Started))
    };
    let hypothesis = if action.is_some_and(Action::creates) || began(Operation::Create) {
        Hypothesis::new(Fit::Proven, Mechanism::LostAfterCreate)
    } else {
        let is_update = action == Some(Action::Update) || began(Operation::Modify);
        Hypothesis::new(Fit::Shaped, Mechanism::LostAfterWrite).because(is_update.then_some(Ground::UpdateMayChangeKey))
    };
    Some(hypothesis.caused_by(address, inconsistency.path).because(Ground::SlowOrFailedWrite))
}
