//! Runs an analysis, and keeps its costly steps for the next: adding an error must not compare the plans again.

use std::rc::{Rc, Weak};

use super::inputs::Selection;
use super::notes::notes;
use super::runs::is_lesser_form;
use super::units;
use crate::diff::{Comparison, compare};
use crate::explain::{Foresight, explain, foresee};
use crate::model::{Case, Engine, Evidence, Plan, PlanForm, Sighting, Versions};
use crate::redact::{Redactor, Secrets};
use crate::report::{LivePlan, LiveUnit, Reader, Report, UnitAnalysis};

#[derive(Default)]
pub struct Analyser {
    units: Vec<UnitAnalyser>,
}

#[derive(Default)]
struct UnitAnalyser {
    comparison: Memo<(Sides, Vec<SchemasId>), Option<Comparison>>,
    foreseen: Memo<(Option<PlanId>, Versions, Engine), Foresight>,
}

/// Plan A, and plan B if there are two runs. Either run may lack the unit.
type Sides = Vec<Option<PlanId>>;
type PlanId = Identity<LivePlan>;
type SchemasId = Identity<Evidence>;

impl Analyser {
    pub fn report(&mut self, selection: &Selection<'_>, typed: &[Sighting]) -> Option<Reader> {
        let evidence = selection.evidence();
        if evidence.is_empty() {
            return None;
        }
        let (units, cases): (Vec<_>, Vec<_>) = units::sort(&selection.runs, &evidence).into_iter().unzip();
        self.units.resize_with(units.len(), UnitAnalyser::default);
        let analyses = self.units.iter_mut().zip(&units).zip(cases).map(|((analyser, unit), mut case)| {
            case.versions.0.extend_from_slice(typed);
            analyser.analyse(unit, case, selection)
        });
        let analyses: Vec<_> = analyses.collect();

        let in_inputs = selection.live.iter().flat_map(|live| live.secrets.iter().cloned());
        let across_inputs = analyses.iter().map(|analysis| Rc::new(Secrets::across_inputs(&analysis.case)));
        let redactor = Redactor::new(in_inputs.chain(across_inputs).collect());
        let runner =
            evidence.iter().filter_map(|piece| piece.label.as_ref().map_or(piece.runner, |it| it.runner)).min();
        let notes = notes(selection, &analyses);
        let report = Report::new(analyses, runner, notes);
        Some(Reader::live(report, redactor, units))
    }
}

impl UnitAnalyser {
    fn analyse<'a>(&'a mut self, live: &'a LiveUnit, case: Case<'a>, selection: &Selection<'_>) -> UnitAnalysis<'a> {
        let [a, b] = live.plans.each_ref().map(Option::as_ref);
        let plans = [a, b].map(|live| live.map(|live| live.plan()));
        let first = a.or(b);
        let versions = preferring(first, &case.versions);
        let case = Case { plan: first.map(|it| it.plan()), replan: a.and(plans[1]), versions, ..case };

        let has_two_runs = selection.runs.len() == 2;
        let schemas = selection.live.iter().flat_map(|live| &live.pieces).filter(|piece| piece.schemas.is_some());
        let key = (
            [a, b][..selection.runs.len()].iter().map(|live| live.map(Identity::of)).collect(),
            schemas.map(Identity::of).collect(),
        );
        let comparison = self.comparison.get(key, || has_two_runs.then(|| compare_sides(plans, &case))?).as_ref();

        let latest = match (a, b) {
            (Some(a), Some(b)) if is_lesser_form(b.plan(), a.plan()) => Some(a),
            _ if has_two_runs => b,
            _ => a,
        };
        let versions = preferring(latest, &case.versions);
        let foreseen = self.foreseen.get((latest.map(Identity::of), versions.clone(), case.engine), || {
            latest.map(|live| foresee(live.plan(), &live.graph, &versions, case.engine)).unwrap_or_default()
        });
        let explanation =
            explain(&case, first.map(|live| &live.graph), comparison.filter(|_| case.replan.is_some()), foreseen);
        UnitAnalysis { unit: live.unit.clone(), plans, case, comparison, explanation }
    }
}

/// A unit that only one run has is held against a plan without changes.
fn compare_sides(plans: [Option<&Plan>; 2], case: &Case<'_>) -> Option<Comparison> {
    if let [Some(_), Some(_)] = plans {
        return compare(case);
    }
    let nothing = Plan { form: PlanForm::Text, ..Plan::default() };
    let [plan, replan] = plans.map(|plan| plan.or(Some(&nothing)));
    compare(&Case { plan, replan, ..Case::default() })
        .map(|comparison| Comparison { warnings: Vec::new(), ..comparison })
}

/// Two plans may come from different releases. Of equally trusted versions the first counts, so this plan's go first.
fn preferring(plan: Option<&Rc<LivePlan>>, versions: &Versions) -> Versions {
    let is_own = |sighting: &Sighting| plan.is_some_and(|plan| plan.evidence().versions.contains(sighting));
    let (own, others): (Vec<_>, _) = versions.0.iter().cloned().partition(is_own);
    Versions([own, others].concat())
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
