//! The first things to know about a report.

use super::Responder;
use super::words::{agreeing, counted, number, prose, shorten};
use crate::diff::{Relation, Warning};
use crate::explain::{Aftermath, Basis, Confidence};
use crate::model::quote::visible;
use crate::model::{Address, Path, PlanForm};
use crate::protocol::{OtherErrorCard, Section, SectionTab, Sentence, State, StateGroup, Summary, Tone, Verb};
use crate::report::{ComparisonOutline, OtherError, PlanOutline};

const RESOURCES_NAMED: usize = 20;
const OTHER_ERRORS_SHOWN: usize = 50;
const DETAIL_CHARS: usize = 2_000;

impl Responder {
    /// All but what is said about the inputs.
    pub fn summary(&self) -> Summary {
        let report = &self.report;
        let sections = [Section::Comparison, Section::PlanA, Section::PlanB]
            .into_iter()
            .filter_map(|it| self.tab(it))
            .collect::<Vec<_>>();
        let mut notes = report.notes().iter().map(|note| prose(note)).collect::<Vec<_>>();
        if let unseen @ 1.. = report.other_errors().len().saturating_sub(OTHER_ERRORS_SHOWN) {
            notes.push(prose(&format!("{} of another kind, not shown here.", counted(unseen, "more error"))));
        }
        Summary {
            shared: report.shared_scope(),
            command: report.engine().command().into(),
            headline: prose(&self.headline(sections.first())),
            notes,
            findings: self.findings(0),
            finding_count: report.finding_kinds().len(),
            state: report.aftermath().as_ref().map(|aftermath| self.state(aftermath)),
            other_errors: report.other_errors().take(OTHER_ERRORS_SHOWN).map(|error| other_error(&error)).collect(),
            sections,
            ..Summary::default()
        }
    }

    fn headline(&self, first: Option<&SectionTab>) -> String {
        let count = |wanted: fn(Basis, Confidence) -> bool| {
            self.report.finding_kinds().filter(|&(basis, confidence)| wanted(basis, confidence)).count()
        };
        let (causes, errors) = (count(|basis, _| basis == Basis::Reported), self.report.error_count());
        let likely = count(|basis, confidence| basis == Basis::Predicted && confidence != Confidence::Possible);
        let possible = count(|basis, confidence| basis == Basis::Predicted && confidence == Confidence::Possible);
        let mut sentences = Vec::new();
        if causes > 0 {
            sentences.push(format!("{}, {}.", counted(errors.max(causes), "error"), counted(causes, "cause")));
        } else if let others @ 1.. = self.report.other_errors().len() {
            let them = agreeing(others, "it is not", "none of them is");
            sentences.push(format!("{}, but {them} a consistency error.", counted(others, "error")));
        }
        sentences
            .extend(self.report.comparison().zip(first).filter(|_| causes == 0).map(|(it, tab)| compared(&it, tab)));
        let plan = if self.report.comparison().is_some() { "plan B" } else { "this plan" };
        if likely > 0 {
            sentences.push(format!("Applying {plan} is likely to go wrong in {}.", counted(likely, "place")));
        } else if possible > 0 {
            sentences.push(format!("No failure of {plan} is likely, but {} worth a look.", are(possible, "place")));
        } else if sentences.is_empty() {
            sentences.push(match first {
                Some(tab) if changed(tab) > 0 => "Nothing in this plan points to an inconsistency during apply.".into(),
                Some(_) => "This plan changes nothing.".into(),
                None => "There is no error and no plan in this.".into(),
            });
        }
        sentences.join(" ")
    }

    fn state(&self, aftermath: &Aftermath) -> State {
        let group = |label: &str, tone, addresses: &[Address], sections: &[Section]| {
            let place = |address| self.entry_ref(sections, address, &Path::default());
            let resources = addresses.iter().take(RESOURCES_NAMED).map(place).collect::<Vec<_>>();
            (!addresses.is_empty()).then(|| StateGroup { label: label.into(), tone, resources, total: addresses.len() })
        };
        let groups = [
            ("Applied", Tone::Good, &aftermath.applied),
            ("Failed", Tone::Bad, &aftermath.failed),
            ("Not started", Tone::Neutral, &aftermath.not_started),
            ("Destroyed", Tone::Bad, &aftermath.destroyed),
            ("Tainted", Tone::Bad, &aftermath.tainted),
        ];
        let next = if aftermath.next_is_planned {
            "Plan B destroys or replaces"
        } else {
            "The next apply would destroy or replace"
        };
        State {
            groups: groups
                .into_iter()
                .filter_map(|(label, tone, all)| group(label, tone, all, &[Section::PlanA]))
                .collect(),
            next_destroys: group(next, Tone::Bad, &aftermath.next_destroys, &[Section::PlanB, Section::PlanA]),
            remark: prose("The saved plan cannot be applied again. Make a new one, and read it before you apply it."),
        }
    }

