//! The engine loses an inherited `create_before_destroy` between plan and apply.

use super::{Fit, Hypothesis, Pattern, Prediction};
use crate::explain::clues::scene::Scene;
use crate::explain::clues::trouble::Trouble;
use crate::explain::phrase;
use crate::lists::CollectVec;
use crate::model::{Action, Address, Change, Kind, Path, Problem};

pub const PATTERN: Pattern = Pattern {
    id: "core-replace-order",
    explain,
    foresee: Some(foresee),
    decided_by: "The error would say that CreateThenDelete became DeleteThenCreate.",
};

fn has_the_bug(scene: &Scene<'_>) -> Option<bool> {
    scene.engine_is_before(0, 13, 3)
}

fn explain(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    let Problem::ActionChanged { planned, actual } = trouble.error.problem else { return None };
    let order = match (planned, actual) {
        (Action::CreateThenDelete, Action::DeleteThenCreate) => "create the new {} before destroying the old one",
        (Action::DeleteThenCreate, Action::CreateThenDelete) => "destroy the old {} before creating the new one",
        _ => return None,
    };
    let (scene, address) = (trouble.scene, trouble.address);
    let verdict = phrase!("{} planned to ", scene.engine)
        + phrase!(order, address)
        + phrase!(" and reversed that order during apply, which no provider can cause.");
    let fit = if has_the_bug(scene) == Some(true) || trouble.error.blames_engine { Fit::Proven } else { Fit::Shaped };
    let mut hypothesis = Hypothesis::new(fit, verdict)
        .caused_by(address, trouble.path)
        .because(phrase!(
            "The order comes from `create_before_destroy`, which a resource inherits from those that depend on it."
        ))
        .because(
            (has_the_bug(scene) == Some(false))
                .then(|| phrase!("The best-known way to lose it was fixed in 0.13.3, so this is another.")),
        );
    if let Some(dependent) = trouble.change.and_then(|change| idle_dependent(scene, change)) {
        hypothesis = with_chain(hypothesis, &dependent, address);
    }
    Some(Hypothesis { covers: Some(Path::default()), ..hypothesis })
}

fn foresee(scene: &Scene<'_>) -> Vec<Prediction> {
    if has_the_bug(scene) != Some(true) {
        return Vec::new();
    }
    let predict = |change: &Change| {
        let (address, dependent) = (&change.address, idle_dependent(scene, change)?);
        let verdict = phrase!(
            "This release of {} may reverse the order in which {} is replaced, and stop.",
            scene.engine,
            address
        );
        let hypothesis = Hypothesis::new(Fit::Plausible, verdict).caused_by(address, &Path::default()).because(
            phrase!("It happens if `create_before_destroy` is inherited and not declared, which a plan does not show."),
        );
        Some(with_chain(hypothesis, &dependent, address).fails(change, &Path::default(), Kind::ActionChanged))
    };
    scene.replanned().filter_map(predict).collect_vec()
}

/// A dependent that could have passed the setting on, and that apply leaves out for having no change.
fn idle_dependent(scene: &Scene<'_>, change: &Change) -> Option<Address> {
    if change.action != Action::CreateThenDelete || !scene.may_search() {
        return None;
    }
    let dependents = scene.tracer?.dependents(&change.address);
    let does = |address: &Address, action| scene.change(address).is_some_and(|change| change.action == action);
    let is_kept = dependents.iter().any(|dependent| does(&dependent.address, Action::CreateThenDelete));
    dependents.into_iter().map(|dependent| dependent.address).find(|address| !is_kept && does(address, Action::NoOp))
}

fn with_chain(hypothesis: Hypothesis, dependent: &Address, replaced: &Address) -> Hypothesis {
    hypothesis
        .at(dependent, &Path::default(), phrase!("has no change, so apply leaves it out"))
        .at(replaced, &Path::default(), phrase!("loses the `create_before_destroy` that it inherited"))
        .inferred(true)
}
