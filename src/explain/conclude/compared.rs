//! Findings from two plans. A second plan only stands in for the one made during apply, so they claim less.

use super::draft::{Draft, Drafts};
use super::known::KnownIssues;
use super::reported::explain_resource;
use crate::diff::{Comparison, Relation, Violation};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::{self, ConfiguredValue};
use crate::explain::clues::history::Record;
use crate::explain::clues::shape::{self, Haystack};
use crate::explain::clues::{Fit, inconsistency};
use crate::explain::graph::{Origin, Source};
use crate::explain::patterns::{self, Hypothesis};
use crate::explain::{Basis, Symptom, phrase};
use crate::model::{Action, Change, Check, Diagnostic, Path, Problem, Value};

/// How many resources are looked into. The comparison itself lists them all.
const MAX_RESOURCES: usize = 200;
/// How many differences of one resource are looked into.
const MAX_VIOLATIONS: usize = 48;

pub fn collect(apply: &Apply<'_>, comparison: &Comparison, known: &KnownIssues<'_>, drafts: &mut Drafts) {
    let Some(plan) = apply.plan else { return };

    let differing = comparison.resources.iter().filter(|compared| !compared.violations.is_empty());
    let differing = differing.filter_map(|compared| Some((&plan.changes[compared.a?], &compared.violations[..])));
    let (mut unexplained, mut count) = (Vec::new(), 0);
    for (at, (change, violations)) in differing.filter(|(change, _)| is_open(apply, change)).enumerate() {
        // From the same state, nothing was learned in between: the inputs differ.
        let is_examined =
            at < MAX_RESOURCES && comparison.relation != Relation::SameState && has_lead(apply, change, violations);
        let explained = if is_examined { explain(apply, change, violations, known) } else { Vec::new() };
        if explained.is_empty() && change.action.is_replanned() {
            count += 1;
            let first = violations.first().filter(|_| count <= MAX_RESOURCES);
            unexplained.extend(first.map(|violation| (change, violation)));
        }
        drafts.extend(explained.into_iter().map(unreported));
    }
    if drafts.is_empty() && count > 0 {
        let symptoms =
            unexplained.into_iter().map(|(change, violation)| inconsistency::printed(&as_error(change, violation)));
        drafts.add(unreported(summary(apply, symptoms.collect(), count)));
    }
}

/// Whether no error or progress line tells how the check went. A change that was started had passed it.
fn is_open(apply: &Apply<'_>, change: &Change) -> bool {
    change.deposed.is_none()
        && (change.action.is_replanned() || change.action == Action::NoOp)
        && !apply.history.has_failed(&change.address)
        && !apply.history.record(&change.address).is_some_and(Record::has_events)
}

/// Whether an unknown input, an empty value or a value that moved elsewhere could be behind the difference.
fn has_lead(apply: &Apply<'_>, change: &Change, violations: &[Violation]) -> bool {
    let has_moved = |source: &Source| match &source.origin {
        Origin::Resource(address, _) => apply.history.record(address).is_some_and(Record::has_moves),
        _ => false,
    };
    let follows_a_move = |planned: &Value, path: &Path| {
        Haystack::of(planned).words().any(|word| !apply.history.movers_from(word).is_empty())
            || ConfiguredValue::of(apply, &change.address, path).sources().iter().any(has_moved)
    };
    let is_lead = |violation: &Violation| {
        let (planned, _) = violation.problem.values();
        shape::is_blank(&planned) || apply.history.has_moves && follows_a_move(&planned, &violation.path)
    };
    violations.iter().take(MAX_VIOLATIONS).any(is_lead) || !configured_value::unknown_inputs(apply, change).is_empty()
}

fn explain(apply: &Apply<'_>, change: &Change, violations: &[Violation], known: &KnownIssues<'_>) -> Vec<Draft> {
    // Apply does not check a resource that has no change, so all that can go wrong is that it keeps a stale value.
    let is_idle = change.action == Action::NoOp;
    let counts = |violation: &&Violation| !(is_idle && matches!(violation.problem, Problem::ActionChanged { .. }));
    let errors = violations
        .iter()
        .filter(counts)
        .take(MAX_VIOLATIONS)
        .map(|violation| as_error(change, violation))
        .collect::<Vec<_>>();
    let mut drafts = explain_resource(apply, errors.iter().collect(), Basis::Compared, known);
    drafts.retain(|draft| match draft.pattern {
        Some(id) if id == patterns::UPSTREAM_CHANGED.id => draft.hypothesis.fit == Fit::Proven,
        // An edit between the two plans looks just the same, unless an unknown value is at the root of it.
        _ => !is_idle && draft.hypothesis.fit >= Fit::Traced && draft.hypothesis.starts_unknown,
    });
    for draft in drafts.iter_mut().filter(|_| !is_idle) {
        draft.hypothesis.fit = Fit::Traced;
        draft
            .hypothesis
            .evidence
            .push(phrase!("This is read from the two plans. The error of the apply would confirm it."));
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

fn summary(apply: &Apply<'_>, symptoms: Vec<Symptom>, count: usize) -> Draft {
    let subject = match &symptoms[..] {
        [only] => phrase!("{} differs", &only.address),
        _ => phrase!("{} resources differ", count),
    };
    let verdict =
        subject + phrase!(" between the two plans in a way that {} would reject during an apply.", apply.engine);
    let hypothesis = Hypothesis::new(Fit::Plausible, verdict).because(phrase!(
        "That does not mean that an apply will fail: an edit, a changed file or drift between the two plans has the same effect."
    ));
    Draft { symptoms, ..Draft::new(Basis::Compared, None, hypothesis) }
}
