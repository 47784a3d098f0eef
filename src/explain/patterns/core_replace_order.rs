//! Finds an engine that loses an inherited `create_before_destroy` between plan and apply.
//!
//! ```text
//! +/- resource "null_resource" "pool"
//!     resource "null_resource" "queue"   # depends on the pool, and has no change
//! changed the planned action from CreateThenDelete to DeleteThenCreate
//! ```

use semver::Version;

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::facts::{Forecast, Ground, Mechanism, Note};
use crate::model::{Action, Address, Change, Engine, Kind, Path, Problem};

pub const DETECTOR: Detector = Detector { id: "core-replace-order", explain, foresee: Some(foresee) };

fn has_the_bug(apply: &Apply<'_>) -> Option<bool> {
    apply.engine_is_before(&Version::new(0, 13, 3))
}

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Problem::ActionChanged { planned, actual } = inconsistency.error.problem else { return None };
    let verdict = match (planned, actual) {
        (Action::CreateThenDelete, Action::DeleteThenCreate) => Mechanism::NoLongerCreatesFirst,
        (Action::DeleteThenCreate, Action::CreateThenDelete) => Mechanism::NoLongerDestroysFirst,
        _ => return None,
    };
    let (apply, address) = (inconsistency.apply, inconsistency.address);
    let fit =
        if has_the_bug(apply) == Some(true) || inconsistency.error.blames_engine { Fit::Proven } else { Fit::Shaped };
    let mut hypothesis =
        Hypothesis::new(fit, verdict).caused_by(address, inconsistency.path).because(Ground::OrderIsInherited).because(
            (has_the_bug(apply) == Some(false) && apply.engine == Engine::Terraform).then_some(Ground::OrderBugIsFixed),
        );
    if let Some(dependent) = inconsistency.change.and_then(|change| idle_dependent(apply, change)) {
        hypothesis = with_chain(hypothesis, &dependent, address);
    }
    Some(Hypothesis { covers: Some(Path::default()), ..hypothesis })
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    if has_the_bug(apply) != Some(true) {
        return Vec::new();
    }
    let predict = |change: &Change| {
        let (address, dependent) = (&change.address, idle_dependent(apply, change)?);
        let verdict = Forecast::OrderReversed;
        let hypothesis = Hypothesis::new(Fit::Plausible, verdict)
            .caused_by(address, &Path::default())
            .because(Ground::InheritanceIsUnseen);
        Some(with_chain(hypothesis, &dependent, address).fails(change, &Path::default(), Kind::ActionChanged))
    };
    apply.replanned().filter_map(predict).collect()
}

/// A dependent that could have passed the setting on, and that apply leaves out for having no change.
fn idle_dependent(apply: &Apply<'_>, change: &Change) -> Option<Address> {
    if change.action != Action::CreateThenDelete || !apply.may_go_on() {
        return None;
    }
    // A setting that the block declares is never lost.
    if apply
        .tracer?
        .block(&change.address)
        .and_then(|block| block.lifecycle.as_ref())
        .is_some_and(|it| it.create_before_destroy)
    {
        return None;
    }
    let dependents = apply.tracer?.dependents(&change.address);
    let does = |address: &Address, action| apply.change(address).is_some_and(|change| change.action == action);
    let is_kept = dependents.iter().any(|dependent| does(&dependent.address, Action::CreateThenDelete));
    dependents.into_iter().map(|dependent| dependent.address).find(|address| !is_kept && does(address, Action::NoOp))
}

fn with_chain(hypothesis: Hypothesis, dependent: &Address, replaced: &Address) -> Hypothesis {
    hypothesis
        .at(dependent, &Path::default(), Note::LeftOutOfApply)
        .at(replaced, &Path::default(), Note::LosesOrder)
        .inferred(true)
}
