//! The one way to read a report, whether it was just made or came from a link.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Entry, EntryId, OtherError, Part, Report, Scope, Section, Verb};
use crate::diff::{Relation, Warning};
use crate::explain::{Aftermath, Basis, Confidence, Finding, Graph, Neighbour};
use crate::hash::HashMap;
use crate::model::{Address, Engine, Evidence, Path, Plan, PlanForm, Value, Versions};
use crate::redact::{Redactor, Safe, is_masked, redact_fields};

/// A plan that is loaded, with its graph.
pub struct LivePlan {
    evidence: Rc<Evidence>,
    position: usize,
    pub graph: Graph,
}

impl LivePlan {
    pub fn all_in(evidence: &Rc<Evidence>) -> Vec<Rc<Self>> {
        let live =
            |(position, plan)| Rc::new(Self { evidence: Rc::clone(evidence), position, graph: Graph::new(plan) });
        evidence.plans.iter().enumerate().map(live).collect()
    }

    pub fn plan(&self) -> &Plan {
        &self.evidence.plans[self.position]
    }

    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }
}

/// A place that a finding speaks of.
#[derive(Clone)]
pub struct Mention {
    pub finding: usize,
    pub path: Path,
}

redact_fields!(Mention { path } harmless { finding });

/// Raw data that the user asked to see on their own screen. It cannot be serialised.
pub struct Unredacted<T>(pub T);

pub struct PlanOutline {
    pub form: PlanForm,
    pub unchanged: usize,
    pub left_out: usize,
}

pub struct ComparisonOutline<'a> {
    pub relation: Relation,
    pub warnings: &'a [Warning],
    pub same: usize,
    pub left_out: usize,
    /// A provider schema could settle some violation.
    pub has_doubts: bool,
}

/// Holds a raw report, and gives out only what is redacted or can hold no secret.
pub struct Reader {
    report: Report,
    redactor: Redactor,
    /// Plans A and B. `None` for a shared report.
    live: Option<Vec<Rc<LivePlan>>>,
    /// Each is redacted when it is first asked for.
    findings: Vec<OnceCell<Safe<Finding>>>,
    mentions: HashMap<Address, Vec<Mention>>,
    positions: [OnceCell<HashMap<Address, usize>>; 3],
}

impl Reader {
    pub fn live(report: Report, redactor: Redactor, plans: Vec<Rc<LivePlan>>) -> Self {
        Self { redactor, live: Some(plans), ..Self::shared(report) }
    }

    /// Whoever made the report may have used an older release, or edited it, so it is redacted again.
    pub fn shared(report: Report) -> Self {
        let (redactor, positions) = Default::default();
        let findings = report.findings.iter().map(|_| OnceCell::new()).collect::<Vec<_>>();
        Self { mentions: mentions(&report.findings), findings, report, redactor, live: None, positions }
    }

    /// How much was shared, if this is a shared report.
    pub fn shared_scope(&self) -> Option<Scope> {
        self.live.is_none().then_some(self.report.scope)
    }

    pub fn engine(&self) -> Engine {
        self.report.engine
    }

    pub fn versions(&self) -> Safe<Versions> {
        self.redactor.redact(self.report.versions.clone())
    }

    pub fn notes(&self) -> Safe<Vec<String>> {
        self.redactor.redact(self.report.notes.clone())
    }

    pub fn error_count(&self) -> usize {
        self.report.diagnostics.len()
    }

    pub fn other_errors(&self) -> impl ExactSizeIterator<Item = Safe<OtherError>> {
        self.report.other_errors.iter().map(|error| self.redactor.redact(error.clone()))
    }

    pub fn aftermath(&self) -> Safe<Option<Aftermath>> {
        self.redactor.redact(self.report.aftermath.clone())
    }

    /// What each finding rests on, and how sure it is.
    pub fn finding_kinds(&self) -> impl ExactSizeIterator<Item = (Basis, Confidence)> {
        self.report.findings.iter().map(|finding| (finding.basis, finding.confidence))
    }

    pub fn finding(&self, index: usize) -> Option<&Safe<Finding>> {
        Some(self.findings.get(index)?.get_or_init(|| self.redactor.redact(self.report.findings[index].clone())))
    }

    pub fn plan(&self, section: Section) -> Option<PlanOutline> {
        let plan = self.report.plan(section)?;
        Some(PlanOutline { form: plan.form, unchanged: plan.unchanged, left_out: plan.left_out })
    }

