//! Finds an engine that rejects a valid plan, or contradicts its own.
//!
//! ```text
//! Error: Provider produced invalid plan
//! planned value cty.UnknownVal(cty.String) does not match
//! config value cty.UnknownVal(cty.String).RefineNotNull()
//! ```

use semver::Version;

use super::{Detector, Fit, Hypothesis};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::facts::{Ground, Mechanism};
use crate::model::{Action, Check, Problem};

pub const DETECTOR: Detector = Detector { id: "core-bug", explain, foresee: None };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let hypothesis = match &inconsistency.error.problem {
        Problem::PlanInvalid { why, .. } if inconsistency.error.check == Check::InvalidPlan => {
            rejected(inconsistency, why)?
        }
        Problem::ActionChanged { planned, actual } => changed_action(inconsistency, *planned, *actual)?,
        _ => return None,
    };
    Some(hypothesis.caused_by(inconsistency.address, inconsistency.path))
}

fn rejected(inconsistency: &Inconsistency<'_>, why: &str) -> Option<Hypothesis> {
    let apply = inconsistency.apply;
    let (usual_fit, fixed_in, reason) = if inconsistency.planned.is_unknown() && inconsistency.actual.is_unknown() {
        (Fit::Shaped, Version::new(1, 7, 0), Ground::OnlyRefinementsDiffer)
    } else if why.contains("config wants absen") {
        (Fit::Plausible, Version::new(1, 4, 2), Ground::OldMessageAboutBlocks)
    } else if why.contains("non-computed attribute") || why.contains("must be empty to indicate no blocks") {
        (Fit::Plausible, Version::new(1, 2, 0), Ground::OldMessageAboutProviders)
    } else {
        return None;
    };
    let (fit, version_note) = match (apply.engine_is_before(&fixed_in), apply.versions.engine()) {
        (Some(true), Some(version)) => (Fit::Shaped, Some(Ground::OldEnough(apply.engine, version.clone()))),
        (Some(false), _) if usual_fit == Fit::Plausible => (Fit::Remote, None),
        (None, _) if usual_fit == Fit::Plausible => (usual_fit, Some(Ground::NowMeansProvider)),
        _ => (usual_fit, None),
    };
    Some(Hypothesis::new(fit, Mechanism::EngineRejectedPlan).because(reason).because(version_note))
}

fn changed_action(inconsistency: &Inconsistency<'_>, planned: Action, actual: Action) -> Option<Hypothesis> {
    let (fit, reason) = match (planned, actual) {
        _ if planned.replaces() && actual.replaces() => return None,
        _ if inconsistency.error.blames_engine => (Fit::Shaped, Ground::ErrorBlamesEngine),
        (Action::NoOp, _) => (Fit::Plausible, Ground::IdleIsNotPlannedAgain),
        (_, Action::Create) | (Action::Create, _) => (Fit::Plausible, Ground::StateDecidesExistence),
        _ if planned.replaces() => (Fit::Remote, Ground::ReplacementIsBinding),
        _ => return None,
    };
    Some(Hypothesis::new(fit, Mechanism::EngineChangedAction { planned, actual }).because(reason))
}
