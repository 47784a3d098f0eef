//! What the two values of a symptom cannot say.

use super::quote_or;
use crate::explain::facts::Detail;
use crate::model::{Diagnostic, Path, Problem, Side, Step};
use crate::phrase::{Phrase, Term, phrase};

impl Detail<'_> {
    pub fn words(self) -> Phrase {
        phrase!(match self {
            Self::WouldStop(path, problem) => {
                let heading = phrase!("The apply would stop with \"Provider produced inconsistent final plan\": ");
                return heading + engine_words(path, problem) + phrase!(".");
            }
            Self::FinalFromReplan => "The error hides the final value. This one is from the second plan.",
            Self::ClosestInPlan => "Beside it is the closest element in the plan.",
            Self::ClosestInReplan => "Beside it is the closest element in the second plan.",
            Self::ClosestBefore =>
                "The error hides the final elements. Beside the planned one is the closest from before the change.",
            Self::KeepsOldValue => "It has no change in the plan, so it keeps the old value without an error.",
        })
    }
}

/// What an error says beside its values.
pub fn detail_of(error: &Diagnostic) -> Option<Phrase> {
    let key = |step: &Step| Term::Path(error.path.join(step.clone()));
    let detail = match &error.problem {
        Problem::ActionChanged { planned, actual } => Some(phrase!("{} became {}.", *planned, *actual)),
        Problem::ElementAppeared(step) => Some(phrase!("{} appeared.", key(step))),
        Problem::ElementVanished(step) => Some(phrase!("{} vanished.", key(step))),
        Problem::LengthChanged { planned, actual } => {
            Some(phrase!("The number of elements went from {} to {}.", *planned, *actual))
        }
        Problem::BlockCountChanged { planned, actual } => {
            Some(phrase!("The number of blocks went from {} to {}.", *planned, *actual))
        }
        Problem::TypeChanged { why } => Some(phrase!("The type changed: {}.", why.as_str())),
        Problem::BrokenPromise { promised, .. } if !promised.is_empty() => {
            let clauses = promised.iter().map(|(words, bound)| phrase!(*words) + phrase!(" {}", (&error.path, bound)));
            let all = clauses.reduce(|all, clause| all + phrase!(" and ") + clause).unwrap_or_default();
            Some(phrase!("The plan promised a value that ") + all + phrase!("."))
        }
        Problem::PlanInvalid { why, .. } | Problem::Other(why) if !why.is_empty() => Some(phrase!("{}", why.as_str())),
        _ => None,
    };
    detail.or_else(|| error.cut_off.then(|| phrase!("The error is cut off, so a part is missing.")))
}

/// How the engine's error ends.
fn engine_words(path: &Path, problem: &Problem) -> Phrase {
    let element = |step: &Step| path.join(step.clone());
    let new = |value| quote_or(path, value, "another value");
    let was = |value| phrase!("was ") + quote_or(path, value, "known") + phrase!(", but now ");
    match problem {
        Problem::ActionChanged { planned, actual } => {
            phrase!("changed the planned action from {} to {}", *planned, *actual)
        }
        Problem::ValueChanged { planned, actual } => was(planned) + new(actual),
        Problem::BecameNull { planned } => was(planned) + phrase!("null"),
        Problem::WasNull { actual } => phrase!("was null, but now ") + quote_or(path, actual, "a value"),
        Problem::BecameUnknown => phrase!("was known, but now unknown"),
        Problem::SensitiveChanged => phrase!("inconsistent values for sensitive attribute"),
        Problem::TypeChanged { .. } => phrase!("wrong final value type"),
        Problem::ElementAppeared(step) => phrase!("new element {} has appeared", element(step)),
        Problem::ElementVanished(step) => phrase!("element {} has vanished", element(step)),
        Problem::SetUncorrelated { side: Side::Planned, .. } => {
            phrase!("planned set element does not correlate with any element in actual")
        }
        Problem::SetUncorrelated { .. } => phrase!("actual set element does not correlate with any element in plan"),
        Problem::LengthChanged { planned, actual } => phrase!("length changed from {} to {}", *planned, *actual),
        Problem::BlockCountChanged { planned, actual } => {
            phrase!("block count changed from {} to {}", *planned, *actual)
        }
        Problem::ObjectVanished => phrase!("was present, but now absent"),
        Problem::ObjectAppeared => phrase!("was absent, but now present"),
        _ => phrase!("an invalid new value"),
    }
}
