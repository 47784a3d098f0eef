//! What was understood of one input, and of all inputs together.

use super::{Block, Diagnostic, Engine, Event, OtherError, Plan, Schemas, Sighting, Tolerated, UnitLabel, Versions};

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
    pub schemas: Option<Schemas>,
    /// The log says `Apply complete!` or `Destroy complete!`.
    pub apply_completed: bool,
    /// Whole sentences on what to know about the input.
    pub notes: Vec<String>,
    /// Whole sentences on what could not be read, outside the plans that were. No gate passes while there is one.
    pub gaps: Vec<String>,
}

impl Evidence {
    /// Adds what comes later in the same input.
    pub fn append(&mut self, more: Self) {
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
        self.notes.extend(more.notes);
        self.gaps.extend(more.gaps);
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
}

impl<'a> Case<'a> {
    pub fn new(inputs: &[&'a Evidence]) -> Self {
        let mut plans = inputs.iter().flat_map(|input| &input.plans);
        let mut case = Self { plan: plans.next(), replan: plans.next(), ..Self::default() };
        for input in inputs {
            case.diagnostics.extend(&input.diagnostics);
            case.other_errors.extend(&input.other_errors);
            case.events.extend(&input.events);
            case.tolerated.extend(&input.tolerated);
            case.versions.0.extend_from_slice(&input.versions);
            case.schemas.extend(&input.schemas);
            case.apply_completed |= input.apply_completed;
        }
        let named = inputs.iter().find_map(|input| input.engine);
        case.engine = named.or(case.plan.and_then(|plan| plan.engine)).unwrap_or_default();
        case
    }

    pub fn plans(&self) -> impl Iterator<Item = &'a Plan> + use<'a> {
        self.plan.into_iter().chain(self.replan)
    }

    pub fn schema(&self, resource_type: &str) -> Option<&'a Block> {
        self.schemas.iter().find_map(|schemas| schemas.0.get(resource_type)).map(|block| &**block)
    }
}
