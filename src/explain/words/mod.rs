//! Puts [facts](super::facts) into sentences. Each address, path and value is a term, so that redaction sees it.

mod details;
mod forecasts;
mod grounds;
mod hops;
mod mechanisms;

pub use self::details::detail_of;
use super::clues::Fit;
use super::clues::apply::Apply;
use super::facts::Verdict;
use super::{Finding, Symptom};
use crate::catalogue::{self, DecidedBy};
use crate::graph::Tracer;
use crate::model::{Engine, Path, Value};
use crate::phrase::{Phrase, ToTerm, phrase};

/// The longest value that reads well inside a sentence.
const MAX_QUOTED_LEN: usize = 100;
/// How many of the further replacements a verdict names. The evidence names all.
const MOST_IN_VERDICT: usize = 4;

impl Verdict {
    /// `first` is the finding's first symptom. Only an error from a function has none.
    pub fn words(&self, fit: Fit, first: Option<&Symptom>, engine: Engine) -> Phrase {
        let symptom = || first.expect("the verdict was reached about a symptom");
        match self {
            Self::Happened(mechanism) => mechanism.words(symptom(), engine),
            Self::Foreseen(forecast) => forecast.words(fit, symptom(), engine),
            Self::ImpureFunction(name) => {
                phrase!("{} gave another result during apply than in the plan, for the same arguments.", name.as_str())
            }
            Self::FunctionReadChangedFile(name, caller) => {
                phrase!("A file that {} reads changed between plan and apply", name.as_str())
                    + caller.as_ref().map_or(phrase!("."), |caller| phrase!(", in {}.", caller))
            }
            Self::PlansDiffer { resources } => {
                let who = match resources {
                    1 => phrase!("{} differs", symptom().address),
                    _ => phrase!("{} resources differ", resources),
                };
                who + phrase!(" between the two plans in a way that {} would reject during an apply.", engine)
            }
            Self::OrSideEffect(verdict) => {
                let words = " This error may only be a side effect, so add the first error that names {}.";
                verdict.words(fit, first, engine) + phrase!(words, symptom().address)
            }
            Self::BestGuess(verdict) => phrase!("Best guess: ") + verdict.words(fit, first, engine),
        }
    }
}

/// What would show whether it is that pattern. It never asks for an input that was given.
pub fn decided_by(pattern: &str, apply: &Apply<'_>) -> Phrase {
    let pattern = catalogue::pattern(pattern).expect("each detector is in the catalogue");
    let DecidedBy { plan, json, sources, replan, check } = pattern.decided_by;
    // Sources that are given without a plan come in one that has no changes.
    let lacks_plan = apply.plan.is_none_or(|plan| plan.changes.is_empty());
    let easiest_first = [
        plan.filter(|_| lacks_plan),
        json.filter(|_| lacks_plan || !apply.tracer.is_some_and(Tracer::has_configuration)),
        sources.filter(|_| apply.tracer.is_none_or(|tracer| tracer.plan.configuration.sources.is_none())),
        replan.filter(|_| apply.replan.is_none()),
    ];
    phrase!(easiest_first.into_iter().flatten().next().unwrap_or(check))
}

pub fn not_borne_out(verdict: Phrase) -> Phrase {
    phrase!("A rehearsal with made-up values did not bear this out: ") + verdict
}

/// Adds what else the finding would replace.
pub fn with_replacements(mut finding: Finding) -> Finding {
    let all = &finding.would_replace;
    let (first, more) = all.split_at(all.len().min(MOST_IN_VERDICT));
    if !more.is_empty() {
        finding.evidence.push(phrase!("All that would be replaced with it: ") + listed(all) + phrase!("."));
    }
    if !first.is_empty() {
        let end = if more.is_empty() { phrase!(".") } else { phrase!(" and {} more.", more.len()) };
        finding.verdict = finding.verdict + phrase!(" Replacing it would also replace ") + listed(first) + end;
    }
    finding
}

fn listed(terms: &[impl ToTerm]) -> Phrase {
    let each = terms.iter().map(|term| phrase!("{}", term));
    each.reduce(|list, next| list + phrase!(", ") + next).unwrap_or_default()
}

fn is_quotable(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() <= MAX_QUOTED_LEN && !text.contains('\n'),
        Value::Null | Value::Bool(_) | Value::Number(_) => true,
        Value::List(_) | Value::Object(_) => value.is_empty(),
        _ => false,
    }
}

/// The value, or `otherwise` if it is not fit for a sentence.
fn quote_or(path: &Path, value: &Value, otherwise: &'static str) -> Phrase {
    if is_quotable(value) { phrase!("{}", (path, value)) } else { phrase!(otherwise) }
}

/// " from X to Y", if both are fit for a sentence.
fn from_to(path: &Path, old: &Value, new: &Value) -> Option<Phrase> {
    (is_quotable(old) && is_quotable(new)).then(|| phrase!(" from {} to {}", (path, old), (path, new)))
}
