//! The causes of a plan, as a headline and cards.

mod advice;
mod traps;
mod tree;

pub use self::advice::pattern_cards;
pub use self::traps::trap_cards;
use super::words::{agreeing, counted, number, prose, say};
use super::{MOST_CHANGES_AT_ONCE, Responder};
use crate::diff::Relation;
use crate::hash::HashMap;
use crate::model::quote::visible;
use crate::model::{PlanForm, Value, WhyKind};
use crate::phrase::phrase;
use crate::protocol::{CauseCard, Causes, EntryId, Section, Sentence, Span, Verb};
use crate::report::{AffectedItem, CauseOutline, Entry};
use crate::why::{Avoidable, Cause, Sample, Shown};

const CARDS_AT_ONCE: usize = 8;
/// Of one item.
const REASONS_SHOWN: usize = 3;

impl Responder {
    /// The plan whose apply is still to come. Of the text and the JSON of one plan, that is the JSON.
    pub fn latest_plan(&self) -> Option<Section> {
        let a = self.report.plan(Section::PlanA)?;
        let Some(b) = self.report.plan(Section::PlanB) else { return Some(Section::PlanA) };
        let are_one = self.report.comparison().is_some_and(|it| it.resources + it.left_out == 0);
        Some(if are_one && a.form == PlanForm::Json && b.form != PlanForm::Json {
            Section::PlanA
        } else {
            Section::PlanB
        })
    }

    /// The first causes, unless the plan is so large that they had better follow its first rows.
    pub(super) fn quick_causes(&self) -> Option<Causes> {
        let mut changes =
            self.report.verbs(self.latest_plan()?).filter(|(_, verb)| !matches!(verb, Verb::Unchanged | Verb::Drift));
        changes.nth(MOST_CHANGES_AT_ONCE).is_none().then(|| self.causes(0))?
    }

    /// `None` without a plan.
    pub fn causes(&self, from: usize) -> Option<Causes> {
        let section = self.latest_plan()?;
        let total = self.report.cause_outlines(section).len();
        let in_a = (section == Section::PlanB).then(|| self.report.causes_in_both()).flatten();
        let card = |index: usize| self.cause_card(section, index, in_a.as_ref().map(|in_a| in_a[index]));
        let limit = "This plan has more references than are followed, so some changes lack a cause that they have.";
        Some(Causes {
            section,
            headline: prose(&self.causes_headline(section, in_a.as_deref())),
            leads: total > 0 && !self.has_other_news(section),
            notes: self.report.lacks_causes(section).then(|| prose(limit)).into_iter().collect(),
            total,
            cards: (from..total).take(CARDS_AT_ONCE).filter_map(card).collect(),
        })
    }

    /// Whether an error, a finding or a comparison is to be told before the reasons for a plan's changes.
    pub(super) fn has_other_news(&self, section: Section) -> bool {
        self.report.finding_kinds().len() + self.report.other_errors().len() > 0
            || self.report.comparison().is_some()
            || !self.report.unplanned().is_empty()
            || self.report.plan(section).is_some_and(|plan| plan.errored)
    }

    fn causes_headline(&self, section: Section, in_a: Option<&[bool]>) -> String {
        let outlines = self.report.cause_outlines(section);
        let (known, unknown): (Vec<_>, Vec<_>) = outlines.iter().partition(|outline| outline.kind.is_some());
        let explained: HashMap<_, _> = known.iter().flat_map(|it| it.counted()).map(|item| (item.id, *item)).collect();
        let (count, unexplained) = (explained.len(), unknown.iter().flat_map(|it| it.counted()).count());
        let plan = if section == Section::PlanB { " in plan B" } else { "" };
        let mut sentences = Vec::new();
        if count > 0 {
            let come = agreeing(count, "comes", "come");
            sentences.push(format!(
                "{}{plan} {come} from {}.",
                counted(count, "change"),
                counted(known.len(), "cause")
            ));
        }
        match unexplained {
            0 => {}
            _ if count > 0 => sentences.push(format!(
                "{} more {} no known cause.",
                number(unexplained),
                agreeing(unexplained, "has", "have")
            )),
            _ => sentences.push(format!(
                "{}{plan} {} no known cause.",
                counted(unexplained, "change"),
                agreeing(unexplained, "has", "have")
            )),
        }
        if let Some(in_a) = in_a.filter(|_| count > 0) {
            sentences.push(match outlines.iter().zip(in_a).filter(|(it, in_a)| it.kind.is_some() && !**in_a).count() {
                0 => "No cause is new.".into(),
                new => format!("{} {} new.", counted(new, "cause"), agreeing(new, "is", "are")),
            });
        }
        sentences.extend((known.len() == 1 && unexplained == 0).then(|| self.known_trap(section)).flatten());
        sentences.extend(saving(&explained.into_values().collect::<Vec<_>>()));
        sentences.join(" ")
    }

    /// `is_in_a` is `None` unless there are two plans.
    fn cause_card(&self, section: Section, index: usize, is_in_a: Option<bool>) -> Option<CauseCard> {
        let (cause, outline) = (self.report.cause(section, index)?, self.report.cause_outlines(section).get(index)?);
        let mut card = self.card_of(section, &cause, outline, index);
        card.is_new = is_in_a == Some(false) && cause.kind.is_some();
        let follows_apply = self.report.comparison().is_some_and(|it| it.relation == Relation::AfterApply);
        if cause.kind == Some(WhyKind::Perpetual) && is_in_a == Some(true) && follows_apply {
            card.details.push(prose("Plan A had it too, and it is back after the apply."));
        }
        Some(card)
    }

