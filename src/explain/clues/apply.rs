//! All the evidence about one apply, with each plan in its right role.

use std::cell::{Cell, OnceCell};

use super::files::{self, Writer};
use super::history::History;
use super::prefilter;
use super::roles::Roles;
use crate::explain::graph::{Graph, Tracer};
use crate::hash::HashSet;
use crate::limits::{Limit, LimitsHit};
use crate::model::{Action, Address, Change, Engine, Path, Plan, PlanForm, Versions};

pub struct Apply<'a> {
    pub engine: Engine,
    pub versions: &'a Versions,
    /// The plan that was applied, or is about to be.
    pub plan: Option<&'a Plan>,
    /// A plan that was made afterwards.
    pub replan: Option<&'a Plan>,
    /// Follows references in whichever of the two is at hand.
    pub tracer: Option<Tracer<'a>>,
    pub history: History<'a>,
    pub limits: LimitsHit,
    searches: Cell<usize>,
    writers: OnceCell<Vec<Writer>>,
    /// Whether any change that did not fail is an update, and whether any creates.
    survivors: OnceCell<(bool, bool)>,
    /// `type.path` for all that forces a replacement in the plan.
    forcing: OnceCell<HashSet<String>>,
}

impl<'a> Apply<'a> {
    pub fn new(
        roles: Roles<'a>,
        graph: &'a Graph,
        history: History<'a>,
        versions: &'a Versions,
        engine: Engine,
    ) -> Self {
        let Roles { plan, replan } = roles;
        let tracer = plan.or(replan).map(|plan| graph.over(plan));
        let (writers, survivors, forcing) = Default::default();
        Self {
            engine,
            versions,
            plan,
            replan,
            tracer,
            history,
            limits: LimitsHit::default(),
            searches: Cell::new(0),
            writers,
            survivors,
            forcing,
        }
    }

    pub fn change(&self, address: &Address) -> Option<&'a Change> {
        self.plan?.change(address)
    }

    pub fn later_change(&self, address: &Address) -> Option<&'a Change> {
        self.replan?.change(address)
    }

    pub fn changes(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.plan.into_iter().flat_map(|plan| plan.changes.iter()).filter(|change| change.deposed.is_none())
    }

    /// The changes that the engine plans again during apply.
    pub fn replanned(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.changes().filter(|change| change.action.is_replanned())
    }

    /// The updates in place that may have an unknown value.
    pub fn uncertain_updates(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.changes().filter(|change| change.action == Action::Update && prefilter::may_have_unknown(change))
    }

    /// Whether a resource that did not fail may have changed a known value. `was_blank`: a new one can do that too.
    pub fn may_have_culprit(&self, was_blank: bool) -> bool {
        let survivors = || self.changes().filter(|change| !self.history.has_failed(&change.address));
        let has = |test: fn(Action) -> bool| survivors().any(|change| test(change.action));
        let (updates, creates) =
            *self.survivors.get_or_init(|| (has(|action| action == Action::Update), has(Action::creates)));
        updates || was_blank && creates || self.plan.is_none_or(|plan| plan.form == PlanForm::Fragment)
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
        self.searches.update(|count| count + 1);
        self.limits.allows(Limit::SearchSteps, self.searches.get())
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
