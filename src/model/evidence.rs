//! What was understood of one input, and of all inputs together.

use super::{Action, Address, Block, Diagnostic, Engine, Event, Operation, OtherError, Plan, Runner, Schemas};
use super::{Sighting, Tolerated, Trace, UnitLabel, Versions};
use crate::hash::HashSet;
use crate::json::Slice;

/// What one input holds about one unit. Each list is in the order of the input.
#[derive(Default)]
pub struct Evidence {
    /// `None` for all that the input gives without naming a unit.
    pub label: Option<UnitLabel>,
    pub plans: Vec<Plan>,
    pub diagnostics: Vec<Diagnostic>,
    pub other_errors: Vec<OtherError>,
    pub events: Vec<Event>,
    pub tolerated: Vec<Tolerated>,
    pub versions: Vec<Sighting>,
    pub engine: Option<Engine>,
    /// The tool whose format the log has, also where it names no unit.
    pub runner: Option<Runner>,
    pub schemas: Option<Schemas>,
    /// The log says `Apply complete!` or `Destroy complete!`.
    pub apply_completed: bool,
    /// The resources that an apply got through, and that have no error after that.
    pub succeeded: HashSet<Address>,
    /// Signs of plans that may be missing.
    pub traces: Vec<Trace>,
    /// Whole sentences on what to know about the input.
    pub notes: Vec<String>,
    /// Whole sentences on what could not be read, outside the plans that were. No gate passes while there is one.
    pub gaps: Vec<String>,
    /// The text that was read, less its JSON documents. A line that no parser takes may still name a secret.
    pub texts: Vec<Slice>,
}

impl Evidence {
    /// Adds what comes later in the same input.
    pub fn append(&mut self, more: Self) {
        more.failed().for_each(|address| _ = self.succeeded.remove(address));
        self.succeeded.extend(more.succeeded);
        self.runner = self.runner.or(more.runner);
        self.plans.extend(more.plans);
        self.diagnostics.extend(more.diagnostics);
        self.other_errors.extend(more.other_errors);
        self.events.extend(more.events);
        self.tolerated.extend(more.tolerated);
        self.versions.extend(more.versions);
        self.engine = self.engine.or(more.engine);
        if let Some(schemas) = more.schemas {
            self.schemas.get_or_insert_default().0.extend(schemas.0);
        }
        self.apply_completed |= more.apply_completed;
        self.traces.extend(more.traces);
        self.notes.extend(more.notes);
        self.gaps.extend(more.gaps);
        self.texts.extend(more.texts);
    }

    fn failed(&self) -> impl Iterator<Item = &Address> {
        let others = self.other_errors.iter().filter_map(|error| error.address.as_ref());
        self.diagnostics.iter().map(|error| &error.address).chain(others)
    }

    pub fn has_errors(&self) -> bool {
        !self.diagnostics.is_empty() || !self.other_errors.is_empty()
    }

    /// Whether it shows that an apply ran.
    pub fn has_apply(&self) -> bool {
        self.apply_completed
            || self.events.iter().any(|event| event.operation != Operation::Read)
            || self.diagnostics.iter().any(|error| error.check.is_of_apply())
    }

    /// Whether it tells of an apply, or of errors.
    pub fn has_log(&self) -> bool {
        self.apply_completed
            || self.diagnostics.len() + self.other_errors.len() + self.events.len() + self.tolerated.len() > 0
    }
}

/// All inputs together, for one unit.
#[derive(Default)]
pub struct Case<'a> {
    /// Plan A: the one that was reviewed.
    pub plan: Option<&'a Plan>,
    /// Plan B.
    pub replan: Option<&'a Plan>,
    pub diagnostics: Vec<&'a Diagnostic>,
    pub other_errors: Vec<&'a OtherError>,
    pub events: Vec<&'a Event>,
    pub tolerated: Vec<&'a Tolerated>,
    pub versions: Versions,
    pub engine: Engine,
    pub schemas: Vec<&'a Schemas>,
    pub apply_completed: bool,
    /// As in [`Evidence`]. Logs count as being in the order in which they were given.
    pub succeeded: HashSet<&'a Address>,
}

impl<'a> Case<'a> {
    pub fn new(inputs: &[&'a Evidence]) -> Self {
        let mut plans = inputs.iter().flat_map(|input| &input.plans);
        let mut case = Self { plan: plans.next(), replan: plans.next(), ..Self::default() };
        for input in inputs {
            input.diagnostics.iter().for_each(|error| case.add_error(error));
            input.other_errors.iter().for_each(|error| case.add_other_error(error));
            case.events.extend(&input.events);
            case.tolerated.extend(&input.tolerated);
            case.versions.0.extend_from_slice(&input.versions);
            case.schemas.extend(&input.schemas);
            case.apply_completed |= input.apply_completed;
            case.succeeded.extend(&input.succeeded);
        }
        let named = inputs.iter().find_map(|input| input.engine);
        case.engine = named.or(case.plan.and_then(|plan| plan.engine)).unwrap_or_default();
        case
    }

    pub fn has_errors(&self) -> bool {
        !self.diagnostics.is_empty() || !self.other_errors.is_empty()
    }

    pub fn add_error(&mut self, error: &'a Diagnostic) {
        self.succeeded.remove(&error.address);
        self.diagnostics.push(error);
    }

    /// A repeat is left out.
    pub fn add_other_error(&mut self, error: &'a OtherError) {
        error.address.iter().for_each(|address| _ = self.succeeded.remove(address));
        if !self.other_errors.contains(&error) {
            self.other_errors.push(error);
        }
    }

    /// `diagnostics` without the repeats of a log that prints them twice.
    pub fn distinct_errors(&self) -> impl Iterator<Item = &'a Diagnostic> {
        let mut seen = HashSet::default();
        let key = |error: &'a Diagnostic| (&error.address, error.check, &error.path[..], &error.problem);
        self.diagnostics.iter().copied().filter(move |error| seen.insert(key(error)))
    }

    /// The resources that an apply got through after any error of theirs.
    pub fn recovered(&self) -> HashSet<&'a Address> {
        let with = |operation| -> HashSet<_> {
            self.events.iter().filter(|event| event.operation == operation).map(|event| &event.address).collect()
        };
        let (created, destroyed) = (with(Operation::Create), with(Operation::Destroy));
        // A log that first creates what the failed plan already has is the earlier one, wherever it was given.
        let is_earlier = |address: &Address| {
            let existed = self.plan.and_then(|plan| plan.change(address)).is_some_and(|it| it.action != Action::Create);
            existed && created.contains(address) && !destroyed.contains(address)
        };
        self.succeeded.iter().copied().filter(|address| !is_earlier(address)).collect()
    }

    pub fn plans(&self) -> impl Iterator<Item = &'a Plan> + use<'a> {
        self.plan.into_iter().chain(self.replan)
    }

    pub fn schema(&self, resource_type: &str) -> Option<&'a Block> {
        self.schemas.iter().find_map(|schemas| schemas.0.get(resource_type)).map(|block| &**block)
    }
}
