//! What a report says about its inputs: what to know, and what was not read or examined.

use super::coverage::Missing;
use super::selection::Selection;
use super::sources::Attached;
use crate::limits::Limit;
use crate::model::{Action, Plan, PlanForm, Unit};
use crate::report::{Notes, Standing, UnitAnalysis};
use crate::respond::words::{agreeing, counted};

const ERRORED: &str = "Planning failed, so this plan lists only the changes that were worked out before the error.";
const PARTIAL: &str = "The plan is partial: it was made with -target, or has deferred changes.";
const FRAGMENT: &str = "The plan text is a fragment, so the plan may have more changes.";
const STREAM: &str = "The -json stream has no values, and does not tell the order of a replacement. The binary plan has both, and so has its JSON.";
const NEW_ACTIONS: &str = "The plan has actions that plandiff does not know. They are marked with a question mark.";
const OPEN_APPLY: &str = "The log ends before the apply does, so an error may be missing.";
const UNPLACED: &str =
    "Some errors name no unit, and fit the plan of none or of several. They are explained on their own.";

/// `attached` tells for each unit how its sources fit.
pub fn notes(
    selection: &Selection<'_>,
    units: &[UnitAnalysis<'_>],
    attached: &[&Attached],
    missing: &[Missing<'_>],
) -> Notes {
    let mut notes = Notes::default();
    let has_several = units.iter().filter(|unit| unit.standing != Standing::Apart).count() > 1;
    for missing in missing {
        let gap = within(missing.label.map(|label| &label.unit), &missing.sentence());
        if missing.is_evident { notes.add_evident_gap(&gap) } else { notes.add_gap(&gap) }
    }
    for (_, live, misfit) in &selection.misfits {
        let Some(note) = misfit.note() else { continue };
        if live.plans.is_empty() { notes.add(&note) } else { notes.add_gap(&note) }
    }
    for member in selection.runs.iter().flat_map(|run| &run.members).filter(|member| member.is_doubtful) {
        notes.add_gap(&within(member.label.as_ref().map(|label| &label.unit), Plan::BEGINS_ALIKE));
    }
    for piece in selection.evidence().into_iter().chain(selection.apart().flat_map(|it| &it.pieces).map(AsRef::as_ref))
    {
        let unit = piece.label.as_ref().map(|label| &label.unit);
        piece.notes.iter().for_each(|note| notes.add(note));
        piece.gaps.iter().for_each(|gap| notes.add_gap(&within(unit, gap)));
    }
    for (analysis, attached) in units.iter().zip(attached) {
        let unit = analysis.unit.as_ref().filter(|_| has_several);
        analysis.plans.iter().flatten().for_each(|plan| about_plan(plan, unit, &mut notes));
        let packed =
            analysis.case.plans().filter_map(|plan| plan.binary.as_ref().and(plan.configuration.sources.as_ref()));
        packed
            .flat_map(|sources| sources.notes())
            .chain(attached.gaps.clone())
            .for_each(|it| notes.add_gap(&within(unit, &it)));
        attached.notes.iter().for_each(|it| notes.add(&within(unit, it)));
        if let count @ 1.. = analysis.destroys_only_in_a() {
            let destroyed = counted(count, "resource");
            let note = format!(
                "Plan A destroys or replaces {destroyed} that B does not. Nothing shows that B takes its place."
            );
            notes.add(&within(unit, &note));
        }
        match analysis.review {
            Ok(Some(review)) if review.is_partial => notes.add(&within(unit, &Limit::Variants.to_string())),
            Err(misfit) if has_several && analysis.plans[analysis.latest].is_some() => {
                notes.add_gap(&within(unit, &format!("The baseline is not used. {misfit}")));
            }
            _ => {}
        }
        analysis.rehearsal.iter().flat_map(|it| it.notes()).for_each(|note| notes.add(&note));
        analysis.rehearsal.iter().flat_map(|it| it.gaps()).for_each(|gap| notes.add_gap(&gap));
        analysis.explanation.limits.iter().for_each(|limit| notes.add_gap(&within(unit, &limit.to_string())));
        let in_comparison = analysis.comparison.iter().flat_map(|comparison| &comparison.limits);
        in_comparison.for_each(|limit| notes.add_gap(&within(unit, &limit.to_string())));
        if has_several
            && unit.is_none()
            && analysis.standing != Standing::Apart
            && !analysis.case.diagnostics.is_empty()
        {
            notes.add(UNPLACED);
        }
    }
    if let unused @ 1.. = selection.unused_plans {
        let (plans, are) = (counted(unused, "more plan"), agreeing(unused, "is", "are"));
        notes.add_gap(&format!("Only the first two plans are compared: {plans} {are} not used."));
    }
    let evidence = selection.evidence();
    if evidence.iter().any(|it| it.has_apply()) && !evidence.iter().any(|it| it.apply_completed || it.has_errors()) {
        notes.add_gap(OPEN_APPLY);
    }
    notes
}

fn about_plan(plan: &Plan, unit: Option<&Unit>, notes: &mut Notes) {
    let has_new_actions = plan.changes.iter().any(|change| change.action == Action::Unrecognised);
    let gaps = [plan.errored.then_some(ERRORED), has_new_actions.then_some(NEW_ACTIONS)].into_iter().flatten();
    gaps.chain(plan.gaps.iter().map(String::as_str)).for_each(|gap| notes.add_gap(&within(unit, gap)));
    match plan.form {
        PlanForm::Stream => notes.add(STREAM),
        PlanForm::Fragment if plan.gaps.is_empty() && !plan.errored => match unit {
            Some(_) => notes.add_gap(&within(unit, FRAGMENT)),
            // The plan's own heading says so.
            None => notes.add_evident_gap(FRAGMENT),
        },
        _ => {}
    }
    if plan.incomplete && !plan.errored {
        notes.add(&within(unit, PARTIAL));
    }
}

fn within(unit: Option<&Unit>, sentence: &str) -> String {
    unit.map_or_else(|| sentence.into(), |unit| format!("`{}`: {sentence}", unit.as_str().replace('`', "'")))
}
