//! The service adds a value that the plan left out.

use super::{Fit, Hypothesis, Pattern};
use crate::explain::clues::shape;
use crate::explain::clues::trouble::Trouble;
use crate::explain::phrase;
use crate::model::{Kind, Problem, Side};

pub const PATTERN: Pattern = Pattern {
    id: "server-filled-value",
    explain,
    foresee: None,
    decided_by: "A second plan would show a value in state that the configuration never set.",
};

fn explain(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    if !trouble.after_apply() {
        return None;
    }
    let Trouble { planned, actual, .. } = trouble;
    let is_extra_element = matches!(trouble.error.problem, Problem::SetUncorrelated { side: Side::Actual, .. });
    let was_blank = shape::is_blank(planned) && !shape::is_blank(actual);
    let fit = match () {
        () if planned.is_null() && was_blank && trouble.feed().is_unset() => Fit::Traced,
        () if was_blank || trouble.grew() || is_extra_element => Fit::Shaped,
        () if trouble.is(Kind::WasNull) && !actual.is_empty() => Fit::Plausible,
        () if trouble.is(Kind::SensitiveChanged) || trouble.is(Kind::TypeChanged) => Fit::Remote,
        () => return None,
    };
    let verdict = if trouble.grew() || is_extra_element {
        phrase!("The service added to ") + trouble.subject() + phrase!(", and the provider had not planned for that.")
    } else {
        phrase!("The service filled in ")
            + trouble.actual_or("a value")
            + phrase!(" for ")
            + trouble.subject()
            + phrase!(", which the provider had planned as ")
            + trouble.planned_or("empty")
            + phrase!(".")
    };
    let is_unset = trouble.feed().is_unset().then(|| phrase!("The configuration does not set it."));
    Some(Hypothesis::new(fit, verdict).caused_by(trouble.address, trouble.path).because(is_unset))
}
