//! Runs an analysis, and keeps its costly steps for the next: adding an error must not compare the plans again.

use std::rc::Rc;

use super::inputs::Selection;
use super::memo::{Identity, Memo};
use super::notes::notes;
use super::runs::is_lesser_form;
use super::sources::{Attached, Attacher, GivenSources};
use super::units;
use crate::diff::{Comparison, compare};
use crate::explain::{Foresight, explain, foresee};
use crate::model::{Case, Engine, Evidence, Plan, PlanForm, Sighting, Unit, Versions};
use crate::redact::{Redactor, Secrets};
use crate::report::{LivePlan, Reader, Report, UnitAnalysis};

#[derive(Default)]
pub struct Analyser {
    sources: GivenSources,
    units: Vec<(Attacher, UnitAnalyser)>,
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
        let (mut units, cases): (Vec<_>, Vec<_>) = units::sort(&selection.runs, &evidence).into_iter().unzip();
        self.units.resize_with(units.len(), Default::default);
        let (sources, mut analyses, mut misfits) = (self.sources.of(selection), Vec::new(), Vec::new());
        for (((attacher, analyser), unit), mut case) in self.units.iter_mut().zip(&mut units).zip(cases) {
            case.versions.0.extend_from_slice(typed);
            let attached = attacher.attach(unit, &case, sources);
            unit.plans.clone_from(&attached.plans);
            misfits.push(&attached.notes[..]);
            analyses.push(analyser.analyse(unit.unit.clone(), attached, case, selection));
        }

        let in_inputs = selection.live.iter().flat_map(|live| live.secrets.iter().cloned());
        let across_inputs = analyses.iter().map(|analysis| Rc::new(Secrets::across_inputs(&analysis.case)));
        let redactor = Redactor::new(in_inputs.chain(across_inputs).collect());
        let runner =
            evidence.iter().filter_map(|piece| piece.label.as_ref().map_or(piece.runner, |it| it.runner)).min();
        let notes = notes(selection, &analyses, &misfits);
        let report = Report::new(analyses, runner, notes);
        Some(Reader::live(report, redactor, units))
    }
}

impl UnitAnalyser {
    fn analyse<'a>(
        &'a mut self,
        unit: Option<Unit>,
        live: &'a Attached,
        case: Case<'a>,
        selection: &Selection<'_>,
    ) -> UnitAnalysis<'a> {
        let [a, b] = live.plans.each_ref().map(Option::as_ref);
        let plans = [a, b].map(|live| live.map(|live| live.plan()));
        let first = a.or(b).or(live.stand_in.as_ref());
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
        UnitAnalysis { unit, plans, case, comparison, explanation }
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
