//! Puts the results of an analysis together. No value is parsed or copied here.

use std::rc::Rc;

use super::{Breach, ComparisonReport, Difference, FORMAT, OtherError, PlanReport, Report, ReportedError, Scope};
use crate::diff::{Compared, Comparison, Violation, sides_against};
use crate::explain::Explanation;
use crate::model::{self, Case, Change, Check, Diagnostic, Plan, Values};

impl Report {
    pub fn new(case: &Case<'_>, comparison: Option<&Comparison>, explanation: Explanation, notes: Vec<String>) -> Self {
        Self {
            format: FORMAT,
            plandiff: env!("CARGO_PKG_VERSION").into(),
            scope: Scope::All,
            engine: case.engine,
            versions: case.versions.clone(),
            findings: explanation.findings,
            aftermath: explanation.aftermath,
            diagnostics: case.diagnostics.iter().copied().map(reported_error).collect(),
            other_errors: case.other_errors.iter().copied().map(other_error).collect(),
            notes,
            plans: case.plans().map(plan).collect(),
            comparison: comparison.zip(case.plan.zip(case.replan)).map(|(found, (a, b))| compared(found, a, b)),
        }
    }
}

fn reported_error(error: &Diagnostic) -> ReportedError {
    let Diagnostic { check, address, path, problem, .. } = error;
    // This list goes by the error's heading, and a bad read shares that of a bad result.
    let diagnostic = if *check == Check::InvalidRead { Check::InvalidResult } else { *check };
    ReportedError { diagnostic, address: address.clone(), path: path.clone(), kind: problem.kind() }
}

fn other_error(error: &model::OtherError) -> OtherError {
    let model::OtherError { summary, detail, address, place, .. } = error.clone();
    OtherError { summary, detail, address, place }
}

fn plan(plan: &Plan) -> PlanReport {
    PlanReport {
        form: plan.form,
        unchanged: 0,
        left_out: 0,
        resources: Rc::clone(&plan.changes),
        deferred: plan.deferred.clone(),
        drift: plan.drift.clone(),
        outputs: plan.outputs.iter().filter(|output| !output.is_idle()).cloned().collect(),
    }
}

fn compared(comparison: &Comparison, a: &Plan, b: &Plan) -> ComparisonReport {
    let differences =
        |found: &[Compared], a, b| found.iter().filter_map(|found| difference(found, a, b)).collect::<Vec<_>>();
    ComparisonReport {
        relation: comparison.relation,
        warnings: comparison.warnings.clone(),
        same: comparison.same,
        left_out: 0,
        resources: differences(&comparison.resources, &a.changes, &b.changes),
        outputs: differences(&comparison.outputs, &a.outputs, &b.outputs),
    }
}

fn difference(found: &Compared, a: &[Change], b: &[Change]) -> Option<Difference> {
    let (a, b) = (found.a.map(|at| &a[at]), found.b.map(|at| &b[at]));
    let (a, b) = (a.map(|a| copy_against(a, b)), b.map(|b| copy_against(b, a)));
    let either = a.as_ref().or(b.as_ref())?;
    Some(Difference {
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

fn copy_against(change: &Change, other: Option<&Change>) -> Change {
    let Some(other) = other.filter(|_| change.values.raw().is_none()) else { return change.clone() };
    let sides = sides_against(change, other).into_owned();
    Change { values: Values::new(sides.before, sides.after), ..change.clone() }
}

fn breach(violation: &Violation) -> Breach {
    Breach { path: violation.path.clone(), kind: violation.problem.kind(), certain: violation.certain }
}

/// Nearly every resource of an older provider comes out of an apply with some of these.
fn is_null_against_empty(violation: &Violation) -> bool {
    let (planned, actual) = violation.problem.values();
    planned.is_unset() && actual.is_unset()
}
