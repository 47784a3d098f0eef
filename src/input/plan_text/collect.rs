//! Decides which of the plans that a text prints are one plan, and which are plans A and B.

use std::rc::Rc;

use super::draft::{Draft, Section};
use crate::input::MAX_PLANS;
use crate::model::{Change, Evidence, Plan, PlanForm};

/// The drafts that make up one plan.
struct Group {
    all: Draft,
    units: Vec<String>,
    is_whole: bool,
    /// Some draft's totals count more than it shows.
    is_short: bool,
    /// Addresses that more than one unit has.
    clashes: usize,
}

pub fn plans(drafts: Vec<Draft>, failed_unit: Option<&str>, evidence: &mut Evidence) {
    let mut groups: Vec<Group> = Vec::new();
    // Totals alone are a summary of a plan that is not there.
    let is_plan = |draft: &Draft| {
        !draft.is_blank() && (draft.is_whole() || !draft.plan.changes.is_empty() || draft.totals.is_none())
    };
    for draft in drafts.into_iter().filter(is_plan) {
        if let Some(group) = groups.iter_mut().find(|group| group.is_repeated_by(&draft)) {
            group.take_repeat(draft);
        } else if let Some(group) = groups.iter_mut().find(|group| group.has_room_for(&draft)) {
            let has_failed = failed_unit == Some(&draft.unit);
            group.take_part(draft, has_failed);
        } else if groups.len() < MAX_PLANS {
            groups.push(Group::of(draft));
        }
    }
    // A CI job prints the plan, and then its JSON, which says all that the text does and more.
    groups.retain(|group| !evidence.plans.iter().any(|json| group.is_text_of(json)));
    for group in groups {
        evidence.engine = evidence.engine.or(group.all.plan.engine);
        for note in group.notes() {
            if !evidence.notes.contains(&note) {
                evidence.notes.push(note);
            }
        }
        evidence.plans.push(group.into_plan());
    }
}

fn is_same(one: &Change, other: &Change) -> bool {
    let is_same_action = one.action == other.action || one.action.replaces() && other.action.replaces();
    is_same_action && !one.before().differs(other.before()) && !one.after().differs(other.after())
}

impl Group {
    fn of(draft: Draft) -> Self {
        let (is_whole, is_short) = (draft.is_whole(), draft.totals.is_some() && !draft.is_whole());
        Self { units: vec![draft.unit.clone()], is_whole, is_short, clashes: 0, all: draft }
    }

    /// `apply` prints the plan again, and people quote parts of it.
    fn is_repeated_by(&self, draft: &Draft) -> bool {
        let twins = || {
            draft.plan.changes.iter().map(|change| Some((change, &self.all.plan.changes[self.all.position(change)?])))
        };
        let shared = twins().flatten().count();
        let is_part = shared == draft.plan.changes.len()
            && (!draft.is_whole() || self.units.len() > 1 || shared == self.all.plan.changes.len());
        let completes = !self.is_whole && shared > 0;
        self.knows(&draft.unit) && (is_part || completes) && twins().flatten().all(|(one, other)| is_same(one, other))
    }

    fn take_repeat(&mut self, draft: Draft) {
        if !self.is_whole
            && self.units.len() == 1
            && draft.is_whole()
            && draft.plan.changes.len() >= self.all.plan.changes.len()
        {
            *self = Self::of(draft);
            return;
        }
        for change in Rc::unwrap_or_clone(draft.plan.changes) {
            match self.all.position(&change) {
                // A list of headers may come before the plan itself.
                Some(at) if shows_no_values(&self.all.plan.changes[at]) => self.all.plan.changes_mut()[at] = change,
                Some(_) => {}
                None => self.all.add(Section::Changes, change),
            }
        }
        if self.all.plan.outputs.is_empty() {
            self.all.plan.outputs = draft.plan.outputs;
        }
    }

    fn knows(&self, unit: &str) -> bool {
        unit.is_empty() || self.units.iter().rev().take(1000).any(|known| known == unit || known.is_empty())
    }

    /// Plans of other units, and plans that have no resource in common, are not two versions of one plan.
    fn has_room_for(&self, draft: &Draft) -> bool {
        !self.knows(&draft.unit) || draft.plan.changes.iter().all(|change| self.all.position(change).is_none())
    }

    fn take_part(&mut self, draft: Draft, has_failed: bool) {
        self.is_whole &= draft.is_whole();
        self.is_short |= draft.totals.is_some() && !draft.is_whole();
        if draft.is_whole() && !draft.plan.changes.is_empty() || !self.knows(&draft.unit) {
            self.units.push(draft.unit);
        }
        let Plan { changes, outputs, drift, deferred, errored, incomplete, engine, .. } = draft.plan;
        for change in Rc::unwrap_or_clone(changes) {
            let Some(at) = self.all.position(&change) else {
                self.all.add(Section::Changes, change);
                continue;
            };
            self.clashes += 1;
            if has_failed {
                self.all.plan.changes_mut()[at] = change;
            }
        }
        let plan = &mut self.all.plan;
        plan.outputs.extend(outputs);
        plan.drift.extend(drift);
        plan.deferred.extend(deferred);
        plan.errored |= errored;
        plan.incomplete |= incomplete;
        plan.engine = plan.engine.or(engine);
    }

    fn is_text_of(&self, json: &Plan) -> bool {
        let mut current = self.all.plan.changes.iter().filter(|change| change.deposed.is_none());
        current.all(|change| {
            json.change(&change.address).is_some_and(|twin| {
                twin.action.replaces() == change.action.replaces()
                    && (twin.action.replaces() || twin.action == change.action)
            })
        })
    }

    fn notes(&self) -> Vec<String> {
        let plan = &self.all.plan;
        let is_stream = plan.form == PlanForm::Stream;
        let mut notes = Vec::new();
        if self.units.len() > 1 {
            notes.push(format!(
                "The text has the plans of {} configurations, which are shown as one.",
                self.units.len()
            ));
        }
        if self.clashes > 0 {
            notes.push("Some addresses occur in several configurations. Each is shown once, from the one that failed or else the first.".into());
        }
        let fixed = [
            (
                is_stream,
                "The -json stream has no values, and does not tell the order of a replacement. `terraform show -json` gives both.",
            ),
            (self.is_short, "The plan text lacks some of the changes that its totals count."),
            (
                !self.is_whole && !self.is_short && !is_stream,
                "The plan text is a fragment, so the plan may have more changes.",
            ),
            (
                plan.errored,
                "Planning failed, so this plan lists only the changes that were worked out before the error.",
            ),
            (plan.incomplete, "The plan is partial: it was made with -target, or has deferred changes."),
        ];
        notes.extend(fixed.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned()));
        notes
    }

    fn into_plan(self) -> Plan {
        let mut plan = self.all.plan;
        if self.is_whole && plan.form == PlanForm::Fragment {
            plan.form = PlanForm::Text;
        }
        // Outputs and drift have one entry for an address too.
        for changes in [&mut plan.outputs, &mut plan.drift] {
            let mut seen = Draft::default();
            for change in std::mem::take(changes) {
                if !seen.has(Section::Changes, &change) {
                    seen.add(Section::Changes, change);
                }
            }
            *changes = Rc::unwrap_or_clone(seen.plan.changes);
        }
        plan
    }
}

fn shows_no_values(change: &Change) -> bool {
    [change.before(), change.after()].iter().all(|side| side.as_object().is_none_or(crate::model::Object::is_empty))
}
