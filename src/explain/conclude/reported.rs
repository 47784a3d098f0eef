//! Findings from errors. One cause often gives many errors, and the first is seldom the telling one.

use std::cmp::Reverse;

use super::diagnosis::diagnose;
use super::draft::{Draft, Drafts};
use super::examiner::Examiner;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{Fit, shape};
use crate::explain::facts::Ground;
use crate::explain::{Basis, Symptom, patterns};
use crate::hash::HashMap;
use crate::model::{Case, Check, Diagnostic, Problem};

/// How many symptoms of one draft get their values from the plans. The others show what their errors print.
const DETAILED_SYMPTOMS: usize = 48;

pub fn collect(examiner: &Examiner<'_>, case: &Case<'_>, drafts: &mut Drafts) {
    let apply = examiner.apply;
    let unplanned = apply.without_plans();
    let on_its_own = Examiner::new(&unplanned);
    for errors in by_resource(case.distinct_errors()) {
        if apply.is_from_another_run(errors[0]) {
            let mut found = explain_resource(&on_its_own, errors.clone(), Basis::Reported);
            for draft in &mut found {
                draft.hypothesis.grounds.insert(0, Ground::FromAnotherRun(errors[0].address.clone()));
            }
            drafts.extend(found);
        } else {
            drafts.extend(explain_resource(examiner, errors, Basis::Reported));
        }
    }
    for error in &case.other_errors {
        let function = error.inconsistent_function.as_deref();
        if let Some(hypothesis) = function.map(|function| patterns::from_function_error(apply, error, function)) {
            let draft = Draft::new(Basis::Reported, Some(&patterns::INPUT_CHANGED), hypothesis);
            drafts.add(Draft { address: error.address.clone(), ..draft });
        }
    }
}

/// The errors of each check on each resource.
fn by_resource<'a>(errors: impl Iterator<Item = &'a Diagnostic>) -> Vec<Vec<&'a Diagnostic>> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::default());
    for error in errors {
        let at = *positions.entry((&error.address, error.check)).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups[at].push(error);
    }
    groups
}

/// One draft for each cause behind the errors of one resource.
pub fn explain_resource(examiner: &Examiner<'_>, mut errors: Vec<&Diagnostic>, basis: Basis) -> Vec<Draft> {
    let Examiner { apply, suspects, known } = examiner;
    // The engine prints them in no fixed order.
    errors.sort_by_cached_key(|error| (Vagueness::of(error), error.path.to_string()));
    let mut explained: Vec<(Draft, bool)> = Vec::new();
    for error in &errors {
        let inconsistency = || Inconsistency::new(apply, suspects, error, &errors);
        let covering = explained.iter().position(|(draft, _)| covers(draft, error));
        // Past the limit, an error joins the first explanation.
        if let Some(at) = covering.or_else(|| (!explained.is_empty() && !apply.may_go_on()).then_some(0)) {
            let (draft, _) = &mut explained[at];
            let is_detailed = draft.symptoms.len() < DETAILED_SYMPTOMS;
            let symptom = if is_detailed { inconsistency().symptom() } else { Symptom::printed(error) };
            draft.symptoms.push(covered(symptom, draft));
        } else {
            // Some patterns hold an error against each of its siblings.
            apply.spend(errors.len());
            let inconsistency = inconsistency();
            explained.push((diagnose(&inconsistency, basis, known), inconsistency.may_follow_from_another()));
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
    drafts
}

/// How little an error says about its cause, the most telling first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Vagueness {
    Action,
    ZeroTime,
    Values,
    Shape,
    UnknownId,
    Unknown,
    Unread,
}

impl Vagueness {
    fn of(error: &Diagnostic) -> Self {
        match &error.problem {
            Problem::ActionChanged { .. } => Self::Action,
            Problem::ValueChanged { planned, .. } if shape::is_zero_time(planned) => Self::ZeroTime,
            Problem::ValueChanged { .. } | Problem::SetUncorrelated { .. } => Self::Values,
            Problem::BecameUnknown if error.path.names().eq(["id"]) => Self::UnknownId,
            Problem::BecameUnknown => Self::Unknown,
            Problem::Other(_) => Self::Unread,
            _ => Self::Shape,
        }
    }
}

/// Whether the draft explains the error too. Elements that come or go in one collection do so for one reason.
fn covers(draft: &Draft, error: &Diagnostic) -> bool {
    let is_element = matches!(error.problem, Problem::ElementAppeared(_) | Problem::ElementVanished(_));
    draft.hypothesis.covers.as_ref().is_some_and(|path| error.path.starts_with(path))
        || is_element
            && draft
                .symptoms
                .first()
                .is_some_and(|first| first.path == error.path && first.kind == error.problem.kind())
}

/// A changed action explains every changed value, which then says nothing of its own.
fn covered(symptom: Symptom, by: &Draft) -> Symptom {
    Symptom { side_effect: by.hypothesis.covers.as_ref().is_some_and(|path| path.is_empty()), ..symptom }
}

fn has_same_cause(held: &Draft, draft: &Draft) -> bool {
    held.pattern_id() == draft.pattern_id()
        && draft.outside_cause().is_none_or(|cause| held.outside_cause() == Some(cause))
}

/// Whether a second explanation for one resource is firm enough to be told apart. A provider that reads a result back
/// can get each attribute wrong in its own way, whereas a final plan mostly goes wrong for one reason.
fn stands_alone(draft: &Draft) -> bool {
    let is_final_plan = draft.symptoms.iter().any(|symptom| symptom.diagnostic == Some(Check::FinalPlan));
    draft.hypothesis.fit >= if is_final_plan { Fit::Traced } else { Fit::Shaped }
}
