//! Which two values of an item are set side by side.

use std::borrow::Cow;

use super::folds::is_zero;
use super::marks::Marks;
use super::words::rule;
use crate::diff::{Aspect, Children, Delta, Differ, Node, Noise};
use crate::explain::Symptom;
use crate::model::quote::visible;
use crate::model::{Change, Check, Edits, Path, Step, Value};
use crate::protocol::{Badge, Facet, FacetTab};
use crate::report::{Breach, Difference, Entry, Part};

/// Two values, and what their rows are marked with.
pub struct Pair<'a> {
    pub sides: [&'a Value; 2],
    /// Where the two stand in their object.
    pub path: Path,
    /// The name of their row, if they are not whole objects.
    pub label: String,
    pub marks: Marks,
    edits: Cow<'a, Edits>,
    /// The changes that the two values belong to.
    changes: Vec<&'a Change>,
    /// If the right side is a new object in place of the left, the attributes that force that.
    pub replaced_by: Option<&'a [Path]>,
    /// The consistency rules hold the right side against the left.
    pub is_judged: bool,
    subject: Subject,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Resource,
    Output,
    Symptom,
}

impl<'a> Pair<'a> {
    fn new(subject: Subject, sides: [&'a Value; 2]) -> Self {
        let (path, marks, edits, changes, replaced_by, is_judged) = Default::default();
        Self { sides, path, label: "value".into(), marks, edits, changes, replaced_by, is_judged, subject }
    }

    pub fn of_entry(entry: &'a Entry<'_>, facet: Facet) -> Option<Self> {
        let subject = if entry.part() == Part::Outputs { Subject::Output } else { Subject::Resource };
        let mut pair = Self::new(subject, sides(entry, facet)?);
        let [a, b] = changes(entry);
        pair.changes = a.into_iter().chain(b).collect();
        pair.edits = match facet {
            Facet::Change => Cow::Borrowed(&a?.edits),
            Facet::ChangeInB => Cow::Borrowed(&b?.edits),
            Facet::PlannedResult => Cow::Owned(Edits::between(&a?.edits, &b?.edits)),
            Facet::PriorState | Facet::Outcome => Cow::Owned(Edits::between(&a?.edits, &b?.edits).without_marks()),
        };
        let (replacing, breaches): (_, &[Breach]) = match (entry, facet) {
            (Entry::Planned(_, change), _) => (Some(&**change), &[]),
            (Entry::Compared(_, it), Facet::Change) => (it.a.as_ref(), &[]),
            (Entry::Compared(_, it), Facet::ChangeInB) => (it.b.as_ref(), &[]),
            (Entry::Compared(_, it), Facet::PlannedResult) => {
                (it.b.as_ref().filter(|_| it.a.as_ref().is_some_and(|a| !a.action.replaces())), &it.violations)
            }
            (Entry::Compared(_, it), Facet::Outcome) => (None, &it.surprises),
            (Entry::Compared(..), Facet::PriorState) => (None, &[]),
        };
        if let Some(change) = replacing.filter(|change| change.action.replaces()) {
            pair.replaced_by = Some(&change.replace_paths);
            change.replace_paths.iter().for_each(|path| pair.marks.add(path, Badge::ForcesReplacement));
        }
        pair.is_judged = subject == Subject::Resource && matches!(facet, Facet::PlannedResult | Facet::Outcome);
        for Breach { path, kind, certain } in breaches {
            pair.marks.add(path, Badge::Violation { rule: rule(*kind).into(), certain: *certain });
        }
        Some(pair)
    }

    pub fn of_symptom(symptom: &'a Symptom) -> Self {
        let Symptom { path, planned, actual, .. } = symptom;
        let named_from = path.iter().rposition(|step| step.name().is_some() && *step != Step::some_element());
        let label = named_from.map_or("object".into(), |from| match &path[from..] {
            [only] => visible(only.name().unwrap_or_default()),
            steps => Path::from(steps).bare(),
        });
        Self { path: path.clone(), label, ..Self::new(Subject::Symptom, [planned, actual]) }
    }

    /// The differences between two whole objects, attribute by attribute.
    pub fn attributes<'d>(&'d self, differ: &'d Differ) -> Option<Children<'d>> {
        let mut attributes =
            (self.subject == Subject::Resource).then(|| differ.attributes(self.sides, &self.edits))??;
        if self.sides.iter().all(|side| side.as_object().is_some()) {
            let of_one_version = attributes.entries_mut().filter(|node| self.only_follows_schema(node));
            of_one_version.for_each(|node| node.noise = Some(Noise::SchemaChange));
        }
        Some(attributes)
    }

    /// A plan lists every attribute that the schema has, so one that a side lacks is of another provider version. That
    /// is harmless as long as nothing sets it.
    fn only_follows_schema(&self, node: &Node<'_>) -> bool {
        let ([Some(value), None] | [None, Some(value)]) = node.values() else { return false };
        let stays_in =
            |change: &&Change| [change.before(), change.after()].iter().all(|it| it.child(node.step()) == Some(value));
        node.delta != Delta::Same && (value.is_unset() || is_zero(value) || self.changes.iter().any(stays_in))
    }

    /// The difference as one node, unless there is nothing to show.
    pub fn single<'d>(&'d self, differ: &'d Differ) -> Option<Node<'d>> {
        // An object or output that does not exist is null in a plan.
        let sides = self.sides.map(|side| (self.subject == Subject::Symptom || !side.is_null()).then_some(side));
        let is_telling = |side: &&Value| !matches!(side, Value::NotShown) && (!side.is_null() || !self.path.is_empty());
        sides.iter().flatten().any(is_telling).then(|| differ.values(&Step::named(&self.label), sides, &self.edits))
    }
}

/// The change in A, and that in B. An item of one plan has only the first.
pub fn changes<'a>(entry: &'a Entry<'_>) -> [Option<&'a Change>; 2] {
    match entry {
        Entry::Planned(_, change) => [Some(change), None],
        Entry::Compared(_, difference) => [difference.a.as_ref(), difference.b.as_ref()],
    }
}