    fn tab(&self, section: Section) -> Option<SectionTab> {
        let comparison = self.report.comparison();
        let mut tab = SectionTab {
            section,
            title: match section {
                Section::Comparison => "A against B",
                Section::PlanA if comparison.is_none() => "Plan",
                Section::PlanA => "Plan A",
                Section::PlanB => "Plan B",
            }
            .into(),
            about: Vec::new(),
            warnings: Vec::new(),
            suggest_swap: false,
            counts: self.counts(section),
        };
        if section == Section::Comparison {
            let comparison = comparison?;
            tab.about = about_comparison(&comparison);
            tab.warnings = comparison.warnings.iter().map(|&it| prose(warning(it))).collect::<Vec<_>>();
            tab.suggest_swap = comparison.warnings.contains(&Warning::Swapped) && self.report.shared_scope().is_none();
        } else {
            tab.about = about_plan(&self.report.plan(section)?);
        }
        Some(tab)
    }

    fn counts(&self, section: Section) -> Vec<(Verb, usize)> {
        let mut counts: Vec<(Verb, usize)> = Vec::new();
        for (_, verb) in self.report.verbs(section) {
            match counts.binary_search_by_key(&verb, |&(known, _)| known) {
                Ok(at) => counts[at].1 += 1,
                Err(at) => counts.insert(at, (verb, 1)),
            }
        }
        counts
    }
}

/// "1 place is", "2 places are".
fn are(count: usize, noun: &str) -> String {
    format!("{} {}", counted(count, noun), agreeing(count, "is", "are"))
}

fn changed(tab: &SectionTab) -> usize {
    tab.counts.iter().filter(|(verb, _)| *verb != Verb::Unchanged).map(|(_, count)| count).sum()
}

fn compared(comparison: &ComparisonOutline<'_>, tab: &SectionTab) -> String {
    let outputs = tab.counts.iter().find(|(verb, _)| *verb == Verb::Output).map_or(0, |(_, count)| *count);
    match (changed(tab) - outputs, comparison.left_out) {
        (resources, left_out @ 1..) => {
            format!("The plans have {}.", counted(resources + outputs + left_out, "difference"))
        }
        (0, _) if outputs > 0 => format!("The plans differ only in {}.", counted(outputs, "output")),
        (0, _) if comparison.warnings.contains(&Warning::OnlyWhatBothShow) => {
            "The plans agree in all that both show.".into()
        }
        (0, _) => "The two plans are the same.".into(),
        (resources, _) => format!("The plans differ in {}.", counted(resources, "resource")),
    }
}

fn about_comparison(comparison: &ComparisonOutline<'_>) -> Vec<Sentence> {
    let relation = match comparison.relation {
        Relation::SameState => "B starts from the same state as A.",
        Relation::AfterApply => "B follows an apply of A, or of a part of it.",
        Relation::OtherState => "B starts from another state than A, and an apply of A does not explain that.",
    };
    let same = (comparison.same > 0).then(|| format!("{} the same in both.", are(comparison.same, "resource")));
    let left_out =
        (comparison.left_out > 0).then(|| format!("{} not shared.", are(comparison.left_out, "other difference")));
    [Some(relation.into()), same, left_out].into_iter().flatten().map(|text| prose(&text)).collect()
}

fn warning(warning: Warning) -> &'static str {
    match warning {
        Warning::Swapped => "B was made before A, so the two may be the wrong way round.",
        Warning::BarelyOverlap => "The plans have few resources in common. Are they of the same configuration?",
        Warning::OnlyWhatBothShow => "Plan text hides some values, so only what both plans show is compared.",
    }
}

fn about_plan(plan: &PlanOutline) -> Vec<Sentence> {
    let form = match plan.form {
        PlanForm::Json => None,
        PlanForm::Text => Some("This is plan text, which hides unchanged values and has no references."),
        PlanForm::Fragment => Some("This is a part of a plan's text, so the plan may have more changes."),
        PlanForm::Stream => Some("This is a `-json` log, which has actions but no values."),
    };
    let unchanged = (plan.unchanged > 0).then(|| {
        format!(
            "{} other {} not change.",
            number(plan.unchanged),
            agreeing(plan.unchanged, "resource does", "resources do")
        )
    });
    let left_out = (plan.left_out > 0).then(|| format!("{} not shared.", are(plan.left_out, "other change")));
    [form.map(Into::into), unchanged, left_out].into_iter().flatten().map(|text| prose(&text)).collect()
}

fn other_error(error: &OtherError) -> OtherErrorCard {
    let place = error.address.iter().map(Address::as_str).chain(error.place.as_deref()).collect::<Vec<_>>();
    let detail = shorten(&error.detail, DETAIL_CHARS).lines().map(visible).collect::<Vec<_>>();
    OtherErrorCard {
        summary: visible(&shorten(&error.summary, DETAIL_CHARS)),
        place: visible(&place.join(", ")),
        detail: detail.join("\n"),
    }
}
