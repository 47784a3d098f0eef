//! Puts the results of an analysis together. No value is parsed or copied here.

use std::rc::Rc;

use super::{Breach, ComparisonReport, Difference, FORMAT, OtherError, PlanReport, Report, ReportedError, Scope};
use crate::baseline::{Reviewed, SourceEdit};
use crate::diff::{Compared, Comparison, Relation, Violation, note_sets, reported_drift};
use crate::errors::Explained;
use crate::explain::{Aftermath, Explanation, Finding};
use crate::model::{Action, Case, Change, Check, Diagnostic, Plan, PlanForm, Runner, Unit, Versions};
use crate::rehearse::Rehearsal;
use crate::why::Cause;

/// What was found out about one unit.
pub struct UnitAnalysis<'a> {
    pub unit: Option<Unit>,
    pub standing: Standing,
    /// A and B.
    pub plans: [Option<&'a Plan>; 2],
    /// Which of them is still to be applied.
    pub latest: usize,
    /// Of the latest plan.
    pub review: &'a Reviewed,
    pub case: Case<'a>,
    pub comparison: Option<&'a Comparison>,
    pub explanation: Explanation,
    /// One for each of the case's other errors.
    pub errors: Vec<Explained>,
    pub rehearsal: Option<&'a Rehearsal>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Ordinary,
    /// There are two runs, and nothing shows that B takes the place of this unit's plan A.
    BothPlansCount,
    /// The run names the unit, and has no plan of it.
    Unplanned,
    /// Errors of another run.
    Apart,
}

impl UnitAnalysis<'_> {
    /// How many destroys in plan A still count, and are not in B as well.
    pub fn destroys_only_in_a(&self) -> usize {
        let ([Some(a), b], Standing::BothPlansCount) = (self.plans, self.standing) else { return 0 };
        let is_in_b =
            |change: &Change| b.and_then(|b| b.change(&change.address)).is_some_and(|it| it.action.destroys());
        a.changes.iter().filter(|change| change.action.destroys() && !is_in_b(change)).count()
    }
}

const RECOVERED: &str =
    "A later apply got through what had failed, so only \"Stop it recurring\" still applies to that.";

/// Whole sentences about the inputs, each once.
#[derive(Default)]
pub struct Notes {
    all: Vec<String>,
    gaps: Vec<String>,
}

impl Notes {
    pub fn add(&mut self, note: &str) {
        extend_distinct(&mut self.all, &[note.into()]);
    }

    /// A note on something that was not read or examined.
    pub fn add_gap(&mut self, gap: &str) {
        self.add(gap);
        self.add_evident_gap(gap);
    }

    /// A gap that a reader sees without being told.
    pub fn add_evident_gap(&mut self, gap: &str) {
        extend_distinct(&mut self.gaps, &[gap.into()]);
    }
}

fn extend_distinct<T: PartialEq + Clone>(list: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}

impl Report {
    pub fn new(units: Vec<UnitAnalysis<'_>>, runner: Option<Runner>, notes: Notes) -> Self {
        let mut report = Self {
            format: FORMAT,
            plandiff: env!("CARGO_PKG_VERSION").into(),
            scope: Scope::All,
            engine: units.first().map(|unit| unit.case.engine).unwrap_or_default(),
            runner,
            units: units.iter().filter_map(|analysis| analysis.unit.clone()).collect(),
            unplanned: units
                .iter()
                .filter(|it| it.standing == Standing::Unplanned)
                .filter_map(|it| it.unit.clone())
                .collect(),
            versions: Versions::default(),
            findings: Vec::new(),
            aftermath: None,
            more_aftermaths: Vec::new(),
            apply_completed: !units.is_empty() && units.iter().all(|unit| was_applied(&unit.case)),
            diagnostics: Vec::new(),
            other_errors: Vec::new(),
            notes: notes.all,
            gaps: notes.gaps,
            plans: [0, 1].into_iter().filter_map(|side| plan_report(&units, side)).collect(),
            comparison: comparison_report(&units),
        };
        let (apart, together): (Vec<_>, Vec<_>) = units.into_iter().partition(|unit| unit.standing == Standing::Apart);
        let has_several = together.len() > 1;
        together.into_iter().for_each(|unit| report.add(unit));
        if has_several {
            report.findings.sort_by_key(|finding| (finding.basis, finding.confidence));
        }
        if !apart.is_empty() {
            apart.into_iter().for_each(|unit| report.add(unit));
            report.findings.sort_by_key(|finding| finding.basis);
        }
        report
    }

