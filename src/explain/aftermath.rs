//! Where a failed apply left things.

use super::clues::apply::Apply;
use super::clues::history::Record;
use super::clues::knock_on;
use super::{Aftermath, Cause};
use crate::diff::Comparison;
use crate::hash::HashSet;
use crate::model::{Action, Address, Case, Change, Check, Diagnostic, Mode, Operation, Path, Plan, Problem, Stage};

/// `None` unless an apply is seen to have failed. `stale` lists the values that the errors are traced to.
pub fn of(apply: &Apply<'_>, case: &Case<'_>, comparison: Option<&Comparison>, stale: &[Cause]) -> Option<Aftermath> {
    let errors: Vec<_> = case.diagnostics.iter().copied().filter(|error| !apply.is_from_another_run(error)).collect();
    let records = || apply.history.records.iter().filter(|record| record.address.mode() == Mode::Managed);
    let has_progress = records().any(Record::has_events);
    let has_errors = !errors.is_empty() || !case.other_errors.is_empty();
    if !(has_progress && has_errors
        || errors.iter().any(|error| !matches!(error.check, Check::InvalidPlan | Check::InvalidRead)))
    {
        return None;
    }
    let named = case.other_errors.iter().filter_map(|error| error.address.as_ref());
    let failed = distinct(errors.iter().map(|error| &error.address).chain(named));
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
    let not_started =
        apply.changes().filter(|_| apply.log_is_whole()).filter(is_untouched).map(|change| &change.address);

    let tainted = apply.replan.map_or_else(|| tainted_by_errors(apply, &errors), tainted_in);
    let next_destroys = match apply.replan {
        Some(replan) => {
            distinct(replan.changes.iter().filter(|change| change.action.destroys()).map(|change| &change.address))
        }
        None => still_to_destroy(apply, &errors, &tainted, stale),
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
fn tainted_by_errors(apply: &Apply<'_>, errors: &[&Diagnostic]) -> Vec<Address> {
    let is_kept = |error: &Diagnostic| {
        matches!(error.check, Check::ResultAfterApply | Check::InvalidResult)
            && !(error.path.is_empty() && error.problem == Problem::ObjectVanished)
    };
    let is_new = |address: &Address| {
        apply.change(address).is_some_and(|change| change.action.creates())
            || apply.history.record(address).is_some_and(|record| record.has(Operation::Create, Stage::Started))
    };
    distinct(errors.iter().filter(|error| is_kept(error) && is_new(&error.address)).map(|error| &error.address))
}

/// The replacements that the errors announce, the plan's destroys that the log does not show as done, the tainted
/// resources, and what is known to be replaced along with those or because of a stale value.
fn still_to_destroy(apply: &Apply<'_>, errors: &[&Diagnostic], tainted: &[Address], stale: &[Cause]) -> Vec<Address> {
    let announced = errors.iter().filter_map(|error| match error.problem {
        Problem::ActionChanged { actual, .. } if actual.destroys() => Some(&error.address),
        _ => None,
    });
    let planned = apply.changes().filter(|change| change.action.destroys()).map(|change| &change.address);
    let is_there = |address: &&Address| {
        !apply.history.record(address).is_some_and(|record| record.has(Operation::Destroy, Stage::Complete))
    };
    let renewed = announced.clone().chain(tainted).map(|address| (address.clone(), Path::default()));
    let moved = stale
        .iter()
        .filter(|cause| !cause.attribute.is_empty())
        .map(|cause| (cause.address.clone(), cause.attribute.clone()));
    let knock_on = knock_on::replacements(apply, renewed.chain(moved).collect());
    distinct(announced.chain(planned).chain(&knock_on).filter(is_there).chain(tainted))
}

fn distinct<'a>(addresses: impl Iterator<Item = &'a Address>) -> Vec<Address> {
    let mut seen = HashSet::default();
    addresses.filter(|address| seen.insert(*address)).cloned().collect()
}
