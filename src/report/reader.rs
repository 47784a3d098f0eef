//! The one way to read a report, whether it was just made or came from a link.

mod answers;
mod causes;
mod edits;

use std::cell::OnceCell;
use std::rc::Rc;

pub use self::answers::Audience;
use self::causes::PlanCauses;
pub use self::causes::{AffectedItem, CauseOutline, loses_data};
pub use self::edits::EditOutlines;
use super::mentions::{Mention, Mentions};
use super::{Entry, EntryId, OtherError, Part, Report, Scope, Section, Verb};
use crate::diff::{Relation, Warning};
use crate::explain::{Aftermath, Basis, Confidence, Finding};
use crate::graph::Neighbour;
use crate::hash::HashMap;
use crate::live::{LivePlan, LiveUnit};
use crate::model::{Address, Case, Engine, PlanForm, Runner, Unit, Value, Versions};
use crate::redact::{Identifiers, Redactor, Safe, is_masked};

/// How many lines around an expression the page shows.
const SOURCE_MARGIN: usize = 2;

/// It is a note, and no field, so that every release shows it.
/// Saved reports are known by [`STAND_INS_WORDS`], so those must stay in it.
const STAND_INS_NOTE: &str = "Account, subscription, tenant and project ids and IP addresses in this report are stand-ins. \
    Put the real ones back before you run a command from it.";

const STAND_INS_WORDS: &str = "and IP addresses in this report are stand-ins.";

/// What the user chose for an export.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// Replace account ids and IP addresses.
    pub stand_ins: bool,
    /// Include the source lines of each step of a finding.
    pub source_lines: bool,
    /// Leave out the edits that quote the sources. Their remedies then show an example.
    pub without_edits: bool,
}

/// Raw data that the user asked to see on their own screen. It cannot be serialised.
pub struct Unredacted<T>(pub T);

pub struct PlanOutline {
    pub form: PlanForm,
    pub errored: bool,
    pub minor_drift: usize,
    pub unchanged: usize,
    pub left_out: usize,
}

pub struct ComparisonOutline<'a> {
    pub relation: Relation,
    pub warnings: &'a [Warning],
    /// How many resources differ.
    pub resources: usize,
    pub same: usize,
    pub left_out: usize,
    /// A provider schema could settle some violation.
    pub has_doubts: bool,
    /// Something was not read or examined.
    pub has_gaps: bool,
}

/// Holds a raw report, and gives out only what is redacted or can hold no secret.
pub struct Reader {
    report: Report,
    redactor: Redactor,
    /// `None` for a shared report.
    live: Option<Vec<LiveUnit>>,
    units: OnceCell<Safe<Vec<Unit>>>,
    unit_positions: OnceCell<HashMap<Unit, usize>>,
    /// Each is redacted when it is first asked for.
    findings: Vec<OnceCell<Safe<Finding>>>,
    other_errors: OnceCell<Safe<Vec<OtherError>>>,
    mentions: Mentions,
    positions: [OnceCell<Positions>; 3],
    /// Of plans A and B.
    causes: [OnceCell<PlanCauses>; 2],
    edits: OnceCell<Option<EditOutlines>>,
}

/// Where the items of a section are, by unit and address.
type Positions = HashMap<(Option<Unit>, Address), usize>;

impl Reader {
    pub fn live(report: Report, redactor: Redactor, units: Vec<LiveUnit>) -> Self {
        Self { redactor, live: Some(units), ..Self::shared(report) }
    }

    /// Whoever made the report may have used an older release, or edited it, so it is redacted again.
    pub fn shared(report: Report) -> Self {
        let (redactor, units, unit_positions, positions) = Default::default();
        let findings = report.findings.iter().map(|_| OnceCell::new()).collect::<Vec<_>>();
        Self {
            mentions: Mentions::in_findings(&report.findings),
            findings,
            other_errors: OnceCell::new(),
            report,
            redactor,
            live: None,
            units,
            unit_positions,
            positions,
            causes: Default::default(),
            edits: OnceCell::new(),
        }
    }