    fn add(&mut self, UnitAnalysis { unit, standing, case, explanation, errors, .. }: UnitAnalysis<'_>) {
        if standing != Standing::Apart {
            extend_distinct(&mut self.versions.0, &case.versions.0);
        }
        self.findings.extend(explanation.findings.into_iter().map(|finding| Finding { unit: unit.clone(), ..finding }));
        self.diagnostics.extend(case.diagnostics.iter().map(|error| reported_error(error, unit.clone())));
        let explained = case.other_errors.iter().zip(errors);
        self.other_errors.extend(explained.map(|(error, explained)| OtherError::new(error, explained, unit.clone())));
        let has_failed = explanation.aftermath.is_some();
        let aftermath = explanation.aftermath.and_then(|it| Aftermath { unit, ..it }.after(&case.recovered()));
        if has_failed && aftermath.is_none() {
            extend_distinct(&mut self.notes, &[RECOVERED.into()]);
        }
        match self.aftermath {
            None => self.aftermath = aftermath,
            Some(_) => self.more_aftermaths.extend(aftermath),
        }
    }
}

fn was_applied(case: &Case<'_>) -> bool {
    case.apply_completed && !case.has_errors() && case.plans().count() == 1
}

fn reported_error(error: &Diagnostic, unit: Option<Unit>) -> ReportedError {
    let Diagnostic { check, address, path, problem, .. } = error;
    // This list goes by the error's heading, and a bad read shares that of a bad result.
    let diagnostic = if *check == Check::InvalidRead { Check::InvalidResult } else { *check };
    ReportedError { unit, diagnostic, address: address.clone(), path: path.clone(), kind: problem.kind() }
}

/// Plan A or B of all units as one.
fn plan_report(units: &[UnitAnalysis<'_>], side: usize) -> Option<PlanReport> {
    let plans: Vec<_> = units.iter().filter_map(|analysis| Some((analysis, analysis.plans[side]?))).collect();
    let listed = |change: &Change, analysis: &UnitAnalysis<'_>| {
        let change = Change { unit: analysis.unit.clone(), ..change.clone() };
        if change.action == Action::Update || change.action.replaces() {
            with_sets(change, &analysis.case)
        } else {
            change
        }
    };
    let all = |list: fn(&Plan) -> &[Change]| -> Vec<_> {
        plans
            .iter()
            .flat_map(|&(analysis, plan)| list(plan).iter().map(move |change| listed(change, analysis)))
            .collect()
    };
    let drift = plans.iter().flat_map(|&(analysis, plan)| {
        reported_drift(plan, analysis.case.versions.engine()).into_iter().map(move |change| listed(change, analysis))
    });
    let drift: Vec<_> = drift.collect();
    // The form tells the reader what may be missing, so the one that shows least stands for all.
    let forms = [PlanForm::Fragment, PlanForm::Stream, PlanForm::Text];
    let least = forms.into_iter().find(|form| plans.iter().any(|(_, plan)| plan.form == *form));
    let latest = plans.iter().map(|(analysis, _)| analysis).filter(|analysis| analysis.latest == side);
    let reviews: Vec<_> = latest.filter_map(|it| Some((&it.unit, it.review.as_ref().ok()?.as_ref()?))).collect();
    let edits = reviews
        .iter()
        .flat_map(|&(unit, it)| it.edits.iter().map(|edit| SourceEdit { unit: unit.clone(), ..edit.clone() }));
    let unexplained = reviews
        .iter()
        .flat_map(|&(unit, it)| it.unexplained.iter().map(|cause| Cause { unit: unit.clone(), ..cause.clone() }));
    Some(PlanReport {
        source_edits: (!reviews.is_empty()).then(|| edits.collect()),
        unexplained: unexplained.collect(),
        form: least.unwrap_or(plans.first()?.1.form),
        errored: plans.iter().any(|(_, plan)| plan.errored),
        resources: match plans[..] {
            [(analysis, only)] if analysis.unit.is_none() && analysis.case.schemas.is_empty() => {
                Rc::clone(&only.changes)
            }
            _ => all(|plan| &plan.changes).into(),
        },
        deferred: all(|plan| &plan.deferred),
        minor_drift: plans.iter().map(|(_, plan)| plan.drift.len()).sum::<usize>() - drift.len(),
        drift,
        outputs: all(|plan| &plan.outputs).into_iter().filter(|output| !output.is_idle()).collect(),
        invocations: all(|plan| &plan.invocations),
        failed_checks: all(|plan| &plan.failed_checks),
        ..PlanReport::default()
    })
}

