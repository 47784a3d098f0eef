//! Findings from a rehearsal. The provider's own answer goes before what the plan alone suggests.

use super::draft::{Draft, Drafts};
use super::known::KnownIssues;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::{Fit, names, shape};
use crate::explain::facts::{Detail, Forecast, Ground, Note};
use crate::explain::patterns::{self, Hypothesis};
use crate::explain::{Basis, Confidence, Finding, Symptom, words};
use crate::hash::{HashMap, HashSet};
use crate::model::{Address, Check, Diagnostic, Path, Problem, Value};
use crate::rehearse::{Failure, Rehearsal, Values};

const FORCES_REPLACE: &str = "unknown-forces-replace";
const PLANNED_AS_EMPTY: &str = "unknown-planned-as-empty";
const NOT_UNKNOWN: &str = "computed-not-unknown";
const MERGED_TAGS: &str = "merged-tags-unknown";
const DYNAMIC_BLOCK: &str = "unknown-dynamic-block";
/// The patterns that a rehearsal would show.
const OF_UNKNOWNS: [&str; 5] = [FORCES_REPLACE, PLANNED_AS_EMPTY, NOT_UNKNOWN, MERGED_TAGS, DYNAMIC_BLOCK];

/// The findings of the rehearsal, and what it leaves of those that were `foreseen` without it.
pub fn with_rehearsal(foreseen: Vec<Finding>, rehearsal: &Rehearsal, apply: &Apply<'_>) -> Vec<Finding> {
    let failures: HashMap<_, _> = rehearsal.failures.iter().map(|failure| (&failure.address, failure)).collect();
    let is_of_unknowns = |finding: &Finding| finding.pattern.as_deref().is_some_and(|id| OF_UNKNOWNS.contains(&id));
    let (guesses, mut findings): (Vec<_>, Vec<_>) = foreseen.into_iter().partition(is_of_unknowns);
    let sure = guesses.iter().filter(|guess| guess.confidence != Confidence::Possible);
    let sure: HashSet<_> = sure.filter_map(|guess| guess.address.as_ref()).collect();

    let mut drafts = Drafts::default();
    drafts.extend(rehearsal.failures.iter().map(|it| draft(it, it.is_sure || sure.contains(&it.address), apply)));
    for finding in drafts.finish(apply, &KnownIssues::new(apply)) {
        let failures = finding.symptoms.iter().filter_map(|symptom| failures.get(&symptom.address));
        let mut would_replace: Vec<_> = failures.flat_map(|failure| &failure.would_replace).cloned().collect();
        would_replace.sort();
        would_replace.dedup();
        findings.push(words::with_replacements(Finding { rehearsed: true, would_replace, ..finding }));
    }

    for mut guess in guesses {
        let addresses = || guess.symptoms.iter().map(|symptom| &symptom.address);
        let is_settled =
            |address| failures.contains_key(address) || rehearsal.passed.get(address) == Some(&Values::Real);
        if addresses().all(is_settled) {
            continue;
        }
        if addresses().all(|address| rehearsal.passed.contains_key(address)) {
            guess.confidence = Confidence::Possible;
            guess.verdict = words::not_borne_out(guess.verdict);
        }
        findings.push(guess);
    }
    findings.sort_by_key(|finding| (finding.confidence, !finding.rehearsed));
    findings
}

fn draft(failure: &Failure, is_sure: bool, apply: &Apply<'_>) -> Draft {
    let Failure { address, input, violations, .. } = failure;
    let path = &violations[0].path;
    let (is_replacement, needs_a_change) = (failure.is_replacement(), failure.needs_a_change);
    let verdict = Forecast::Rehearsed { input: input.clone(), is_replacement, needs_a_change };
    let mut hypothesis = Hypothesis::new(if is_sure { Fit::Traced } else { Fit::Plausible }, verdict)
        .caused_by(address, input)
        .because(Ground::Rehearsed(failure.values, input.clone()))
        .because((needs_a_change && is_sure).then(|| Ground::FailsOnlyIfChanged(input.clone())))
        .fed_by_unknown(apply, address, input, Note::Unknown);
    if !path.overlaps(input) || path.is_empty() {
        let note = if path.is_empty() { Note::MustBeReplaced } else { Note::DependsOnIt };
        hypothesis = hypothesis.at(address, path, note);
    }
    let symptoms = violations.iter().map(|violation| symptom(address, &violation.path, &violation.problem, apply));
    Draft {
        symptoms: symptoms.collect(),
        ..Draft::new(Basis::Predicted, patterns::by_id(pattern(failure)), hypothesis)
    }
}

fn pattern(failure: &Failure) -> &'static str {
    let first = &failure.violations[0];
    let is_blank = failure.violations.iter().any(|violation| match &violation.problem {
        Problem::ValueChanged { planned, .. } => shape::is_blank(planned) || shape::is_zero_time(planned),
        Problem::BecameNull { .. } | Problem::BecameUnknown | Problem::SensitiveChanged => false,
        _ => true,
    });
    match () {
        () if failure.is_replacement() => FORCES_REPLACE,
        () if names::merged_from(names::first(&first.path)).is_some() => MERGED_TAGS,
        () if failure.is_about_blocks => DYNAMIC_BLOCK,
        () if is_blank => PLANNED_AS_EMPTY,
        () => NOT_UNKNOWN,
    }
}

fn symptom(address: &Address, path: &Path, problem: &Problem, apply: &Apply<'_>) -> Symptom {
    let (check, provider, blames_engine, cut_off) = (Check::FinalPlan, None, false, false);
    let error = Diagnostic {
        check,
        address: address.clone(),
        provider,
        blames_engine,
        path: path.clone(),
        problem: problem.clone(),
        cut_off,
    };
    let mut symptom = Symptom::printed(&error);
    if symptom.planned == Value::NotShown && !path.is_empty() && !matches!(problem, Problem::SetUncorrelated { .. }) {
        symptom.planned = apply.change(address).and_then(|it| it.after().extract(path)).unwrap_or(Value::NotShown);
    }
    Symptom { detail: Some(Detail::WouldStop(path, problem).words()), ..symptom }
}
