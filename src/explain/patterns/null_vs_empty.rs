//! The provider turns one way of saying "nothing" into another.

use super::{Fit, Hypothesis, Pattern};
use crate::explain::clues::trouble::Trouble;
use crate::explain::clues::{feed, shape};
use crate::explain::phrase;
use crate::model::{Check, Kind, Problem, Value};

pub const PATTERN: Pattern = Pattern {
    id: "null-vs-empty",
    explain,
    foresee: None,
    decided_by: "The plan as JSON would show whether the value was planned as null or empty.",
};

fn explain(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    let hypothesis = exchanged(trouble).or_else(|| hollow_part(trouble))?;
    let evidence = phrase!("To {}, null, an empty value and a missing block are all different.", trouble.scene.engine);
    Some(hypothesis.caused_by(trouble.address, trouble.path).because(evidence))
}

/// Both values are at hand, and mean the same.
fn exchanged(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    let Trouble { planned, actual, .. } = trouble;
    let are_hollow =
        shape::is_hollow(planned) && shape::is_hollow(actual) && !planned.has_unknown() && !actual.has_unknown();
    let differ_in_blanks = planned.differs(actual)
        && !planned.has_unknown()
        && !actual.has_unknown()
        && !feed::really_differ(Some(planned), Some(actual));
    if !(are_hollow || differ_in_blanks) || trouble.is(Kind::SetUncorrelated) && trouble.during_apply() {
        return None;
    }
    let is_lost_flag = *planned.unmarked() == Value::Bool(false);
    let fit = match trouble.error.check {
        Check::FinalPlan if trouble.is_builtin() => return None,
        Check::FinalPlan => Fit::Plausible,
        _ if is_lost_flag => Fit::Plausible,
        _ if trouble.change.is_some() => Fit::Traced,
        _ => Fit::Shaped,
    };
    let sequel = match trouble.error.check {
        Check::InvalidPlan => ", where the configuration has ",
        Check::FinalPlan => ", and during apply ",
        _ => ", but read back ",
    };
    let verdict = phrase!("The provider planned ")
        + trouble.planned_or("one form of empty value")
        + phrase!(" for ")
        + trouble.subject()
        + phrase!(sequel)
        + trouble.actual_or("another")
        + phrase!(".");
    Some(Hypothesis::new(fit, verdict))
}

/// A block or an element with nothing in it came or went.
fn hollow_part(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    if !trouble.after_apply() || !(trouble.grew() || trouble.shrank()) {
        return None;
    }
    let holder = if trouble.grew() { &trouble.actual } else { &trouble.planned };
    let part = match &trouble.error.problem {
        Problem::ElementAppeared(step) | Problem::ElementVanished(step) => holder.at(std::slice::from_ref(step))?,
        _ => holder,
    };
    if !shape::is_shown(part) {
        let verdict = trouble.subject() + phrase!(" came back in another shape, as an empty block does.");
        return trouble
            .counts()
            .filter(|(planned, actual)| planned + actual == 1)
            .map(|_| Hypothesis::new(Fit::Remote, verdict));
    }
    let verdict = if trouble.grew() {
        phrase!("The provider read back an empty entry in ")
            + trouble.subject()
            + phrase!(", where it had planned none.")
    } else {
        phrase!("The provider planned an empty entry in ")
            + trouble.subject()
            + phrase!(", but read it back as absent.")
    };
    shape::is_hollow(part).then(|| Hypothesis::new(Fit::Traced, verdict))
}