    pub(super) fn card_of(&self, section: Section, cause: &Cause, outline: &CauseOutline, index: usize) -> CauseCard {
        let mut summary = say(&cause.summary);
        summary
            .extend(cause.sample.as_ref().and_then(|sample| self.sampled(section, cause, sample)).unwrap_or_default());
        summary.push(Span::Words(".".into()));
        let details: Vec<_> = cause.details.iter().map(say).collect();
        let items: Vec<_> = outline.counted().copied().collect();
        CauseCard {
            index,
            unit: cause.unit.as_ref().map(|unit| visible(unit.as_str())),
            label: label(cause.kind).into(),
            is_new: false,
            summary,
            details,
            location: cause.location.as_ref().map(|location| visible(&location.to_string())),
            counts: outline.counts(),
            tree: self.tree(cause, outline),
            saving: saving(&items).filter(|_| !cause.advice.is_empty()).map(|text| prose(&text)).unwrap_or_default(),
            advice: cause
                .advice
                .iter()
                .map(|advice| {
                    self.trap_advice(section, cause, advice)
                        .unwrap_or_else(|| self.advice_card(advice, cause.unit.as_ref()))
                })
                .collect(),
        }
    }

    /// The end of a cause's sentence. It is read from the redacted change, so it shows no more than the rows do.
    fn sampled(&self, section: Section, cause: &Cause, Sample { address, path, shown }: &Sample) -> Option<Sentence> {
        let entry = self.report.entry(self.report.find(section, cause.unit.as_ref(), address)?)?;
        let Entry::Planned(_, change) = &*entry else { return None };
        let [before, after] = [change.before(), change.after()].map(|side| side.at(path).unwrap_or(&Value::Null));
        let is_short =
            |value: &Value| matches!(value, Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_));
        let phrase = match shown {
            Shown::Before if is_short(before) => phrase!(": {}", (path, before)),
            Shown::After if is_short(after) => phrase!(": {}", (path, after)),
            Shown::Both if before.is_null() && is_short(after) => phrase!(" to {}", (path, after)),
            Shown::Both if is_short(before) && is_short(after) && before != after => {
                phrase!(" from {} to {}", (path, before), (path, after))
            }
            _ => return None,
        };
        let is_one_line =
            [before, after].iter().all(|side| side.as_str().is_none_or(|text| !text.contains(['\n', '{'])));
        is_one_line.then(|| say(&phrase))
    }

    /// "Because …" for each cause of an item. Empty until the causes have been worked out.
    pub fn because(&self, id: EntryId) -> Vec<Sentence> {
        if !self.report.has_causes_ready(id.section) {
            return Vec::new();
        }
        let effects = self.report.effects_on(id);
        let sentence = |(at, effect): (usize, &crate::why::Effect)| {
            let opening = if at == 0 { phrase!("Because ") } else { phrase!("Also, ") };
            say(&(opening + effect.because.clone() + phrase!(".")))
        };
        let mut distinct: Vec<_> = effects.iter().collect();
        distinct.dedup_by(|left, right| left.because == right.because);
        let more = distinct.len().saturating_sub(REASONS_SHOWN);
        let rest = (more > 0).then(|| prose(&format!("It has {} besides.", counted(more, "reason"))));
        distinct.into_iter().take(REASONS_SHOWN).enumerate().map(sentence).chain(rest).collect()
    }
}

/// "2 replacements can be avoided." Updates are only counted where nothing worse can be avoided.
fn saving(items: &[AffectedItem]) -> Option<String> {
    let listed = |avoidable: Avoidable, kinds: &[(Verb, &str)]| {
        let count = |verb| items.iter().filter(|item| item.verb == verb && item.avoidable == avoidable).count();
        let counts: Vec<_> =
            kinds.iter().filter(|(verb, _)| count(*verb) > 0).map(|(verb, noun)| counted(count(*verb), noun)).collect();
        (!counts.is_empty()).then(|| counts.join(" and "))
    };
    let of_kinds = |kinds: &[(Verb, &str)]| match (listed(Avoidable::Yes, kinds), listed(Avoidable::Maybe, kinds)) {
        (Some(sure), Some(unsure)) => Some(format!("{sure} can be avoided, and perhaps {unsure} besides.")),
        (Some(sure), None) => Some(format!("{sure} can be avoided.")),
        (None, unsure) => Some(format!("{} may be avoidable.", unsure?)),
    };
    of_kinds(&[(Verb::Destroy, "destroy"), (Verb::Replace, "replacement")])
        .or_else(|| of_kinds(&[(Verb::Update, "update")]))
}

fn label(kind: Option<WhyKind>) -> &'static str {
    match kind {
        Some(WhyKind::Edited) => "Edit",
        Some(WhyKind::Follows | WhyKind::Drift) => "Changed outside",
        Some(WhyKind::DeferredRead) => "Read put off",
        Some(WhyKind::Triggered) => "Trigger",
        Some(WhyKind::Added) => "New",
        Some(WhyKind::Removed) => "Removed",
        Some(WhyKind::Renamed) => "Rename",
        Some(WhyKind::IndexShift) => "Index shift",
        Some(WhyKind::Perpetual) => "In every plan",
        Some(WhyKind::Requested) => "Requested",
        Some(WhyKind::DataChanged) => "Data source",
        Some(WhyKind::ProviderDefault) => "Provider",
        Some(WhyKind::ValueChanged) => "New value",
        Some(WhyKind::CatchUp) => "Catching up",
        Some(WhyKind::Unapplied) => "Not applied",
        Some(WhyKind::Imported) => "Import",
        Some(WhyKind::Moved) => "Move",
        Some(WhyKind::Deposed) => "Left behind",
        None => "Not known",
    }
}
