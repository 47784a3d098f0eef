//! A value that was sent is missing from what the provider reads back.

use super::{Fit, Hypothesis, Pattern};
use crate::explain::clues::shape;
use crate::explain::clues::trouble::Trouble;
use crate::explain::phrase;
use crate::model::{Kind, Value};

pub const PATTERN: Pattern = Pattern {
    id: "not-read-back",
    explain,
    foresee: None,
    decided_by: "A second plan would keep setting the value, because state never gets it.",
};

fn explain(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    if !trouble.after_apply() {
        return None;
    }
    let Trouble { planned, actual, .. } = trouble;
    let is_lost = shape::is_real(planned) && shape::is_blank(actual);
    let is_hidden = trouble.is(Kind::SensitiveChanged) && !shape::is_shown(actual) && !shape::is_blank(planned);
    let is_unset_flag = *planned.unmarked() == Value::Bool(false) && actual.is_null();
    let fit = match () {
        () if is_lost && trouble.is_computed() => Fit::Plausible,
        () if is_lost && trouble.feed().is_set() => Fit::Traced,
        () if is_lost || trouble.shrank() && shape::is_shown(planned) => Fit::Shaped,
        () if trouble.shrank() || is_hidden || is_unset_flag => Fit::Plausible,
        () => return None,
    };
    let verdict = if is_hidden {
        phrase!("The provider read back another ")
            + trouble.subject()
            + phrase!(" than it sent, as happens where a service never returns a secret.")
    } else if trouble.shrank() {
        phrase!("The provider read back less of ") + trouble.subject() + phrase!(" than it had planned.")
    } else {
        phrase!("The provider planned ")
            + trouble.planned_or("a value")
            + phrase!(" for ")
            + trouble.subject()
            + phrase!(", but read back ")
            + trouble.actual_or("nothing")
            + phrase!(".")
    };
    let evidence = phrase!("Either it does not send the value, or the service leaves it out of its answer.");
    Some(Hypothesis::new(fit, verdict).caused_by(trouble.address, trouble.path).because(evidence))
}
