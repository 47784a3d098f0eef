//! Runs an analysis, and keeps its costly steps for the next: adding an error must not compare the plans again.

use std::rc::Rc;

use super::baseline::{Baseline, BaselineSources, Reviewer, excuse_edited};
use super::coverage::{self, Missing};
use super::fit;
use super::inputs::Live;
use super::memo::{Identity, Memo};
use super::notes::notes;
use super::selection::Selection;
use super::sources::{Attached, Attacher, GivenSources};
use super::twins::is_lesser_form;
use super::units::{self, Sorted};
use super::versions;
use crate::baseline::Misfit;
use crate::diff::{Comparison, compare};
use crate::errors;
use crate::explain::{Explanation, Finding, Foresight, explain, foresee, foresee_rehearsed};
use crate::live::{LivePlan, LiveUnit};
use crate::model::{Case, Engine, Evidence, Plan, PlanForm, Sighting, Unit, Versions};
use crate::phrase::phrase;
use crate::protocol::Setup;
use crate::redact::{Redactor, Secrets};
use crate::report::{Reader, Report, Standing, UnitAnalysis};
use crate::respond::MOST_CHANGES_AT_ONCE;

/// Stands in a preliminary report as its headline, and as a gap.
pub const NOT_YET_CHECKED: &str = "Not yet checked for signs of an inconsistent final plan.";

#[derive(Default)]
pub struct Analyser {
    sources: GivenSources,
    baseline: BaselineSources,
    /// Why no unit of the latest report could use the baseline that was given.
    pub baseline_misfit: Option<Misfit>,
    /// The latest report lacks what its plan foretells.
    pub is_preliminary: bool,
    units: Vec<(Attacher, UnitAnalyser)>,
}

/// What the analyses of all units go by.
struct Shared<'a> {
    selection: &'a Selection<'a>,
    baseline: Baseline<'a>,
    is_preliminary: bool,
}

#[derive(Default)]
struct UnitAnalyser {
    reviewer: Reviewer,
    /// It also depends on whether the edits between the two plans are known.
    comparison: Memo<(Sides, Vec<SchemasId>, bool), Option<Comparison>>,
    /// From the latest plan, and from A where that still stands beside it.
    foreseen: [Foreseen; 2],
}

/// Plan A, and plan B if there are two runs. Either run may lack the unit.
type Sides = Vec<Option<PlanId>>;
/// The flag says that the plan has been rehearsed.
type Foreseen = Memo<(Option<PlanId>, Versions, Engine, bool), Foresight>;
type PlanId = Identity<LivePlan>;
type SchemasId = Identity<Evidence>;

impl Analyser {
    /// Why the latest analysis used the given sources for none of its units.
    pub fn sources_misfit(&self) -> Option<&fit::Misfit> {
        let all = self.units.iter().filter_map(|(attacher, _)| attacher.latest());
        let mut tried = all.filter(|it| it.stand_in.is_some() || it.plans.iter().any(Option::is_some));
        tried.clone().find_map(|it| it.misfit.as_ref()).filter(|_| tried.all(|it| it.misfit.is_some()))
    }

