//! One printed plan, or a piece of one, while it is being read.

use super::Totals;
use crate::hash::HashMap;
use crate::model::{Action, Address, Change, Plan, PlanForm, UnitLabel};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Changes,
    Drift,
    Deferred,
    Outputs,
    Invocations,
    FailedChecks,
}

#[derive(Default)]
pub struct Draft {
    /// Which of several configurations it is the plan of, if the text says so.
    pub unit: Option<UnitLabel>,
    pub plan: Plan,
    pub has_heading: bool,
    pub totals: Option<Totals>,
    /// No more resources belong to it.
    pub is_closed: bool,
    /// Positions in the plan's changes, by [`key`].
    index: HashMap<Address, usize>,
}

fn key(change: &Change) -> Address {
    let with_key = |key: &String| Address::new(&[change.address.as_str(), key].join(" "));
    change.deposed.as_ref().map_or_else(|| change.address.clone(), with_key)
}

impl Draft {
    pub fn of(unit: Option<UnitLabel>) -> Self {
        Self { unit, plan: Plan { form: PlanForm::Fragment, ..Plan::default() }, ..Self::default() }
    }

    pub fn is_blank(&self) -> bool {
        let Plan { changes, drift, outputs, deferred, invocations, .. } = &self.plan;
        changes.len() + drift.len() + outputs.len() + deferred.len() + invocations.len() == 0 && self.totals.is_none()
    }

    /// The position of this draft's change to the same object.
    pub fn position(&self, change: &Change) -> Option<usize> {
        self.index.get(&key(change)).copied()
    }

    pub fn has(&self, section: Section, change: &Change) -> bool {
        section == Section::Changes && self.position(change).is_some()
    }

    pub fn add(&mut self, section: Section, change: Change) {
        match section {
            Section::Changes => {
                self.index.insert(key(&change), self.plan.changes.len());
                self.plan.changes_mut().push(change);
            }
            Section::Drift => self.plan.drift.push(change),
            Section::Deferred => self.plan.deferred.push(change),
            Section::Outputs => self.plan.outputs.push(change),
            Section::Invocations => self.plan.invocations.push(change),
            Section::FailedChecks => self.plan.failed_checks.push(change),
        }
    }

    /// Of two changes at one address, a delete is that of a deposed object, whose key the stream does not give.
    pub fn add_streamed(&mut self, section: Section, mut change: Change) {
        if let Some(at) = self.position(&change).filter(|_| section == Section::Changes) {
            if change.action != Action::Delete {
                std::mem::swap(&mut self.plan.changes_mut()[at], &mut change);
            }
            change.deposed = Some(format!("unnamed-{}", self.plan.changes.len()));
        }
        self.add(section, change);
    }

    /// Closes a plan that prints no totals, with all that it has.
    pub fn end(&mut self) {
        self.totals = self.totals.or(Some(Totals::of(&self.plan)));
        self.is_closed = true;
    }

    /// A refresh-only plan lists its moves among the drift.
    pub fn end_as_refresh(&mut self) {
        if !self.is_closed {
            self.index.clear();
            let mut moves = std::mem::take(self.plan.changes_mut());
            self.plan.drift.append(&mut moves);
        }
        self.end();
    }

    /// Whether it has every change that its totals count.
    pub fn is_whole(&self) -> bool {
        self.totals.is_some_and(|stated| stated.is_reached_by(&self.plan))
    }
}
