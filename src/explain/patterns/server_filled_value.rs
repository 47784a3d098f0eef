//! Finds a value that the service adds, and that the plan left out.
//!
//! ```text
//! + resource "demo_item" "a" {}
//! Error: Provider produced inconsistent result after apply
//! .tier: was null, but now "basic"
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::shape;
use crate::explain::facts::{Ground, Mechanism};
use crate::model::{Kind, Problem, Side};

pub const DETECTOR: Detector = Detector { id: "server-filled-value", explain, foresee: None };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    if !inconsistency.after_apply() {
        return None;
    }
    let Inconsistency { planned, actual, .. } = inconsistency;
    let is_extra_element = matches!(inconsistency.error.problem, Problem::SetUncorrelated { side: Side::Actual, .. });
    let was_blank = shape::is_blank(planned) && !shape::is_blank(actual);
    let is_new = inconsistency.change.is_some_and(|change| change.action.creates());
    let fit = match () {
        () if planned.is_null() && was_blank && inconsistency.configured().is_unset() && is_new => Fit::Traced,
        () if was_blank || inconsistency.grew() || is_extra_element => Fit::Shaped,
        () if inconsistency.is(Kind::WasNull) && !actual.is_empty() => Fit::Plausible,
        () if inconsistency.is(Kind::SensitiveChanged) || inconsistency.is(Kind::TypeChanged) => Fit::Remote,
        () => return None,
    };
    let verdict =
        if inconsistency.grew() || is_extra_element { Mechanism::ServiceAdded } else { Mechanism::ServiceFilled };
    let is_unset = inconsistency.configured().is_unset().then_some(Ground::NotConfigured);
    Some(Hypothesis::new(fit, verdict).caused_by(inconsistency.address, inconsistency.path).because(is_unset))
}
