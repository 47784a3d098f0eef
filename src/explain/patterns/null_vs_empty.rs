//! Finds a provider that exchanges null, an empty value and a missing block for one another.
//!
//! ```text
//! + variables = {}
//! Error: Provider produced inconsistent result after apply
//! .variables: was cty.MapValEmpty(cty.String), but now null
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{configured_value, shape};
use crate::explain::facts::{Ground, Mechanism};
use crate::model::{Check, Kind, Problem, Value};

pub const DETECTOR: Detector = Detector { id: "null-vs-empty", explain, foresee: None };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let hypothesis =
        exchanged(inconsistency).or_else(|| hollow_part(inconsistency)).or_else(|| hidden(inconsistency))?;
    let ground = Ground::BlanksAllDiffer(inconsistency.apply.engine);
    Some(hypothesis.caused_by(inconsistency.address, inconsistency.path).because(ground))
}

/// Both values are at hand, and mean the same.
fn exchanged(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { planned, actual, .. } = inconsistency;
    let are_hollow =
        shape::is_hollow(planned) && shape::is_hollow(actual) && !planned.has_unknown() && !actual.has_unknown();
    let differ_in_blanks = planned.differs(actual)
        && !planned.has_unknown()
        && !actual.has_unknown()
        && !configured_value::really_differ(Some(planned), Some(actual));
    if !(are_hollow || differ_in_blanks) || inconsistency.is(Kind::SetUncorrelated) && inconsistency.during_apply() {
        return None;
    }
    let is_lost_flag = *planned.unmarked() == Value::Bool(false);
    let fit = match inconsistency.error.check {
        Check::FinalPlan if inconsistency.is_builtin() => return None,
        Check::FinalPlan => Fit::Plausible,
        _ if is_lost_flag => Fit::Plausible,
        _ if inconsistency.change.is_some() => Fit::Traced,
        _ => Fit::Shaped,
    };
    Some(Hypothesis::new(fit, Mechanism::BlankExchanged(inconsistency.error.check)))
}

/// The error hides both values, and no plan says what they were.
fn hidden(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let is_hidden = inconsistency.after_apply()
        && inconsistency.is(Kind::SensitiveChanged)
        && !shape::is_shown(&inconsistency.actual);
    let fit = match &inconsistency.planned {
        planned if !is_hidden || shape::is_real(planned) => return None,
        planned if shape::is_blank(planned) && !planned.is_null() => Fit::Shaped,
        _ => Fit::Remote,
    };
    Some(Hypothesis::new(fit, Mechanism::HiddenBlankExchanged))
}

/// A block or an element with nothing in it came or went.
fn hollow_part(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    if !inconsistency.after_apply() || !(inconsistency.grew() || inconsistency.shrank()) {
        return None;
    }
    let holder = if inconsistency.grew() { &inconsistency.actual } else { &inconsistency.planned };
    let part = match &inconsistency.error.problem {
        Problem::ElementAppeared(step) | Problem::ElementVanished(step) => holder.at(std::slice::from_ref(step))?,
        _ => holder,
    };
    if !shape::is_shown(part) {
        return inconsistency
            .counts()
            .filter(|(planned, actual)| planned + actual == 1)
            .map(|_| Hypothesis::new(Fit::Remote, Mechanism::ShapeChanged));
    }
    let verdict = if inconsistency.grew() { Mechanism::EmptyEntryAppeared } else { Mechanism::EmptyEntryVanished };
    shape::is_hollow(part).then(|| Hypothesis::new(Fit::Traced, verdict))
}
