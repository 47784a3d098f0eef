//! All the evidence about one apply, with each plan in its right role.

use std::cell::{Cell, OnceCell};

use semver::Version;

use super::history::History;
use super::prefilter;
use super::roles::Roles;
use super::writers::Writers;
use crate::graph::{Graph, Tracer};
use crate::hash::HashSet;
use crate::limits::{Limit, LimitsHit};
use crate::model::{Action, Address, Change, Check, Diagnostic, Engine, Path, Plan, PlanForm, Problem, Versions};

/// The last release of Terraform that OpenTofu has all the fixes of.
const FORK: Version = Version::new(1, 6, 0);

pub struct Apply<'a> {
    pub engine: Engine,
    pub versions: &'a Versions,
    /// The plan that was applied, or is about to be.
    pub plan: Option<&'a Plan>,
    /// A plan that was made afterwards.
    pub replan: Option<&'a Plan>,
    /// Follows references in whichever of the two is at hand.
    pub tracer: Option<Tracer<'a>>,
    pub history: &'a History<'a>,
    budget: &'a Budget,
    cache: Cache,
}

/// Counts the work of one explanation. Each look at a change is a step.
#[derive(Default)]
pub struct Budget {
    pub steps: Cell<usize>,
    pub limits: LimitsHit,
}

impl Budget {
    fn spend(&self, steps: usize) {
        self.steps.update(|spent| spent.saturating_add(steps));
    }
}

/// Answers that take a pass over the plan.
#[derive(Default)]
struct Cache {
    writers: OnceCell<Writers>,
    local_commands: OnceCell<HashSet<Address>>,
    log_is_whole: OnceCell<bool>,
    any_update_ran: OnceCell<bool>,
    any_create_ran: OnceCell<bool>,
    /// `type.path` for all that forces a replacement in the plan.
    forcing: OnceCell<HashSet<String>>,
}

impl<'a> Apply<'a> {
    pub fn new(
        Roles { plan, replan }: Roles<'a>,
        graph: &'a Graph,
        history: &'a History<'a>,
        versions: &'a Versions,
        engine: Engine,
        budget: &'a Budget,
    ) -> Self {
        let tracer = plan.or(replan).map(|plan| graph.over(plan));
        Self { engine, versions, plan, replan, tracer, history, budget, cache: Cache::default() }
    }

    /// The same evidence for an error that the plans have nothing to do with.
    pub fn without_plans(&self) -> Self {
        Self { plan: None, replan: None, tracer: None, cache: Cache::default(), ..*self }
    }

