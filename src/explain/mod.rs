//! From evidence to findings. `docs/reference/causes.md` tells how.
//!
//! [`clues`] asks questions of the evidence. From the answers, each of the [`patterns`] makes a hypothesis out of typed
//! [`facts`]. [`conclude`] picks among the hypotheses and groups them by cause, and [`words`] writes the sentences.

mod aftermath;
mod clues;
mod conclude;
mod facts;
mod finding;
mod locate;
mod patterns;
mod symptom;
#[cfg(test)]
mod tests;
mod words;

use std::collections::BTreeSet;

pub use finding::{Aftermath, Alternative, Basis, Cause, Confidence, Declared, Finding, Link, Symptom};

use self::clues::apply::{Apply, Budget};
use self::clues::history::History;
use self::clues::roles::Roles;
use crate::diff::{self, Comparison};
use crate::graph::Graph;
use crate::limits::Limit;
use crate::model::{Case, Engine, Plan, Versions};
use crate::rehearse::Rehearsal;

pub struct Explanation {
    /// The most important first.
    pub findings: Vec<Finding>,
    pub aftermath: Option<Aftermath>,
    /// The limits that cut the work short, those of the foresight among them.
    pub limits: BTreeSet<Limit>,
}

/// What one plan foretells.
#[derive(Default)]
pub struct Foresight {
    pub findings: Vec<Finding>,
    /// The limits that cut the work short.
    pub limits: BTreeSet<Limit>,
}

/// What the apply of a plan is likely to hit.
pub fn foresee(plan: &Plan, graph: &Graph, versions: &Versions, engine: Engine) -> Foresight {
    foresee_within(&Budget::default(), plan, graph, versions, engine)
}

/// The same, with what the plan's providers said when they were asked.
pub fn foresee_rehearsed(
    plan: &Plan,
    graph: &Graph,
    versions: &Versions,
    engine: Engine,
    rehearsal: &Rehearsal,
) -> Foresight {
    let (budget, roles, history) = (Budget::default(), Roles { plan: Some(plan), replan: None }, History::default());
    let Foresight { findings, limits } = foresee(plan, graph, versions, engine);
    let apply = Apply::new(roles, graph, &history, versions, engine, &budget);
    Foresight { findings: conclude::with_rehearsal(findings, rehearsal, &apply), limits }
}

fn foresee_within(budget: &Budget, plan: &Plan, graph: &Graph, versions: &Versions, engine: Engine) -> Foresight {
    let (roles, history) = (Roles { plan: Some(plan), replan: None }, History::default());
    let findings = conclude::before_apply(&Apply::new(roles, graph, &history, versions, engine, budget));
    Foresight { findings, limits: &budget.limits.to_set() | &graph.limits(plan) }
}

/// All findings of a case. `graph` is that of plan A, and `foreseen` comes from the latest plan.
pub fn explain(
    case: &Case<'_>,
    graph: Option<&Graph>,
    comparison: Option<&Comparison>,
    foreseen: &Foresight,
) -> Explanation {
    explain_within(&Budget::default(), case, graph, comparison, foreseen)
}

fn explain_within(
    budget: &Budget,
    case: &Case<'_>,
    graph: Option<&Graph>,
    comparison: Option<&Comparison>,
    foreseen: &Foresight,
) -> Explanation {
    let roles = Roles::of(case);
    let is_b = |plan: Option<&Plan>| plan.zip(case.replan).is_some_and(|(plan, b)| std::ptr::eq(plan, b));
    let b_failed = is_b(roles.plan);
    let graph_of_b = Graph::default();
    let graph = graph.filter(|_| !b_failed).unwrap_or(&graph_of_b);
    let swapped = || Case { plan: roles.plan, replan: roles.replan, schemas: case.schemas.clone(), ..Case::default() };
    let reversed = b_failed.then(|| diff::compare(&swapped()));
    let comparison = reversed.as_ref().map_or(comparison, Option::as_ref).filter(|_| roles.plan.is_some());

    let history = History::of(case, roles, comparison);
    let apply = Apply::new(roles, graph, &history, &case.versions, case.engine, budget);
    let foresees_next_apply = !b_failed && roles.replan.is_some();
    let (findings, stale) = conclude::after_apply(&apply, case, comparison);
    Explanation {
        findings: conclude::with_foreseen(findings, &foreseen.findings, &apply, foresees_next_apply),
        aftermath: aftermath::of(&apply, case, comparison, &stale),
        limits: &(&budget.limits.to_set() | &foreseen.limits)
            | &roles.plan.map(|it| graph.limits(it)).unwrap_or_default(),
    }
}
