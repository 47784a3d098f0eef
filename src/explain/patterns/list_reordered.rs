//! Finds a list that comes back in another order.
//!
//! ```text
//! zones = ["west", "east"]
//! .zones[0]: was "west", but now "east"
//! .zones[1]: was "east", but now "west"
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::shape;
use crate::explain::facts::{Ground, Mechanism};
use crate::model::{Check, Diagnostic, Path, Step, Value};

pub const DETECTOR: Detector = Detector { id: "list-reordered", explain, foresee: None };

/// A shorter value is at another position of the list by chance.
const MIN_TELLING_LEN: usize = 3;

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { path, planned, actual, .. } = inconsistency;
    if inconsistency.error.check == Check::InvalidPlan || !shape::is_real(planned) || !shape::is_real(actual) {
        return None;
    }
    let indexes = || (0..path.len()).filter(|&at| matches!(path[at], Step::Index(_)));
    let (fit, at) = if let Some(at) = indexes().find(|&at| is_swapped(inconsistency, at)) {
        // During apply it is more often an input that is in another order.
        (if inconsistency.after_apply() { Fit::Traced } else { Fit::Typical }, at)
    } else {
        // A lone error counts only where no plan shows that the list never had the value.
        let at = indexes().next_back().filter(|_| inconsistency.change.is_none() && inconsistency.after_apply())?;
        (if at + 1 == path.len() { Fit::Plausible } else { Fit::Remote }, at)
    };
    let list = Path::from(&path[..at]);
    let verdict = Mechanism::Reordered(list.clone());
    let ground = Ground::PlannedElsewhere((*path).clone());
    let hypothesis = Hypothesis::new(fit, verdict).caused_by(inconsistency.address, &list);
    Some(if fit >= Fit::Typical { Hypothesis { covers: Some(list), ..hypothesis.because(ground) } } else { hypothesis })
}

/// Whether the final value was planned for another index at step `at`, which then gave it up.
fn is_swapped(inconsistency: &Inconsistency<'_>, at: usize) -> bool {
    let Inconsistency { path, planned, actual, .. } = inconsistency;
    let (list, inside) = (&path[..at], &path[at + 1..]);
    let is_counterpart = |other: &&&Diagnostic| {
        other.path != **path && other.path.starts_with(list) && other.path.get(at + 1..) == Some(inside)
    };
    let mut counterparts = inconsistency.siblings.iter().filter(is_counterpart).map(|other| other.problem.values());
    let is_in_plan = || {
        let elements = inconsistency.change.and_then(|change| change.after().at(list)).and_then(Value::as_list);
        let holders = elements.unwrap_or_default().iter().filter(|element| element.at(inside) == Some(actual));
        holders.count() == 1
            && shape::scalar_text(actual).is_some_and(|text| text.len() >= MIN_TELLING_LEN)
            && inconsistency.siblings.len() == 1
    };
    counterparts.any(|(other_planned, other_actual)| other_planned == *actual || other_actual == *planned)
        || is_in_plan()
}