    pub fn change(&self, address: &Address) -> Option<&'a Change> {
        self.budget.spend(1);
        self.plan?.change(address)
    }

    pub fn later_change(&self, address: &Address) -> Option<&'a Change> {
        self.replan?.change(address)
    }

    pub fn changes(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        let (changes, budget) = (self.plan.into_iter().flat_map(|plan| plan.changes.iter()), self.budget);
        changes.inspect(|_| budget.spend(1)).filter(|change| change.deposed.is_none())
    }

    /// The changes that the engine plans again during apply.
    pub fn replanned(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.changes().filter(|change| change.action.is_replanned())
    }

    pub fn updates(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.changes().filter(|change| change.action == Action::Update)
    }

    /// The updates in place that may have an unknown value.
    pub fn uncertain_updates(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.updates().filter(|change| prefilter::may_have_unknown(change))
    }

    /// Whether a resource that the plan does not list has no change.
    pub fn plan_is_whole(&self) -> bool {
        self.plan.is_some_and(|plan| plan.form != PlanForm::Fragment)
    }

    /// Whether the error is about a resource that a whole plan has no change for.
    ///
    /// An error that is raised while planning leaves its resource out of the plan, and plan text leaves out the idle.
    pub fn is_from_another_run(&self, error: &Diagnostic) -> bool {
        let is_whole = self.plan_is_whole() && self.plan.is_some_and(|plan| !plan.errored);
        let is_of_apply = !matches!(error.check, Check::InvalidPlan | Check::InvalidRead);
        let was_idle = matches!(error.problem, Problem::ActionChanged { planned: Action::NoOp, .. });
        let is_named = !error.address.resource_type().is_empty();
        is_whole && is_of_apply && is_named && !was_idle && self.change(&error.address).is_none()
    }

    /// Whether the log has progress lines, and nothing shows that some are missing.
    ///
    /// The engine only checks a resource once all that it refers to is done, so a log that lacks those was cut.
    pub fn log_is_whole(&self) -> bool {
        let is_unlogged = |used: &Address| {
            self.change(used).is_some_and(|change| change.action.is_replanned()) && !self.history.is_done(used)
        };
        *self.cache.log_is_whole.get_or_init(|| {
            let errors = self.history.records.iter().filter_map(|record| record.error);
            let mut checked = errors.filter(|error| error.check != Check::InvalidPlan);
            self.history.has_progress()
                && self
                    .tracer
                    .is_none_or(|tracer| !checked.any(|error| tracer.used_by(&error.address).iter().any(is_unlogged)))
        })
    }

    /// False if the change failed, or the log shows that it never finished.
    pub fn may_have_run(&self, address: &Address) -> bool {
        let is_seen = self.history.record(address).is_some_and(|record| record.is_done() || record.has_moves());
        !self.history.has_failed(address) && (is_seen || !self.log_is_whole())
    }

    /// Whether some resource may have changed a known value. `was_blank`: a new one can do that too.
    pub fn may_have_culprit(&self, was_blank: bool) -> bool {
        let any_ran = |test: fn(Action) -> bool| {
            self.changes().any(|change| test(change.action) && self.may_have_run(&change.address))
        };
        !self.plan_is_whole()
            || *self.cache.any_update_ran.get_or_init(|| any_ran(|action| action == Action::Update))
            || was_blank && *self.cache.any_create_ran.get_or_init(|| any_ran(Action::creates))
    }

    pub fn writers(&self) -> &Writers {
        self.cache.writers.get_or_init(|| Writers::among(self.changes()))
    }

    /// The resources that run a local command when this apply creates them.
    pub fn local_commands(&self) -> &HashSet<Address> {
        let runs_command = |change: &&Change| {
            let block = self.tracer.filter(|_| change.action.creates()).and_then(|it| it.block(&change.address));
            block.is_some_and(|block| block.provisioners.iter().any(|kind| kind == "local-exec"))
        };
        self.cache
            .local_commands
            .get_or_init(|| self.changes().filter(runs_command).map(|it| it.address.clone()).collect())
    }

    /// Whether the plan replaces some resource of that type because of `path`.
    pub fn forces_a_replacement(&self, resource_type: &str, path: &Path) -> bool {
        let keys = |change: &'a Change| {
            change.replace_paths.iter().map(|path| format!("{}{path}", change.address.resource_type()))
        };
        let forcing = self.cache.forcing.get_or_init(|| self.changes().flat_map(keys).collect());
        forcing.contains(&format!("{resource_type}{path}"))
    }

    /// Counts work that is not a look at a change.
    pub fn spend(&self, steps: usize) {
        self.budget.spend(steps);
    }

    /// Takes a step, and says whether the limit allows it. A loop that could be quadratic asks this in each round.
    pub fn may_go_on(&self) -> bool {
        self.budget.spend(1);
        self.budget.limits.allows(Limit::SearchSteps, self.budget.steps.get())
    }

    /// Whether the engine is older than that release of Terraform, if its version is known.
    pub fn engine_is_before(&self, release: &Version) -> Option<bool> {
        let of_fork = (self.engine == Engine::OpenTofu).then_some(FORK);
        self.versions.engine().or(of_fork.as_ref()).map(|version| version < release)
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
