//! Runs an analysis, and keeps its costly steps for the next: adding an error must not compare the plans again.

use std::rc::{Rc, Weak};

use super::inputs::Selection;
use crate::diff::{Comparison, compare};
use crate::explain::{Foresight, explain, foresee};
use crate::model::{Case, Engine, Evidence, Sighting, Versions};
use crate::redact::{Redactor, Secrets};
use crate::report::{LivePlan, Reader, Report};
use crate::respond::words::{agreeing, counted};

#[derive(Default)]
pub struct Analyser {
    comparison: Memo<(Vec<PlanId>, Vec<SchemasId>), Option<Comparison>>,
    foreseen: Memo<(Option<PlanId>, Versions, Engine), Foresight>,
}

type PlanId = Identity<LivePlan>;
type SchemasId = Identity<Evidence>;

impl Analyser {
    pub fn report(&mut self, selection: &Selection<'_>, typed: Vec<Sighting>) -> Option<Reader> {
        let (evidence, plans) = (selection.evidence(), &selection.plans);
        if evidence.is_empty() {
            return None;
        }
        let (plan, replan) = (plans.first().map(|it| it.plan()), plans.get(1).map(|it| it.plan()));
        let mut case = Case { plan, replan, ..Case::new(&evidence) };
        case.versions.0.extend(typed);
        case.versions = preferring(plans.first(), &case.versions);

        let schemas = selection.live.iter().map(|live| &live.evidence).filter(|evidence| evidence.schemas.is_some());
        let key = (plans.iter().map(Identity::of).collect(), schemas.map(Identity::of).collect());
        let comparison = self.comparison.get(key, || compare(&case)).as_ref();
        let latest = plans.last();
        let versions = preferring(latest, &case.versions);
        let foreseen = self.foreseen.get((latest.map(Identity::of), versions.clone(), case.engine), || {
            latest.map(|live| foresee(live.plan(), &live.graph, &versions, case.engine)).unwrap_or_default()
        });
        let explanation = explain(&case, plans.first().map(|live| &live.graph), comparison, foreseen);

        let mut notes = notes(selection);
        notes.extend(explanation.limits.iter().map(ToString::to_string));

        let secrets = selection.live.iter().map(|live| Rc::clone(&live.secrets));
        let redactor = Redactor::new(secrets.chain([Rc::new(Secrets::across_inputs(&case))]).collect());
        Some(Reader::live(Report::new(&case, comparison, explanation, notes), redactor, plans.clone()))
    }
}

/// Two plans may come from different releases. Of equally trusted versions the first counts, so this plan's go first.
fn preferring(plan: Option<&Rc<LivePlan>>, versions: &Versions) -> Versions {
    let is_own = |sighting: &Sighting| plan.is_some_and(|plan| plan.evidence().versions.contains(sighting));
    let (own, others): (Vec<_>, _) = versions.0.iter().cloned().partition(is_own);
    Versions([own, others].concat())
}

fn notes(selection: &Selection<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    for note in selection.live.iter().flat_map(|live| &live.evidence.notes) {
        if !notes.contains(note) {
            notes.push(note.clone());
        }
    }
    if let unused @ 1.. = selection.unused_plans {
        let (plans, are) = (counted(unused, "more plan"), agreeing(unused, "is", "are"));
        notes.push(format!("Only the first two plans are compared: {plans} {are} not used."));
    }
    notes
}

/// The latest result of a function, with what it depends on.
struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        self.0.take_if(|(known, _)| *known != key);
        &self.0.get_or_insert_with(|| (key, make())).1
    }
}

/// Tells one loaded thing from every other, without keeping its memory alive.
struct Identity<T>(Weak<T>);

impl<T> Identity<T> {
    fn of(thing: &Rc<T>) -> Self {
        Self(Rc::downgrade(thing))
    }
}

impl<T> PartialEq for Identity<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}
