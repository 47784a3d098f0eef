//! Which plan failed, and which was made afterwards. People give the plans that they have, in any order.

use super::shape;
use crate::model::{Action, Case, Check, Diagnostic, Operation, Plan, Problem, Stage, Value};

#[derive(Clone, Copy)]
pub struct Roles<'a> {
    pub plan: Option<&'a Plan>,
    pub replan: Option<&'a Plan>,
}

impl<'a> Roles<'a> {
    pub fn of(case: &Case<'a>) -> Self {
        let errors = || case.diagnostics.iter();
        let covers = |plan: &Plan| {
            errors().any(|error| plan.change(&error.address).is_some_and(|change| change.action.is_replanned()))
        };
        let is_later = |plan| errors().any(|error| has_final_value(plan, error)) || starts_from_result(plan, case);
        let (plan, replan) = match (case.plan, case.replan) {
            (Some(a), Some(b)) if is_later(a) && !is_later(b) => (Some(b), Some(a)),
            (Some(a), _) if is_later(a) => (None, Some(a)),
            (Some(a), Some(b)) if !covers(a) && covers(b) && !is_later(b) => (Some(b), None),
            as_given => as_given,
        };
        Self { plan, replan }
    }
}

/// Whether the plan already has what the error calls new.
fn has_final_value(plan: &Plan, error: &Diagnostic) -> bool {
    let Some(change) = plan.change(&error.address).filter(|_| error.check == Check::FinalPlan) else { return false };
    let found = change.after().at(&error.path).map(Value::unmarked).filter(|found| shape::is_shown(found));
    match &error.problem {
        Problem::ActionChanged { actual, .. } => change.action == *actual,
        Problem::ValueChanged { actual, .. } | Problem::WasNull { actual } => found == Some(actual),
        Problem::BecameNull { .. } => found.is_some_and(Value::is_null),
        Problem::ElementAppeared(step) => {
            found.and_then(|found| found.at(std::slice::from_ref(step))).is_some_and(shape::is_real)
        }
        Problem::LengthChanged { actual, .. } | Problem::BlockCountChanged { actual, .. } => {
            found.and_then(Value::as_list).is_some_and(|items| items.len() == *actual)
        }
        _ => false,
    }
}

/// Whether the plan has nothing left to do for all that the log shows as made or modified.
fn starts_from_result(plan: &Plan, case: &Case<'_>) -> bool {
    let done = case.events.iter().filter(|event| {
        event.stage == Stage::Complete && matches!(event.operation, Operation::Create | Operation::Modify)
    });
    let mut actions = done.filter_map(|event| Some(plan.change(&event.address)?.action)).peekable();
    actions.peek().is_some() && actions.all(|action| action == Action::NoOp)
}
