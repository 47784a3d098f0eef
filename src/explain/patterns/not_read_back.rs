//! Finds a value that was sent, and is missing from what the provider reads back.
//!
//! ```text
//! + nodes = 2
//! Error: Provider produced inconsistent result after apply
//! .nodes: was cty.NumberIntVal(2), but now null
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::shape;
use crate::explain::facts::{Ground, Mechanism};
use crate::model::{Kind, Value};

pub const DETECTOR: Detector = Detector { id: "not-read-back", explain, foresee: None };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    if !inconsistency.after_apply() {
        return None;
    }
    let Inconsistency { planned, actual, .. } = inconsistency;
    let is_lost = shape::is_real(planned) && shape::is_blank(actual);
    let is_hidden = inconsistency.is(Kind::SensitiveChanged) && !shape::is_shown(actual) && !shape::is_blank(planned);
    let is_unset_flag = *planned.unmarked() == Value::Bool(false) && actual.is_null();
    let fit = match () {
        () if is_lost && inconsistency.is_computed() => Fit::Plausible,
        () if is_lost && inconsistency.configured().is_set() => Fit::Traced,
        () if is_lost || inconsistency.shrank() && shape::is_shown(planned) => Fit::Shaped,
        () if inconsistency.shrank() || is_hidden || is_unset_flag => Fit::Plausible,
        () => return None,
    };
    let verdict = if is_hidden {
        Mechanism::SecretNotReadBack
    } else if inconsistency.shrank() {
        Mechanism::LessReadBack
    } else {
        Mechanism::NothingReadBack
    };
    let ground = Ground::NotSentOrNotReturned;
    Some(Hypothesis::new(fit, verdict).caused_by(inconsistency.address, inconsistency.path).because(ground))
}