pub fn sides<'a>(entry: &'a Entry<'_>, facet: Facet) -> Option<[&'a Value; 2]> {
    let [a, b] = changes(entry);
    Some(match facet {
        Facet::Change => [a?.before(), a?.after()],
        Facet::ChangeInB => [b?.before(), b?.after()],
        Facet::PlannedResult => [a?.after(), b?.after()],
        Facet::PriorState => [a?.before(), b?.before()],
        Facet::Outcome => [a?.after(), b?.before()],
    })
}

pub fn most_telling(entry: &Entry<'_>) -> Facet {
    let Entry::Compared(_, difference) = entry else { return Facet::Change };
    let Difference { a, b, applied, aspects, .. } = &**difference;
    let has_no_result = |change: &Change| change.after().is_null();
    match (a, b) {
        (None, _) => Facet::ChangeInB,
        (_, None) => Facet::Change,
        _ if *applied => Facet::Outcome,
        (Some(a), Some(b)) if has_no_result(a) != has_no_result(b) => Facet::ChangeInB,
        _ if aspects.contains(&Aspect::PlannedResult) => Facet::PlannedResult,
        _ if aspects.contains(&Aspect::PriorState) => Facet::PriorState,
        _ => Facet::ChangeInB,
    }
}

pub fn tabs(entry: &Entry<'_>, selected: Facet) -> Vec<FacetTab> {
    let Entry::Compared(_, difference) = entry else { return Vec::new() };
    if difference.a.is_none() || difference.b.is_none() {
        return Vec::new();
    }
    let has = |aspect| difference.aspects.contains(&aspect);
    let outcome = difference.applied.then_some((Facet::Outcome, "Planned, became", !difference.surprises.is_empty()));
    let always = [
        (Facet::PlannedResult, "Planned result", has(Aspect::PlannedResult)),
        (Facet::PriorState, "Prior state", has(Aspect::PriorState)),
        (Facet::Change, "Change in A", has(Aspect::Action)),
        (Facet::ChangeInB, "Change in B", has(Aspect::Action)),
    ];
    let tab = |(facet, label, differs): (_, &str, _)| FacetTab {
        facet,
        label: label.into(),
        differs,
        selected: facet == selected,
    };
    outcome.into_iter().chain(always).map(tab).collect()
}

pub fn columns(entry: &Entry<'_>, facet: Facet) -> [String; 2] {
    let columns = match (entry, facet) {
        (Entry::Planned(Part::Drift, _), _) => ["Last known", "Found"],
        (Entry::Planned(..), _) => ["Before", "After"],
        (_, Facet::Change) => ["Before, in A", "After, in A"],
        (_, Facet::ChangeInB) => ["Before, in B", "After, in B"],
        (_, Facet::PlannedResult) => ["Planned in A", "Planned in B"],
        (_, Facet::PriorState) => ["State before A", "State before B"],
        (_, Facet::Outcome) => ["Planned in A", "Became"],
    };
    columns.map(Into::into)
}

pub fn symptom_columns(symptom: &Symptom, is_predicted: bool) -> [String; 2] {
    let right = match symptom.diagnostic {
        _ if symptom.actual_is_prior => "Before the change",
        Some(Check::FinalPlan) => "During apply",
        Some(Check::ResultAfterApply | Check::InvalidResult) => "After apply",
        Some(Check::InvalidRead) => "As read",
        Some(Check::InvalidPlan) => "Configured",
        None if is_predicted => "Expected during apply",
        None => "Later",
    };
    ["Planned", right].map(Into::into)
}