    /// How much was shared, if this is a shared report.
    pub fn shared_scope(&self) -> Option<Scope> {
        self.live.is_none().then_some(self.report.scope)
    }

    pub fn engine(&self) -> Engine {
        self.report.engine
    }

    pub fn units(&self) -> &Safe<Vec<Unit>> {
        self.units.get_or_init(|| self.redactor.redact(self.report.units.clone()))
    }

    /// The position of an item's unit among [`Reader::units`].
    pub fn unit_of(&self, id: EntryId) -> Option<usize> {
        let positions = self.unit_positions.get_or_init(|| self.report.units.iter().cloned().zip(0..).collect());
        positions.get(self.report.entry(id)?.unit()?).copied()
    }

    /// The units that have no plan.
    pub fn unplanned(&self) -> Safe<Vec<Unit>> {
        self.redactor.redact(self.report.unplanned.clone())
    }

    /// What was not read or examined.
    pub fn gaps(&self) -> Safe<Vec<String>> {
        self.redactor.redact(self.report.gaps.clone())
    }

    pub fn runner(&self) -> Option<Runner> {
        self.report.runner
    }

    pub fn versions(&self) -> Safe<Versions> {
        self.redactor.redact(self.report.versions.clone())
    }

    pub fn notes(&self) -> Safe<Vec<String>> {
        self.redactor.redact(self.report.notes.clone())
    }

    pub fn apply_completed(&self) -> bool {
        self.report.apply_completed
    }

    pub fn error_count(&self) -> usize {
        self.report.diagnostics.len()
    }

    pub fn other_errors(&self) -> impl ExactSizeIterator<Item = &OtherError> {
        let redacted = self.other_errors.get_or_init(|| {
            let mut errors = self.report.other_errors.clone();
            errors.iter_mut().flat_map(OtherError::locations).for_each(|location| location.quote(0));
            self.redactor.redact(errors)
        });
        redacted.iter()
    }

    /// One for each unit whose apply failed.
    pub fn aftermaths(&self) -> Safe<Vec<Aftermath>> {
        self.redactor.redact(self.report.aftermath.iter().chain(&self.report.more_aftermaths).cloned().collect())
    }

    /// What each finding rests on, and how sure it is.
    pub fn finding_kinds(&self) -> impl ExactSizeIterator<Item = (Basis, Confidence)> {
        self.report.findings.iter().map(|finding| (finding.basis, finding.confidence))
    }

    pub fn finding(&self, index: usize) -> Option<&Safe<Finding>> {
        Some(self.findings.get(index)?.get_or_init(|| {
            let mut finding = self.report.findings[index].clone();
            finding.shown_locations().for_each(|location| location.quote(SOURCE_MARGIN));
            self.redactor.redact(finding)
        }))
    }

    pub fn plan(&self, section: Section) -> Option<PlanOutline> {
        let plan = self.report.plan(section)?;
        Some(PlanOutline {
            form: plan.form,
            errored: plan.errored,
            minor_drift: plan.minor_drift,
            unchanged: plan.unchanged,
            left_out: plan.left_out,
        })
    }