fn comparison_report(units: &[UnitAnalysis<'_>]) -> Option<ComparisonReport> {
    let compared: Vec<_> = units.iter().filter_map(|analysis| Some((analysis, analysis.comparison?))).collect();
    let all = |found: fn(&Comparison) -> &[Compared], list: fn(&Plan) -> &[Change]| {
        let of_unit = compared.iter().flat_map(|&(analysis, comparison)| {
            let sides = analysis.plans.map(|plan| plan.map(list).unwrap_or_default());
            found(comparison).iter().filter_map(move |found| difference(found, sides, analysis))
        });
        of_unit.collect()
    };
    let mut warnings = Vec::new();
    compared.iter().for_each(|(_, comparison)| extend_distinct(&mut warnings, &comparison.warnings));
    let holds = |relation: &Relation| compared.iter().any(|(_, comparison)| comparison.relation == *relation);
    Some(ComparisonReport {
        relation: [Relation::AfterApply, Relation::OtherState, Relation::SameState].into_iter().find(holds)?,
        warnings,
        a_still_destroys: units.iter().any(|analysis| analysis.destroys_only_in_a() > 0),
        same: compared.iter().map(|(_, comparison)| comparison.same).sum(),
        left_out: 0,
        resources: all(|found| &found.resources, |plan| &plan.changes),
        outputs: all(|found| &found.outputs, |plan| &plan.outputs),
        invocations: all(|found| &found.invocations, |plan| &plan.invocations),
        failed_checks: all(|found| &found.failed_checks, |plan| &plan.failed_checks),
    })
}

fn difference(found: &Compared, [a, b]: [&[Change]; 2], analysis: &UnitAnalysis<'_>) -> Option<Difference> {
    let sides = match found.reconciled.as_deref() {
        Some(both) => both.each_ref().map(Some),
        None => [found.a.map(|at| &a[at]), found.b.map(|at| &b[at])],
    };
    let [a, b] = sides.map(|side| side.map(|change| with_sets(change.clone(), &analysis.case)));
    let either = a.as_ref().or(b.as_ref())?;
    Some(Difference {
        unit: analysis.unit.clone(),
        address: either.address.clone(),
        deposed: either.deposed.clone(),
        status: found.status,
        applied: found.applied,
        aspects: found.aspects.clone(),
        violations: found.violations.iter().map(breach).collect(),
        surprises: found.surprises.iter().filter(|surprise| !is_null_against_empty(surprise)).map(breach).collect(),
        a,
        b,
    })
}

fn with_sets(mut change: Change, case: &Case<'_>) -> Change {
    if let Some(schema) = case.schema(change.address.resource_type()) {
        note_sets(&mut change, schema);
    }
    change
}

fn breach(violation: &Violation) -> Breach {
    Breach { path: violation.path.clone(), kind: violation.problem.kind(), certain: violation.certain }
}

/// Nearly every resource of an older provider comes out of an apply with some of these.
fn is_null_against_empty(violation: &Violation) -> bool {
    let (planned, actual) = violation.problem.values();
    planned.is_unset() && actual.is_unset()
}