    pub fn comparison(&self) -> Option<ComparisonOutline<'_>> {
        let comparison = self.report.comparison.as_ref()?;
        let mut violations = comparison.resources.iter().flat_map(|difference| &difference.violations);
        Some(ComparisonOutline {
            relation: comparison.relation,
            warnings: &comparison.warnings,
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
        Some(self.redactor.redact(self.report.entry(id)?))
    }

    /// The item for the current object at a redacted address.
    pub fn find(&self, section: Section, address: &Address) -> Option<EntryId> {
        let current = || self.report.entries(section).filter(|(_, entry)| is_current(entry));
        if self.live.is_some() && is_masked(address.as_str()) {
            let alike = current().filter(|(_, entry)| entry.address().in_module() == address.in_module());
            let mut found = alike.map(|(id, _)| id).filter(|id| self.address(*id).is_some_and(|it| *it == *address));
            // Masking can make two addresses one. Then a link to either may be wrong.
            return found.next().filter(|_| found.next().is_none());
        }
        // A plan that is loaded has an index already, and its resources come first.
        if let Some(index) = self.live_plan(section).and_then(|live| live.plan().position(address)) {
            return Some(EntryId { section, index });
        }
        let positions = self.positions[section as usize]
            .get_or_init(|| current().map(|(id, entry)| (entry.address().clone(), id.index)).collect());
        positions.get(address).map(|&index| EntryId { section, index })
    }

    fn live_plan(&self, section: Section) -> Option<&Rc<LivePlan>> {
        self.live.as_ref()?.get(section.plan_position()?)
    }

    /// The first finding that involves an item.
    pub fn first_finding(&self, id: EntryId) -> Option<usize> {
        self.raw_mentions(id).next().map(|mention| mention.finding)
    }

    pub fn mentions(&self, id: EntryId) -> Safe<Vec<Mention>> {
        self.redactor.redact(self.raw_mentions(id).cloned().collect())
    }

    fn raw_mentions(&self, id: EntryId) -> impl Iterator<Item = &Mention> {
        let entry = self.report.entry(id).filter(|entry| is_current(entry) && !self.mentions.is_empty());
        let all = entry.and_then(|entry| self.mentions.get(entry.address())).into_iter().flatten();
        all.filter(move |mention| self.sections_of(self.report.findings[mention.finding].basis).contains(&id.section))
    }

    /// The sections that a finding is about, the most telling first. Predictions come from the latest plan.
    pub fn sections_of(&self, basis: Basis) -> &'static [Section] {
        match basis {
            Basis::Predicted if self.report.plans.len() > 1 => &[Section::PlanB],
            Basis::Compared => &[Section::Comparison, Section::PlanA, Section::PlanB],
            _ => &[Section::Comparison, Section::PlanA],
        }
    }

    /// What an item depends on, and what depends on it. A shared report holds no configuration to tell by.
    pub fn relatives(&self, id: EntryId) -> Option<[Safe<Vec<Neighbour>>; 2]> {
        let entry = self.report.entry(id).filter(|entry| entry.part() != Part::Outputs)?;
        let is_in_b = match &entry {
            Entry::Compared(_, difference) => difference.a.is_none(),
            Entry::Planned(..) => id.section == Section::PlanB,
        };
        let live = self.live.as_ref()?.get(usize::from(is_in_b))?;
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
    pub fn export(&self, scope: Scope, stand_ins: bool) -> Safe<Report> {
        let masked = self.redactor.redact(self.report.clone().listing(scope, &self.mentions));
        if scope == Scope::All && !stand_ins {
            return masked;
        }
        // Trimming comes between two passes: masking needs whole values, and only what is shared gets a stand-in.
        let (mut report, last) = (masked.into_inner(), Redactor::default());
        if scope == Scope::Findings {
            report.trim_values(&mentions(&report.findings));
        }
        if stand_ins { last.anonymise(report) } else { last.redact(report) }
    }
}

fn is_current(entry: &Entry<'_>) -> bool {
    entry.deposed().is_none() && matches!(entry.part(), Part::Resources | Part::Outputs)
}

/// For each address, where the findings speak of it, in their order.
fn mentions(findings: &[Finding]) -> HashMap<Address, Vec<Mention>> {
    let (mut all, whole) = (HashMap::<_, Vec<_>>::default(), Path::default());
    for (index, finding) in findings.iter().enumerate() {
        let symptoms = finding.symptoms.iter().map(|it| (&it.address, if it.side_effect { &whole } else { &it.path }));
        let chain = finding.chain.iter().map(|link| (&link.address, &link.path));
        let cause = finding.cause.iter().map(|cause| (&cause.address, &cause.attribute));
        for (address, path) in symptoms.chain(chain).chain(cause).chain(finding.address.iter().zip([&whole])) {
            all.entry(address.clone()).or_default().push(Mention { finding: index, path: path.clone() });
        }
    }
    all
}