    pub fn comparison(&self) -> Option<ComparisonOutline<'_>> {
        let comparison = self.report.comparison.as_ref()?;
        let mut violations = comparison.resources.iter().flat_map(|difference| &difference.violations);
        Some(ComparisonOutline {
            relation: comparison.relation,
            warnings: &comparison.warnings,
            resources: comparison.resources.len(),
            has_gaps: !self.report.gaps.is_empty(),
            same: comparison.same,
            left_out: comparison.left_out,
            has_doubts: violations.any(|violation| !violation.certain),
        })
    }

    /// Every item of a section, in the order of the plan.
    pub fn verbs(&self, section: Section) -> impl Iterator<Item = (EntryId, Verb)> {
        self.report.entries(section).map(|(id, entry)| (id, entry.verb()))
    }

    pub fn address(&self, id: EntryId) -> Option<Safe<Address>> {
        Some(self.redactor.redact(self.report.entry(id)?.address().clone()))
    }

    /// An item without its values.
    pub fn heading(&self, id: EntryId) -> Option<Safe<Entry<'_>>> {
        Some(self.redactor.redact(self.report.entry(id)?.heading()))
    }

    pub fn entry(&self, id: EntryId) -> Option<Safe<Entry<'_>>> {
        Some(self.redactor.redact(self.report.entry(id)?.with_known_sets()))
    }

    /// The item for the current object at a redacted address, in the unit with that redacted name.
    pub fn find(&self, section: Section, unit: Option<&Unit>, address: &Address) -> Option<EntryId> {
        let unit = match unit {
            Some(shown) => Some(self.raw_unit(shown)?),
            None => None,
        };
        let current = || self.report.entries(section).filter(|(_, entry)| is_current(entry));
        if self.live.is_some() && is_masked(address.as_str()) {
            let alike =
                current().filter(|(_, it)| it.unit() == unit && it.address().in_module() == address.in_module());
            let mut found = alike.map(|(id, _)| id).filter(|id| self.address(*id).is_some_and(|it| *it == *address));
            // Masking can make two addresses one. Then a link to either may be wrong.
            return found.next().filter(|_| found.next().is_none());
        }
        // A plan that is loaded has an index already, and its resources come first.
        let only_plan = section.plan_position().filter(|_| self.report.units.is_empty());
        if let Some(index) = only_plan.and_then(|side| self.live_plan(None, side)?.plan().position(address)) {
            return Some(EntryId { section, index });
        }
        let place = |(id, entry): (EntryId, Entry<'_>)| ((entry.unit().cloned(), entry.address().clone()), id.index);
        let positions = self.positions[section as usize].get_or_init(|| current().map(place).collect());
        positions.get(&(unit.cloned(), address.clone())).map(|&index| EntryId { section, index })
    }

    fn raw_unit(&self, shown: &Unit) -> Option<&Unit> {
        self.report.units.get(self.units().iter().position(|unit| unit == shown)?)
    }

    /// The latest plan of each unit. Its values are raw.
    pub(crate) fn latest_live_plans(&self) -> impl Iterator<Item = &Rc<LivePlan>> {
        self.live.iter().flatten().filter_map(|unit| unit.plans.iter().flatten().next_back())
    }

    fn live_plan(&self, unit: Option<&Unit>, side: usize) -> Option<&Rc<LivePlan>> {
        self.live.as_ref()?.iter().find(|live| live.unit.as_ref() == unit)?.plans[side].as_ref()
    }

    /// The first finding that involves an item.
    pub fn first_finding(&self, id: EntryId) -> Option<usize> {
        self.raw_mentions(id).next().map(|mention| mention.finding)
    }

    pub fn mentions(&self, id: EntryId) -> Safe<Vec<Mention>> {
        self.redactor.redact(self.raw_mentions(id).cloned().collect())
    }

    fn raw_mentions(&self, id: EntryId) -> impl Iterator<Item = &Mention> {
        let entry = self.report.entry(id).filter(|entry| is_current(entry) && !self.findings.is_empty());
        let all = entry.map(|entry| self.mentions.of(entry.unit(), entry.address())).into_iter().flatten();
        all.filter(move |mention| self.sections_of(&self.report.findings[mention.finding]).contains(&id.section))
    }

    /// The sections that a finding is about, the most telling first. Predictions come from the latest plan.
    pub fn sections_of(&self, finding: &Finding) -> &'static [Section] {
        match finding.basis {
            Basis::Predicted if finding.is_about_plan_a => &[Section::PlanA],
            Basis::Predicted if self.report.plans.len() > 1 => &[Section::PlanB],
            Basis::Compared => &[Section::Comparison, Section::PlanA, Section::PlanB],
            _ => &[Section::Comparison, Section::PlanA],
        }
    }

    /// What an item depends on, and what depends on it. A shared report holds no configuration to tell by.
    pub fn relatives(&self, id: EntryId) -> Option<[Safe<Vec<Neighbour>>; 2]> {
        let entry = self
            .report
            .entry(id)
            .filter(|entry| matches!(entry.part(), Part::Resources | Part::Drift | Part::Deferred))?;
        let is_in_b = match &entry {
            Entry::Compared(_, difference) => difference.a.is_none(),
            Entry::Planned(..) => id.section == Section::PlanB,
        };
        let live = self.live_plan(entry.unit(), usize::from(is_in_b))?;
        let (plan, address) = (live.plan(), entry.address());
        let relatives = [live.graph.dependencies(plan, address), live.graph.dependents(plan, address)];
        Some(relatives.map(|neighbours| self.redactor.redact(neighbours)))
    }

    pub fn reveal_entry(&self, id: EntryId) -> Option<Unredacted<Entry<'_>>> {
        self.live.as_ref().and_then(|_| self.report.entry(id)).map(Unredacted)
    }

    pub fn reveal_symptom(&self, finding: usize, symptom: usize) -> Option<Unredacted<[&Value; 2]>> {
        let symptom = self.live.as_ref().and_then(|_| self.report.findings.get(finding)?.symptoms.get(symptom))?;
        Some(Unredacted([&symptom.planned, &symptom.actual]))
    }

    /// The report as it may leave this machine.
    pub fn export(&self, scope: Scope, Extras { stand_ins, source_lines, without_edits }: Extras) -> Safe<Report> {
        let mut listed = self.report_with_causes().listing(scope, &self.mentions);
        // A shared report is passed on as it came.
        if self.live.is_some() {
            listed.set_involved_apart();
        }
        if without_edits {
            listed.other_errors.iter_mut().for_each(OtherError::drop_source_edits);
        }
        let in_errors = listed.other_errors.iter_mut().flat_map(OtherError::locations);
        for location in listed.findings.iter_mut().flat_map(Finding::shown_locations).chain(in_errors) {
            if source_lines { location.quote(0) } else { location.excerpt = None }
        }
        let edits = listed.plans.iter_mut().flat_map(|plan| plan.source_edits.iter_mut().flatten());
        edits.for_each(|edit| edit.quote(source_lines.then_some(0)));
        listed.notes.extend(self.redactor.withholding().map(str::to_owned));
        let masked = self.redactor.redact_for_export(listed);
        if scope == Scope::All && !stand_ins {
            return masked;
        }
        // Masking and the survey need whole values, so trimming comes after them.
        let (mut report, mut identifiers, last) = (masked.into_inner(), Identifiers::default(), Redactor::default());
        if stand_ins {
            identifiers = self.redactor.identifiers();
            report = last.survey(report, &mut identifiers).into_inner();
        }
        if scope == Scope::Findings {
            report.trim_values(&Mentions::in_findings(&report.findings));
        }
        if !stand_ins {
            return last.redact(report);
        }
        if !self.has_stand_ins() {
            report.notes.insert(0, STAND_INS_NOTE.into());
        }
        last.anonymise(report, identifiers)
    }

    /// Whether this report was shared without the values of its plans.
    pub fn withholds_values(&self) -> bool {
        self.report.notes.iter().any(|note| note.starts_with(Case::VALUES_WITHHELD))
    }

    /// Whether this report was shared with stand-ins.
    pub fn has_stand_ins(&self) -> bool {
        self.report.notes.iter().any(|note| note.contains(STAND_INS_WORDS))
    }
}

fn is_current(entry: &Entry<'_>) -> bool {
    entry.deposed().is_none() && matches!(entry.part(), Part::Resources | Part::Outputs)
}
