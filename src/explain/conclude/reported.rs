//! Findings from errors. One cause often gives many errors, and the first is seldom the telling one.

use std::cmp::Reverse;

use super::diagnosis::diagnose;
use super::draft::{Draft, Drafts};
use super::known::KnownIssues;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::inconsistency::{self, Inconsistency};
use crate::explain::clues::{Fit, shape};
use crate::explain::{Basis, Symptom, patterns};
use crate::hash::HashMap;
use crate::model::{Case, Check, Diagnostic, Problem};

/// How many errors of one resource are explained. The rest join the best explanation.
const MAX_EXAMINED: usize = 48;
/// How many errors at one path a new one is compared with, to tell whether it is a repeat.
const MAX_COMPARED: usize = 16;

pub fn collect(apply: &Apply<'_>, case: &Case<'_>, known: &KnownIssues<'_>, drafts: &mut Drafts) {
    for errors in by_resource(&case.diagnostics) {
        drafts.extend(explain_resource(apply, errors, Basis::Reported, known));
    }
    for error in &case.other_errors {
        let function = error.inconsistent_function.as_deref();
        if let Some(hypothesis) = function.map(|function| patterns::from_function_error(apply, error, function)) {
            let draft = Draft::new(Basis::Reported, Some(&patterns::INPUT_CHANGED), hypothesis);
            drafts.add(Draft { address: error.address.clone(), ..draft });
        }
    }
}

/// The errors of each check on each resource, without the repeats of a log that prints them twice.
fn by_resource<'a>(errors: &[&'a Diagnostic]) -> Vec<Vec<&'a Diagnostic>> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::default());
    let mut by_path: HashMap<_, Vec<&Problem>> = HashMap::default();
    for &error in errors {
        let at = *positions.entry((&error.address, error.check as u8)).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        let seen = by_path.entry((at, error.path.to_string())).or_default();
        if !seen.iter().take(MAX_COMPARED).any(|problem| **problem == error.problem) {
            seen.push(&error.problem);
            groups[at].push(error);
        }
    }
    groups
}

/// One draft for each cause behind the errors of one resource.
pub fn explain_resource(
    apply: &Apply<'_>,
    mut errors: Vec<&Diagnostic>,
    basis: Basis,
    known: &KnownIssues<'_>,
) -> Vec<Draft> {
    // The engine prints them in no fixed order.
    errors.sort_by_key(|error| (vagueness(error), error.path.to_string()));
    let (examined, rest) = errors.split_at(errors.len().min(MAX_EXAMINED));
    let mut explained: Vec<(Draft, bool)> = Vec::new();
    for error in examined {
        let inconsistency = Inconsistency::new(apply, error, examined);
        match explained.iter_mut().find(|(draft, _)| covers(draft, error)) {
            Some((draft, _)) => draft.symptoms.push(covered(inconsistency.symptom(), draft)),
            None => explained.push((diagnose(&inconsistency, basis, known), inconsistency.may_follow_from_another())),
        }
    }
    let is_lead = |(draft, follows): &(Draft, bool)| !follows || draft.hypothesis.covers.is_some();
    explained.sort_by_key(|entry| Reverse((is_lead(entry) && entry.0.pattern.is_some(), entry.0.hypothesis.fit)));

    let mut drafts: Vec<Draft> = Vec::new();
    for (draft, follows) in explained {
        let same = drafts.iter().position(|held| has_same_cause(held, &draft));
        let is_absorbed = !drafts.is_empty() && (follows || !stands_alone(&draft));
        match same.or(is_absorbed.then_some(0)) {
            Some(at) => {
                let side_effect = follows && same.is_none();
                drafts[at]
                    .symptoms
                    .extend(draft.symptoms.into_iter().map(|symptom| Symptom { side_effect, ..symptom }));
            }
            None => drafts.push(draft),
        }
    }
    if let Some(first) = drafts.first_mut() {
        let unexamined = rest.iter().map(|error| covered(inconsistency::printed(error), first)).collect::<Vec<_>>();
        first.symptoms.extend(unexamined);
    }
    drafts
}

/// How little an error says about its cause.
fn vagueness(error: &Diagnostic) -> u8 {
    match &error.problem {
        Problem::ActionChanged { .. } => 0,
        Problem::ValueChanged { planned, .. } if shape::is_zero_time(planned) => 1,
        Problem::ValueChanged { .. } | Problem::SetUncorrelated { .. } => 2,
        Problem::BecameUnknown if error.path.names().eq(["id"]) => 4,
        Problem::BecameUnknown => 5,
        Problem::Other(_) => 6,
        _ => 3,
    }
}

fn covers(draft: &Draft, error: &Diagnostic) -> bool {
    draft.hypothesis.covers.as_ref().is_some_and(|path| error.path.starts_with(path))
}

/// A changed action explains every changed value, which then says nothing of its own.
fn covered(symptom: Symptom, by: &Draft) -> Symptom {
    Symptom { side_effect: by.hypothesis.covers.as_ref().is_some_and(|path| path.is_empty()), ..symptom }
}

fn has_same_cause(held: &Draft, draft: &Draft) -> bool {
    held.pattern == draft.pattern && draft.outside_cause().is_none_or(|cause| held.outside_cause() == Some(cause))
}

/// Whether a second explanation for one resource is firm enough to be told apart. A provider that reads a result back
/// can get each attribute wrong in its own way, whereas a final plan mostly goes wrong for one reason.
fn stands_alone(draft: &Draft) -> bool {
    let is_final_plan = draft.symptoms.iter().any(|symptom| symptom.diagnostic == Some(Check::FinalPlan));
    draft.hypothesis.fit >= if is_final_plan { Fit::Traced } else { Fit::Shaped }
}
