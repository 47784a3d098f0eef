//! What is known to have happened to each resource during the apply: from the log, and from a second plan.

use super::roles::Roles;
use super::shape;
use crate::diff::Comparison;
use crate::hash::HashMap;
use crate::model::{Address, Case, Check, Diagnostic, Event, Mode, Operation, Path, Plan, Stage, Tolerated, Value};

/// What shows that a value changed during the apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Witness {
    /// The ids in the progress lines.
    Progress,
    /// The `TF_LOG` warning about a legacy resource.
    Warning,
    /// The state that the second plan starts from.
    Replan,
}

/// A value that was planned as known, and came out different.
#[derive(Debug, Clone)]
pub struct Move {
    pub path: Path,
    pub was: Value,
    pub now: Value,
    pub witness: Witness,
}

impl Move {
    /// Whether it shows that `value`, at `path`, moved. A moved id also shows that of any attribute that equals it.
    pub fn speaks_for(&self, path: &Path, value: &Value) -> bool {
        self.path.overlaps(path) || self.is_twin_of(value)
    }

    pub fn is_twin_of(&self, value: &Value) -> bool {
        shape::scalar_text(value)
            .is_some_and(|text| shape::is_distinctive(text) && shape::scalar_text(&self.was) == Some(text))
    }
}

pub struct Record<'a> {
    pub address: &'a Address,
    events: Vec<&'a Event>,
    tolerated: Vec<&'a Tolerated>,
    /// Paths whose result, as the second plan has it, is not the planned one; with both whole objects.
    surprises: Vec<(&'a Path, &'a Value, &'a Value)>,
    /// A consistency error that names it.
    pub error: Option<&'a Diagnostic>,
}

impl Record<'_> {
    pub fn has(&self, operation: Operation, stage: Stage) -> bool {
        self.event(operation, stage).is_some()
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// Whether it was made, changed or read, to the end.
    pub fn is_done(&self) -> bool {
        self.events.iter().any(|event| event.stage == Stage::Complete && event.operation != Operation::Destroy)
    }

    /// Whether the current object was destroyed, and no other made since.
    pub fn is_gone(&self) -> bool {
        let mut completed = self.events.iter().filter(|event| event.stage == Stage::Complete && !event.deposed);
        completed.clone().any(|event| event.operation == Operation::Destroy)
            && !completed.any(|event| event.operation == Operation::Create)
    }

    pub fn has_moves(&self) -> bool {
        self.ids().is_some() || !self.tolerated.is_empty() || !self.surprises.is_empty()
    }

    pub fn moves(&self) -> Vec<Move> {
        let shown = |object: &Value, path: &Path| object.extract(path).unwrap_or_default();
        let surprises = self.surprises.iter().map(|&(path, planned, result)| Move {
            path: path.clone(),
            was: shown(planned, path),
            now: shown(result, path),
            witness: Witness::Replan,
        });
        let tolerated = self.tolerated.iter().flat_map(|warning| &warning.problems).map(|(path, problem)| {
            let (was, now) = problem.values();
            Move { path: path.clone(), was, now, witness: Witness::Warning }
        });
        let id = self.ids().map(|(was, now)| Move {
            path: Path::attribute("id"),
            was: was.into(),
            now: now.into(),
            witness: Witness::Progress,
        });
        surprises.chain(tolerated).chain(id).collect()
    }

    /// The id before and after an update, if they differ. A log may hold several runs: the last counts.
    fn ids(&self) -> Option<(&str, &str)> {
        let id = |stage| self.event(Operation::Modify, stage)?.id.as_deref();
        Some((id(Stage::Started)?, id(Stage::Complete)?)).filter(|(before, after)| before != after)
    }

    fn event(&self, operation: Operation, stage: Stage) -> Option<&Event> {
        self.events.iter().rev().copied().find(|event| event.operation == operation && event.stage == stage)
    }
}

#[derive(Default)]
pub struct History<'a> {
    /// In the order of the log.
    pub records: Vec<Record<'a>>,
    /// The log says that the apply ran to its end, and has no consistency error.
    pub succeeded: bool,
    /// Some value is seen to have moved.
    pub has_moves: bool,
    index: HashMap<Address, usize>,
}

impl<'a> History<'a> {
    pub fn of(case: &Case<'a>, roles: Roles<'a>, comparison: Option<&'a Comparison>) -> Self {
        let mut history = Self { succeeded: case.apply_completed && case.diagnostics.is_empty(), ..Self::default() };
        for event in &case.events {
            history.entry(&event.address).events.push(event);
        }
        for warning in case.tolerated.iter().filter(|warning| warning.check == Check::ResultAfterApply) {
            history.entry(&warning.address).tolerated.push(warning);
        }
        for diagnostic in &case.diagnostics {
            history.entry(&diagnostic.address).error = Some(diagnostic);
        }
        if let (Some(plan), Some(replan), Some(comparison)) = (roles.plan, roles.replan, comparison) {
            history.add_surprises(plan, replan, comparison);
        }
        history.has_moves = history.records.iter().any(Record::has_moves);
        history
    }

    fn add_surprises(&mut self, plan: &'a Plan, replan: &'a Plan, comparison: &'a Comparison) {
        for compared in comparison.resources.iter().filter(|compared| !compared.surprises.is_empty()) {
            if let (Some(a), Some(b)) = (compared.a, compared.b) {
                let (a, b) = (&plan.changes[a], &replan.changes[b]);
                let surprises = compared.surprises.iter().map(|surprise| (&surprise.path, a.after(), b.before()));
                self.entry(&a.address).surprises.extend(surprises);
            }
        }
    }

    pub fn record(&self, address: &Address) -> Option<&Record<'a>> {
        self.index.get(address).map(|&at| &self.records[at])
    }

    pub fn moves_of(&self, address: &Address) -> Vec<Move> {
        self.record(address).map(Record::moves).unwrap_or_default()
    }

    /// Whether the log has a progress line of some managed resource.
    pub fn has_progress(&self) -> bool {
        self.records.iter().any(|record| record.has_events() && record.address.mode() == Mode::Managed)
    }

    pub fn has_failed(&self, address: &Address) -> bool {
        self.record(address).is_some_and(|record| record.error.is_some())
    }

    pub fn is_done(&self, address: &Address) -> bool {
        self.record(address).is_some_and(Record::is_done)
    }

    fn entry(&mut self, address: &'a Address) -> &mut Record<'a> {
        let at = *self.index.entry(address.clone()).or_insert(self.records.len());
        if at == self.records.len() {
            let (events, tolerated, surprises) = Default::default();
            self.records.push(Record { address, events, tolerated, surprises, error: None });
        }
        &mut self.records[at]
    }
}