    pub fn report(&mut self, selection: &Selection<'_>, setup: &Setup) -> Option<Reader> {
        self.is_preliminary = false;
        let evidence = selection.evidence();
        if evidence.is_empty() {
            return None;
        }
        let missing = coverage::missing(selection);
        let unplanned: Vec<_> = missing.iter().filter(|it| it.is_unit()).filter_map(|it| it.label).collect();
        let mut sorted = units::sort(&selection.runs, &evidence, &unplanned);
        let together = sorted.len();
        sorted.extend(
            selection
                .apart()
                .flat_map(|live| units::sort(&[], &live.pieces.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &[])),
        );
        self.units.resize_with(sorted.len(), Default::default);
        let (sources, baseline) = (self.sources.of(selection), self.baseline.of(&selection.baseline));
        self.is_preliminary =
            setup.is_hurried && selection.baseline.is_empty() && is_slow_to_foresee(&sorted, sources.is_some());
        let (shared, typed) =
            (Shared { selection, baseline, is_preliminary: self.is_preliminary }, versions::typed(setup));
        let (mut units, mut analyses, mut attachments) = (Vec::new(), Vec::new(), Vec::new());
        for ((attacher, analyser), Sorted { mut live, mut case, is_a_superseded }) in self.units.iter_mut().zip(sorted)
        {
            let is_apart = units.len() >= together;
            case.versions.0.extend_from_slice(&typed);
            let attached = attacher.attach(&live, &case, sources.filter(|_| !is_apart));
            live.plans.clone_from(&attached.plans);
            attachments.push(attached);
            let is_unplanned = |it: &Missing<'_>| it.is_unit() && it.label.map(|it| &it.unit) == live.unit.as_ref();
            let standing = match live.plans {
                _ if is_apart => Standing::Apart,
                [None, None] if missing.iter().any(is_unplanned) => Standing::Unplanned,
                [Some(_), _] if selection.runs.len() == 2 && !is_a_superseded => Standing::BothPlansCount,
                _ => Standing::Ordinary,
            };
            analyses.push(analyser.analyse(live.unit.clone(), standing, attached, case, &shared));
            units.push(live);
        }

        let mut reviews = analyses.iter().map(|analysis| analysis.review);
        let is_reviewed = reviews.clone().any(|review| matches!(review, Ok(Some(_))));
        self.baseline_misfit = reviews.find_map(|review| review.as_ref().err()).filter(|_| !is_reviewed).cloned();

        // An input that does not fit may still hold a secret that another shows.
        let given = selection
            .live
            .iter()
            .chain(&selection.baseline)
            .copied()
            .chain(selection.misfits.iter().map(|(_, live, _)| *live));
        let originals = given.clone().map(Live::original).collect();
        let in_inputs = given.flat_map(|live| live.secrets.iter().cloned());
        let plans = attachments.iter().flat_map(|attached| attached.plans.iter().flatten().chain(&attached.stand_in));
        let in_inputs = in_inputs.chain(plans.map(|live| live.configured_secrets()));
        let across_inputs = analyses.iter().map(|analysis| Rc::new(Secrets::across_inputs(&analysis.case)));
        let in_baselines = analyses.iter().filter_map(|analysis| {
            let review = analysis.review.as_ref().ok()?.as_ref()?;
            Some(Rc::new(Secrets::in_baseline(&review.baseline, analysis.plans[analysis.latest]?)))
        });
        let redactor = Redactor::new(in_inputs.chain(across_inputs).chain(in_baselines).collect(), originals);
        let runner =
            evidence.iter().filter_map(|piece| piece.label.as_ref().map_or(piece.runner, |it| it.runner)).min();
        let mut notes = notes(selection, &analyses, &attachments, &missing);
        if self.is_preliminary {
            notes.add_evident_gap(NOT_YET_CHECKED);
        }
        let report = Report::new(analyses, runner, notes);
        Some(Reader::live(report, redactor, units))
    }
}

