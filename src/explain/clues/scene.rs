//! All the evidence about one apply, with each plan in its right role.

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;

use super::files::{self, Writer};
use super::history::History;
use super::{glance, shape};
use crate::explain::graph::{Graph, Tracer};
use crate::model::{Action, Address, Case, Change, Check, Diagnostic, Engine, Path, Plan, Problem, Value, Versions};

/// How many searches of a whole plan one explanation may make. Past that, only references are followed.
const MAX_SEARCHES: usize = 64;
/// How many errors are asked which plan they belong to.
const MAX_WITNESSES: usize = 64;

pub struct Scene<'a> {
    pub engine: Engine,
    pub versions: &'a Versions,
    /// The plan that was applied, or is about to be.
    pub plan: Option<&'a Plan>,
    /// A plan that was made afterwards.
    pub replan: Option<&'a Plan>,
    /// Follows references in whichever of the two is at hand.
    pub tracer: Option<Tracer<'a>>,
    pub history: History<'a>,
    searches: Cell<usize>,
    writers: OnceCell<Vec<Writer>>,
    /// `type.path` for all that forces a replacement in the plan.
    forcing: OnceCell<HashSet<String>>,
}

/// Which plan failed, and which was made afterwards. People give the plans that they have, so the errors decide.
#[derive(Clone, Copy)]
pub struct Roles<'a> {
    pub plan: Option<&'a Plan>,
    pub replan: Option<&'a Plan>,
}

impl<'a> Roles<'a> {
    pub fn of(case: &Case<'a>) -> Self {
        let errors = || case.diagnostics.iter().take(MAX_WITNESSES);
        let covers = |plan| errors().any(|error| is_changed_by(plan, &error.address));
        let is_later = |plan| errors().any(|error| follows(plan, error));
        let (plan, replan) = match (case.plan, case.replan) {
            (Some(a), Some(b)) if is_later(a) && !is_later(b) && covers(b) => (Some(b), Some(a)),
            (Some(a), _) if is_later(a) => (None, Some(a)),
            (Some(a), Some(b)) if !covers(a) && covers(b) && !is_later(b) => (Some(b), None),
            as_given => as_given,
        };
        Self { plan, replan }
    }
}

impl<'a> Scene<'a> {
    pub fn new(
        roles: Roles<'a>,
        graph: &'a Graph,
        history: History<'a>,
        versions: &'a Versions,
        engine: Engine,
    ) -> Self {
        let Roles { plan, replan } = roles;
        let tracer = plan.or(replan).map(|plan| graph.over(plan));
        let (searches, writers, forcing) = (Cell::new(MAX_SEARCHES), OnceCell::new(), OnceCell::new());
        Self { engine, versions, plan, replan, tracer, history, searches, writers, forcing }
    }

    pub fn change(&self, address: &Address) -> Option<&'a Change> {
        self.plan?.change(address)
    }

    pub fn later_change(&self, address: &Address) -> Option<&'a Change> {
        self.replan?.change(address)
    }

    pub fn changes(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.plan.into_iter().flat_map(|plan| &plan.changes).filter(|change| change.deposed.is_none())
    }

    /// The changes that the engine plans again during apply.
    pub fn replanned(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.changes().filter(|change| change.action.is_replanned())
    }

    /// The updates in place that may have an unknown value.
    pub fn uncertain_updates(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.changes().filter(|change| change.action == Action::Update && glance::may_have_unknown(change))
    }

    /// The changes that write a file during apply.
    pub fn writers(&self) -> &[Writer] {
        self.writers.get_or_init(|| files::find_writers(self))
    }

    /// Whether the plan replaces some resource of that type because of `path`.
    pub fn forces_a_replacement(&self, resource_type: &str, path: &Path) -> bool {
        let keys = |change: &'a Change| {
            change.replace_paths.iter().map(|path| format!("{}{path}", change.address.resource_type()))
        };
        self.forcing.get_or_init(|| self.changes().flat_map(keys).collect()).contains(&format!("{resource_type}{path}"))
    }

    /// Takes one search of the whole plan from the budget, if any is left.
    pub fn may_search(&self) -> bool {
        self.searches.replace(self.searches.get().saturating_sub(1)) > 0
    }

    /// Whether the engine is older than that release of Terraform, if its version is known.
    pub fn engine_is_before(&self, major: u64, minor: u64, patch: u64) -> Option<bool> {
        let known = self.versions.engine().map(|version| (version.major, version.minor, version.patch));
        // OpenTofu began as a copy of Terraform 1.5.
        let known = known.or((self.engine == Engine::OpenTofu).then_some((1, 6, 0)));
        known.map(|version| version < (major, minor, patch))
    }

    /// The source address of the provider of a resource, or its short name where no input has more.
    pub fn provider_of<'s>(&'s self, address: &'s Address) -> &'s str {
        let planned = self.change(address).or_else(|| self.later_change(address));
        let reported = || self.history.record(address)?.error?.provider.as_deref();
        planned
            .and_then(|change| change.provider.as_deref())
            .or_else(reported)
            .unwrap_or_else(|| address.implied_provider())
    }
}

fn is_changed_by(plan: &Plan, address: &Address) -> bool {
    plan.change(address).is_some_and(|change| change.action.is_replanned())
}

/// Whether the plan already has what the error calls new, and so was made after it.
fn follows(plan: &Plan, error: &Diagnostic) -> bool {
    let Some(change) = plan.change(&error.address).filter(|_| error.check == Check::FinalPlan) else { return false };
    let has = |wanted: &Value| change.after().at(&error.path).is_some_and(|value| value.unmarked() == wanted);
    match &error.problem {
        Problem::ActionChanged { actual, .. } => change.action == *actual,
        Problem::ValueChanged { actual, .. } | Problem::WasNull { actual } => shape::is_real(actual) && has(actual),
        Problem::BecameNull { .. } => has(&Value::Null),
        _ => false,
    }
}
