//! The result in a sentence or two. It claims only what is known.

use super::Responder;
use super::words::{agreeing, counted};
use crate::catalogue::Standing;
use crate::diff::Warning;
use crate::explain::{Basis, Confidence};
use crate::model::{Check, PlanForm};
use crate::protocol::{Section, SectionTab, Verb};
use crate::report::ComparisonOutline;

impl Responder {
    /// `first` is the section that opens.
    pub(super) fn headline(&self, first: Option<&SectionTab>) -> String {
        let causes = self.findings_of(Basis::Reported).count();
        let comparison = self.report.comparison().zip(first).filter(|_| causes == 0);
        let sentences = [
            self.about_errored_plans(),
            self.about_unplanned_units(),
            self.about_errors(causes),
            comparison.map(|(comparison, tab)| compared(&comparison, tab)),
            self.about_predictions(),
        ];
        let sentences: Vec<_> = sentences.into_iter().flatten().collect();
        if sentences.is_empty() { self.without_news(first).into() } else { sentences.join(" ") }
    }

    /// The positions of the findings with that basis, and how sure each is.
    fn findings_of(&self, wanted: Basis) -> impl Iterator<Item = (usize, Confidence)> {
        let kinds = self.report.finding_kinds().enumerate();
        kinds.filter_map(move |(index, (basis, confidence))| (basis == wanted).then_some((index, confidence)))
    }

    fn about_unplanned_units(&self) -> Option<String> {
        let count @ 1.. = self.report.unplanned().len() else { return None };
        let (have, they) = (agreeing(count, "has", "have"), agreeing(count, "it", "they"));
        Some(format!("{} {have} no plan, so what {they} would change is not known.", counted(count, "unit")))
    }

    fn about_errored_plans(&self) -> Option<String> {
        let has_errored = |section| self.report.plan(section).is_some_and(|plan| plan.errored);
        let which = match (has_errored(Section::PlanA), has_errored(Section::PlanB)) {
            (false, false) => return None,
            _ if self.report.units().len() > 1 => " in a part of this run, and that part",
            _ if self.report.comparison().is_none() => ", so this plan",
            (true, true) => ", so each plan",
            (true, false) => ", so plan A",
            (false, true) => ", so plan B",
        };
        Some(format!("Planning failed{which} is incomplete and cannot be applied."))
    }

    fn about_errors(&self, causes: usize) -> Option<String> {
        if causes > 0 {
            // The findings hold an error once, however often it was pasted.
            let findings = self.findings_of(Basis::Reported).filter_map(|(index, _)| self.report.finding(index));
            let distinct = findings.flat_map(|finding| &finding.symptoms).filter(|it| it.diagnostic.is_some()).count();
            let errors = distinct.min(self.report.error_count()).max(causes);
            return Some(format!("{}, {}.", counted(errors, "error"), counted(causes, "cause")));
        }
        let others @ 1.. = self.report.other_errors().len() else { return None };
        if self.report.other_errors().any(|error| Check::of_heading(&error.summary).is_some()) {
            return Some("Only the heading of a consistency error is here. Add the lines under it.".into());
        }
        let causes = self.errors_by_cause();
        let are_known = causes.iter().all(|errors| errors[0].family.is_some());
        let causes =
            if are_known { format!(", {}", counted(causes.len(), "cause")) } else { " stopped this run".into() };
        Some(format!("{}{causes}.", counted(others, "error")))
    }

    fn about_predictions(&self) -> Option<String> {
        let (warnings, likely): (Vec<_>, Vec<_>) =
            self.findings_of(Basis::Predicted).partition(|(_, confidence)| *confidence == Confidence::Possible);
        let predictions = self.findings_of(Basis::Predicted).filter_map(|(index, _)| self.report.finding(index));
        let (plan, section) = match predictions.filter(|finding| finding.is_about_plan_a).count() {
            _ if self.report.comparison().is_none() => ("this plan", Section::PlanA),
            0 => ("plan B", Section::PlanB),
            count if count == warnings.len() + likely.len() => ("plan A", Section::PlanA),
            _ => ("these plans", Section::PlanB),
        };
        let (count, counted_warnings) = (warnings.len(), counted(warnings.len(), "warning"));
        if !likely.is_empty() {
            let also = if count == 0 { String::new() } else { format!(", and has {counted_warnings} besides") };
            return Some(format!("Applying {plan} is likely to go wrong in {}{also}.", counted(likely.len(), "place")));
        }
        let findings = warnings.iter().filter_map(|&(index, _)| self.report.finding(index));
        if findings.clone().any(|finding| finding.rehearsed) {
            return Some(format!("Applying {plan} may fail: {counted_warnings}."));
        }
        let mut issues = findings.flat_map(|finding| &finding.known_issues);
        let input = match self.report.plan(section).filter(|_| count > 0)?.form {
            PlanForm::Text | PlanForm::Fragment | PlanForm::Stream => "The binary plan or its JSON",
            _ if issues.any(|issue| issue.standing == Standing::VersionUnknown) => "The lock file",
            PlanForm::Json => "The binary plan, which holds the sources,",
        };
        let them = agreeing(count, "it", "them");
        Some(format!("Applying {plan} may fail: {counted_warnings}. {input} would help to settle {them}."))
    }

    fn without_news(&self, first: Option<&SectionTab>) -> &'static str {
        let Some(tab) = first else { return "There is no error and no plan in this." };
        let is_fragment = self.report.plan(tab.section).is_some_and(|plan| plan.form == PlanForm::Fragment);
        let has = |wanted: fn(Verb) -> bool| tab.counts.iter().any(|&(verb, _)| wanted(verb));
        if is_fragment || !self.report.gaps().is_empty() {
            "Only a part of this plan could be examined. That part shows no known sign of an inconsistent final plan."
        } else if self.report.apply_completed() {
            "The log shows an apply that completed without an error."
        } else if has(|verb| !matches!(verb, Verb::Unchanged | Verb::FailedCheck | Verb::Drift)) {
            "Checked for known signs of an inconsistent final plan: none found. The apply may still fail."
        } else if has(|verb| verb == Verb::FailedCheck) {
            "This plan changes no resource, but a check fails."
        } else if has(|verb| verb == Verb::Drift) {
            "This plan changes no resource. It records what changed outside."
        } else {
            "This plan changes nothing."
        }
    }
}

fn compared(comparison: &ComparisonOutline<'_>, tab: &SectionTab) -> String {
    let listed: usize = tab.counts.iter().map(|(_, count)| count).sum();
    let outputs = tab.counts.iter().find(|(verb, _)| *verb == Verb::Output).map_or(0, |(_, count)| *count);
    let has_others = comparison.left_out > 0 || listed > comparison.resources + outputs;
    match comparison.resources {
        _ if has_others => format!("The plans have {}.", counted(listed + comparison.left_out, "difference")),
        0 if outputs > 0 => format!("The plans differ only in {}.", counted(outputs, "output")),
        0 if comparison.has_gaps => "The plans agree in all that could be examined.".into(),
        0 if comparison.warnings.contains(&Warning::OnlyWhatBothShow) => {
            "The plans agree in all that both show.".into()
        }
        0 => "The two plans are the same.".into(),
        resources => format!("The plans differ in {}.", counted(resources, "resource")),
    }
}