impl UnitAnalyser {
    fn analyse<'a>(
        &'a mut self,
        unit: Option<Unit>,
        standing: Standing,
        live: &'a Attached,
        case: Case<'a>,
        Shared { selection, baseline, is_preliminary }: &Shared<'_>,
    ) -> UnitAnalysis<'a> {
        let [a, b] = live.plans.each_ref().map(Option::as_ref);
        let plans = [a, b].map(|live| live.map(|live| live.plan()));
        let first = a.or(b).or(live.stand_in.as_ref());
        let versions = preferring(first, &case.versions);
        let case = Case { plan: first.map(|it| it.plan()), replan: a.and(plans[1]), versions, ..case };

        let has_two_runs = selection.runs.len() == 2 && standing != Standing::Apart;
        let latest = match (a, b) {
            (Some(a), Some(b)) if is_lesser_form(b.plan(), a.plan()) => Some(a),
            _ if has_two_runs => b,
            _ => a,
        };
        let review = self.reviewer.review([a.filter(|_| has_two_runs), latest], baseline, unit.as_ref());
        let between = review.as_ref().ok().and_then(Option::as_ref).filter(|_| selection.baseline.is_empty());
        let schemas = selection.live.iter().flat_map(|live| &live.pieces).filter(|piece| piece.schemas.is_some());
        let key = (
            [a, b][..selection.runs.len()].iter().map(|live| live.map(Identity::of)).collect(),
            schemas.map(Identity::of).collect(),
            between.is_some(),
        );
        let compare = || {
            let mut comparison = has_two_runs.then(|| compare_sides(plans, &case))??;
            between.zip(plans[1]).into_iter().for_each(|(review, b)| excuse_edited(&mut comparison, review, b));
            Some(comparison)
        };
        let comparison = self.comparison.get(key, compare).as_ref();

        let standing_a =
            a.filter(|a| standing == Standing::BothPlansCount && latest.is_none_or(|it| !Rc::ptr_eq(a, it)));
        let [in_latest, in_a] = &mut self.foreseen;
        let [foreseen, foreseen_in_a] =
            [(in_latest, latest.filter(|_| !is_preliminary)), (in_a, standing_a)].map(|(memo, plan)| {
                let versions = preferring(plan, &case.versions);
                let rehearsal = plan.and_then(|live| live.rehearsal.get());
                let key = (plan.map(Identity::of), versions.clone(), case.engine, rehearsal.is_some());
                memo.get(key, || match (plan, rehearsal) {
                    (Some(live), Some(it)) => foresee_rehearsed(live.plan(), &live.graph, &versions, case.engine, it),
                    (Some(live), None) => foresee(live.plan(), &live.graph, &versions, case.engine),
                    (None, _) => Foresight::default(),
                })
            });
        let mut explanation =
            explain(&case, first.map(|live| &live.graph), comparison.filter(|_| case.replan.is_some()), foreseen);
        // Where the log shows an apply of A, that has the last word.
        if case.events.is_empty() && case.diagnostics.is_empty() {
            add_foreseen_in_a(&mut explanation, foreseen_in_a);
        }
        let rehearsal = latest.and_then(|live| live.rehearsal.get());
        let errors = errors::explain(&errors::Run::new(&case, &|| first.map(|live| live.account())));
        let latest = usize::from(latest.zip(b).is_some_and(|(latest, b)| Rc::ptr_eq(latest, b)));
        UnitAnalysis { unit, standing, plans, latest, review, case, comparison, explanation, errors, rehearsal }
    }
}

/// Whether all there is to analyse is one large plan with its sources, each of whose changes has to be evaluated.
fn is_slow_to_foresee(units: &[Sorted<'_>], are_sources_given: bool) -> bool {
    let [Sorted { live: LiveUnit { plans: [Some(only), None], .. }, case, .. }] = units else { return false };
    let plan = only.plan();
    let has_other_news = plan.errored || case.has_errors();
    let mut changes = plan.changes.iter().filter(|change| !change.is_idle());
    let has_sources = are_sources_given || plan.configuration.sources.is_some();
    has_sources && !has_other_news && changes.nth(MOST_CHANGES_AT_ONCE).is_some()
}

/// Adds what only plan A foretells.
fn add_foreseen_in_a(explanation: &mut Explanation, foreseen: &Foresight) {
    let known = explanation.findings.len();
    for finding in &foreseen.findings {
        let is_told = |it: &Finding| {
            (&it.address, &it.pattern) == (&finding.address, &finding.pattern) && it.confidence <= finding.confidence
        };
        if !explanation.findings[..known].iter().any(is_told) {
            let mut finding = Finding { is_about_plan_a: true, ..finding.clone() };
            finding.evidence.insert(0, phrase!("This is about plan A. Plan B may be of another environment."));
            explanation.findings.push(finding);
        }
    }
    explanation.findings.sort_by_key(|finding| (finding.basis, finding.confidence));
    explanation.limits.extend(&foreseen.limits);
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
