//! What a report says about its inputs: what to know, and what was not read or examined.

use super::inputs::Selection;
use crate::model::{Action, Plan, PlanForm, Unit};
use crate::report::{Notes, UnitAnalysis};
use crate::respond::words::{agreeing, counted};

const ERRORED: &str = "Planning failed, so this plan lists only the changes that were worked out before the error.";
const PARTIAL: &str = "The plan is partial: it was made with -target, or has deferred changes.";
const FRAGMENT: &str = "The plan text is a fragment, so the plan may have more changes.";
const STREAM: &str =
    "The -json stream has no values, and does not tell the order of a replacement. `terraform show -json` gives both.";
const NEW_ACTIONS: &str = "The plan has actions that plandiff does not know. They are marked with a question mark.";
const UNPLACED: &str =
    "Some errors name no unit, and fit the plan of none or of several. They are explained on their own.";

/// `misfits` has, for each unit, the notes on where its sources do not fit.
pub fn notes(selection: &Selection<'_>, units: &[UnitAnalysis<'_>], misfits: &[&[String]]) -> Notes {
    let mut notes = Notes::default();
    let has_several = units.len() > 1;
    for piece in selection.evidence() {
        let unit = piece.label.as_ref().map(|label| &label.unit);
        piece.notes.iter().for_each(|note| notes.add(note));
        piece.gaps.iter().for_each(|gap| notes.add_gap(&within(unit, gap)));
    }
    for (analysis, misfits) in units.iter().zip(misfits) {
        let unit = analysis.unit.as_ref().filter(|_| has_several);
        analysis.plans.iter().flatten().for_each(|plan| about_plan(plan, unit, &mut notes));
        let sources = analysis.case.plans().filter_map(|plan| plan.configuration.sources.as_ref());
        sources
            .flat_map(|sources| sources.notes())
            .chain(misfits.to_vec())
            .for_each(|it| notes.add(&within(unit, &it)));
        analysis.explanation.limits.iter().for_each(|limit| notes.add_gap(&within(unit, &limit.to_string())));
        let in_comparison = analysis.comparison.iter().flat_map(|comparison| &comparison.limits);
        in_comparison.for_each(|limit| notes.add_gap(&within(unit, &limit.to_string())));
        if has_several && unit.is_none() && !analysis.case.diagnostics.is_empty() {
            notes.add(UNPLACED);
        }
    }
    if let unused @ 1.. = selection.unused_plans {
        let (plans, are) = (counted(unused, "more plan"), agreeing(unused, "is", "are"));
        notes.add_gap(&format!("Only the first two plans are compared: {plans} {are} not used."));
    }
    notes
}

fn about_plan(plan: &Plan, unit: Option<&Unit>, notes: &mut Notes) {
    let has_new_actions = plan.changes.iter().any(|change| change.action == Action::Unrecognised);
    let gaps = [plan.errored.then_some(ERRORED), has_new_actions.then_some(NEW_ACTIONS)].into_iter().flatten();
    gaps.chain(plan.gaps.iter().map(String::as_str)).for_each(|gap| notes.add_gap(&within(unit, gap)));
    match plan.form {
        PlanForm::Stream => notes.add(STREAM),
        PlanForm::Fragment if plan.gaps.is_empty() && !plan.errored => notes.add(&within(unit, FRAGMENT)),
        _ => {}
    }
    if plan.incomplete && !plan.errored {
        notes.add(&within(unit, PARTIAL));
    }
}

fn within(unit: Option<&Unit>, sentence: &str) -> String {
    unit.map_or_else(|| sentence.into(), |unit| format!("`{}`: {sentence}", unit.as_str().replace('`', "'")))
}
