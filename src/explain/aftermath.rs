//! Where a failed apply left things.

use super::Aftermath;
use super::clues::apply::Apply;
use super::clues::history::Record;
use crate::diff::Comparison;
use crate::hash::HashSet;
use crate::model::{Action, Address, Case, Change, Check, Diagnostic, Mode, Operation, Plan, Problem, Stage};

/// `None` unless an apply is seen to have failed.
pub fn of(apply: &Apply<'_>, case: &Case<'_>, comparison: Option<&Comparison>) -> Option<Aftermath> {
    let records = || apply.history.records.iter().filter(|record| record.address.mode() == Mode::Managed);
    let has_progress = records().any(Record::has_events);
    let has_errors = !case.diagnostics.is_empty() || !case.other_errors.is_empty();
    if !(has_progress && has_errors || case.diagnostics.iter().any(|error| error.check != Check::InvalidPlan)) {
        return None;
    }
    let named = case.other_errors.iter().filter_map(|error| error.address.as_ref());
    let failed = distinct(case.diagnostics.iter().map(|error| &error.address).chain(named));
    let pairs = pairs(apply, comparison);
    let removed = records().filter(|record| record.is_gone()).map(|record| record.address);
    let destroyed = distinct(removed.chain(pairs.iter().filter(|pair| pair.is_gone()).map(Pair::address)));

    let mut settled: HashSet<_> = failed.iter().chain(&destroyed).collect();
    let completed = records().filter(|record| record.is_done()).map(|record| record.address);
    let done = completed.chain(pairs.iter().filter(|pair| pair.applied).map(Pair::address));
    let applied = done.filter(|address| settled.insert(address)).cloned().collect::<Vec<_>>();
    let is_untouched = |change: &&Change| {
        (change.action.is_replanned() || change.action.destroys())
            && !settled.contains(&change.address)
            && !apply.history.record(&change.address).is_some_and(Record::has_events)
    };
    let not_started = apply.changes().filter(|_| has_progress).filter(is_untouched).map(|change| &change.address);

    let tainted = apply.replan.map_or_else(|| tainted_by_errors(apply, case), tainted_in);
    let next_destroys = match apply.replan {
        Some(replan) => {
            distinct(replan.changes.iter().filter(|change| change.action.destroys()).map(|change| &change.address))
        }
        None => distinct(still_to_destroy(apply, case).chain(&tainted)),
    };
    let (not_started, next_is_planned) = (distinct(not_started), apply.replan.is_some());
    Some(Aftermath { unit: None, applied, failed, not_started, destroyed, tainted, next_destroys, next_is_planned })
}

/// A change of the plan that failed, with what the second plan says of it.
struct Pair<'a> {
    planned: &'a Change,
    later: Option<&'a Change>,
    applied: bool,
}

impl<'a> Pair<'a> {
    fn address(&self) -> &'a Address {
        &self.planned.address
    }

    fn is_gone(&self) -> bool {
        match self.planned.action {
            Action::Delete => self.applied,
            Action::DeleteThenCreate => self.later.is_some_and(|later| later.action == Action::Create),
            _ => false,
        }
    }
}

fn pairs<'a>(apply: &Apply<'a>, comparison: Option<&Comparison>) -> Vec<Pair<'a>> {
    let (Some(plan), Some(replan), Some(comparison)) = (apply.plan, apply.replan, comparison) else { return vec![] };
    let pairs = comparison.resources.iter().filter_map(|compared| {
        let (planned, later) = (&plan.changes[compared.a?], compared.b.map(|at| &replan.changes[at]));
        planned.deposed.is_none().then_some(Pair { planned, later, applied: compared.applied })
    });
    pairs.collect()
}

fn tainted_in(replan: &Plan) -> Vec<Address> {
    let tainted = replan.changes.iter().filter(|change| change.reason.as_deref() == Some("replace_because_tainted"));
    distinct(tainted.map(|change| &change.address))
}

/// The engine keeps a new object whose result it rejects, and marks it for replacement.
fn tainted_by_errors(apply: &Apply<'_>, case: &Case<'_>) -> Vec<Address> {
    let is_kept = |error: &Diagnostic| {
        matches!(error.check, Check::ResultAfterApply | Check::InvalidResult)
            && !(error.path.is_empty() && error.problem == Problem::ObjectVanished)
    };
    let is_new = |address: &Address| {
        apply.change(address).is_some_and(|change| change.action.creates())
            || apply.history.record(address).is_some_and(|record| record.has(Operation::Create, Stage::Started))
    };
    distinct(
        case.diagnostics.iter().filter(|error| is_kept(error) && is_new(&error.address)).map(|error| &error.address),
    )
}

/// The replacements that the errors announce, and the plan's destroys that the log does not show as done.
fn still_to_destroy<'a>(apply: &'a Apply<'_>, case: &'a Case<'_>) -> impl Iterator<Item = &'a Address> {
    let announced = case.diagnostics.iter().filter_map(|error| match error.problem {
        Problem::ActionChanged { actual, .. } if actual.destroys() => Some(&error.address),
        _ => None,
    });
    let planned = apply.changes().filter(|change| change.action.destroys()).map(|change| &change.address);
    announced.chain(planned).filter(|address| {
        !apply.history.record(address).is_some_and(|record| record.has(Operation::Destroy, Stage::Complete))
    })
}

fn distinct<'a>(addresses: impl Iterator<Item = &'a Address>) -> Vec<Address> {
    let mut seen = HashSet::default();
    addresses.filter(|address| seen.insert(*address)).cloned().collect()
}
