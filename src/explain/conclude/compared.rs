//! Findings from two plans. A second plan only stands in for the one made during apply, so they claim less.

use super::draft::{Draft, Drafts};
use super::examiner::Examiner;
use super::reported::explain_resource;
use crate::diff::{Comparison, Relation, Violation};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::history::Record;
use crate::explain::clues::{Fit, prefilter, shape};
use crate::explain::facts::{Ground, Verdict};
use crate::explain::patterns::{self, Hypothesis};
use crate::explain::{Basis, Symptom};
use crate::model::{Action, Change, Check, Diagnostic, Problem};

pub fn collect(examiner: &Examiner<'_>, comparison: &Comparison, drafts: &mut Drafts) {
    let apply = examiner.apply;
    let Some(plan) = apply.plan else { return };

    let differing = comparison.resources.iter().filter(|compared| !compared.violations.is_empty());
    let differing = differing.filter_map(|compared| Some((&plan.changes[compared.a?], &compared.violations[..])));
    let mut unexplained = Vec::new();
    for (change, violations) in differing.filter(|(change, _)| is_open(apply, change)) {
        // Two plans from the same state differ in their inputs, since nothing was applied in between.
        let is_examined = comparison.relation != Relation::SameState && may_have_cause(apply, change, violations);
        let explained = if is_examined { explain(examiner, change, violations) } else { Vec::new() };
        if explained.is_empty() && change.action.is_replanned() {
            unexplained.push((change, &violations[0]));
        }
        drafts.extend(explained.into_iter().map(unreported));
    }
    if drafts.is_empty() && !unexplained.is_empty() {
        let symptoms =
            unexplained.into_iter().map(|(change, violation)| Symptom::printed(&as_error(change, violation)));
        drafts.add(unreported(summary(symptoms.collect())));
    }
}

/// Whether no error or progress line tells how the check went. A change that was started had passed it.
fn is_open(apply: &Apply<'_>, change: &Change) -> bool {
    change.deposed.is_none()
        && (change.action.is_replanned() || change.action == Action::NoOp)
        && !apply.history.has_failed(&change.address)
        && !apply.history.record(&change.address).is_some_and(Record::has_events)
}

/// Only an unknown input, one that was taken for empty, or a value that moved elsewhere counts as a cause here.
fn may_have_cause(apply: &Apply<'_>, change: &Change, violations: &[Violation]) -> bool {
    apply.history.has_moves
        || prefilter::may_have_unknown(change) && change.after().has_unknown()
        || violations.iter().any(|violation| shape::is_blank(&violation.problem.values().0))
}

fn explain(examiner: &Examiner<'_>, change: &Change, violations: &[Violation]) -> Vec<Draft> {
    // Apply does not check a resource that has no change, so all that can go wrong is that it keeps a stale value.
    let is_idle = change.action == Action::NoOp;
    let counts = |violation: &&Violation| !(is_idle && matches!(violation.problem, Problem::ActionChanged { .. }));
    let errors: Vec<_> = violations.iter().filter(counts).map(|violation| as_error(change, violation)).collect();
    let mut drafts = explain_resource(examiner, errors.iter().collect(), Basis::Compared);
    drafts.retain(|draft| match draft.pattern {
        Some(pattern) if pattern.id == patterns::UPSTREAM_CHANGED.id => draft.hypothesis.fit == Fit::Proven,
        // An edit between the two plans looks just the same, unless an unknown value is at the root of it.
        _ => !is_idle && draft.hypothesis.fit >= Fit::Traced && draft.hypothesis.starts_unknown,
    });
    for draft in drafts.iter_mut().filter(|_| !is_idle) {
        draft.hypothesis.fit = Fit::Traced;
        draft.hypothesis.grounds.push(Ground::ReadFromTwoPlans);
    }
    drafts
}

fn as_error(change: &Change, violation: &Violation) -> Diagnostic {
    let (address, path, problem) = (change.address.clone(), violation.path.clone(), violation.problem.clone());
    Diagnostic { check: Check::FinalPlan, address, provider: None, blames_engine: false, path, problem, cut_off: false }
}

/// No check of the engine is known to have failed.
fn unreported(mut draft: Draft) -> Draft {
    draft.symptoms.iter_mut().for_each(|symptom| symptom.diagnostic = None);
    draft
}

fn summary(symptoms: Vec<Symptom>) -> Draft {
    let verdict = Verdict::PlansDiffer { resources: symptoms.len() };
    let hypothesis = Hypothesis::new(Fit::Plausible, verdict).because(Ground::OtherReasonsToDiffer);
    Draft { symptoms, ..Draft::new(Basis::Compared, None, hypothesis) }
}
