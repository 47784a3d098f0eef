//! The items of a report's sections: the changes of a plan, and the differences between two.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{EntryId, PlanReport, Report, Section, Verb};
use crate::diff::{Aspect, Status, note_known_sets};
use crate::model::{Action, Address, Change, Kind, Path, Unit, Values, saved};
use crate::redact::{Mask, Redact, redact_fields};

/// An object that plans A and B do not agree on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Difference {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    pub address: Address,
    pub deposed: Option<String>,
    pub status: Status,
    /// B starts from A's result.
    pub applied: bool,
    #[serde(deserialize_with = "saved::known_items")]
    pub aspects: Vec<Aspect>,
    /// Where B, taken as the re-plan of A, breaks the consistency rules.
    pub violations: Vec<Breach>,
    /// Where the result of A is not what it planned.
    pub surprises: Vec<Breach>,
    pub a: Option<Change>,
    pub b: Option<Change>,
}

/// A broken consistency rule.
#[derive(Clone, Serialize, Deserialize)]
pub struct Breach {
    pub path: Path,
    #[serde(default, deserialize_with = "saved::if_known")]
    pub kind: Option<Kind>,
    pub certain: bool,
}

/// The list that an item comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Resources,
    Deferred,
    Drift,
    Outputs,
    Invocations,
    FailedChecks,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "entries are made one at a time, and never stored")]
pub enum Entry<'a> {
    Planned(Part, Cow<'a, Change>),
    Compared(Part, Cow<'a, Difference>),
}

impl Entry<'_> {
    pub fn part(&self) -> Part {
        let (Self::Planned(part, _) | Self::Compared(part, _)) = self;
        *part
    }

    pub fn unit(&self) -> Option<&Unit> {
        match self {
            Self::Planned(_, change) => change.unit.as_ref(),
            Self::Compared(_, difference) => difference.unit.as_ref(),
        }
    }

    pub fn address(&self) -> &Address {
        match self {
            Self::Planned(_, change) => &change.address,
            Self::Compared(_, difference) => &difference.address,
        }
    }

    pub fn deposed(&self) -> Option<&str> {
        match self {
            Self::Planned(_, change) => change.deposed.as_deref(),
            Self::Compared(_, difference) => difference.deposed.as_deref(),
        }
    }

    pub fn verb(&self) -> Verb {
        match self {
            Self::Planned(Part::Outputs, _) | Self::Compared(Part::Outputs, _) => Verb::Output,
            Self::Planned(Part::Deferred, _) => Verb::Deferred,
            Self::Planned(Part::Drift, _) => Verb::Drift,
            Self::Planned(Part::Invocations, _) => Verb::Invoke,
            Self::Planned(Part::FailedChecks, _) => Verb::FailedCheck,
            Self::Planned(Part::Resources, change) => planned_verb(change),
            Self::Compared(_, difference) => compared_verb(difference),
        }
    }

    /// A copy in which the sets that the catalogue knows of are noted. That parses its values.
    pub(super) fn with_known_sets(mut self) -> Self {
        match &mut self {
            Self::Planned(_, change) => note_known_sets(change.to_mut()),
            Self::Compared(_, difference) => {
                let Difference { a, b, .. } = difference.to_mut();
                a.iter_mut().chain(b).for_each(note_known_sets);
            }
        }
        self
    }

    /// A copy without values, which is quick to redact.
    pub(super) fn heading(&self) -> Self {
        let bare = |change: &Change| Change { values: Values::default(), ..change.clone() };
        match self {
            Self::Planned(part, change) => Self::Planned(*part, Cow::Owned(bare(change))),
            Self::Compared(part, difference) => {
                let (a, b) = (difference.a.as_ref().map(bare), difference.b.as_ref().map(bare));
                Self::Compared(*part, Cow::Owned(Difference { a, b, ..difference.as_ref().clone() }))
            }
        }
    }
}

fn planned_verb(change: &Change) -> Verb {
    match change.action {
        Action::Delete => Verb::Destroy,
        action if action.replaces() => Verb::Replace,
        Action::Update => Verb::Update,
        Action::Create => Verb::Create,
        Action::Forget => Verb::Forget,
        Action::Read => Verb::Read,
        Action::NoOp if change.import.is_some() => Verb::Import,
        Action::NoOp if change.moved_from.is_some() => Verb::Move,
        Action::NoOp => Verb::Unchanged,
        _ => Verb::Other,
    }
}

fn compared_verb(difference: &Difference) -> Verb {
    let destroys = |change: &Option<Change>| change.as_ref().is_some_and(|change| change.action.destroys());
    match difference.status {
        // What A replaced and B replaces again is destroyed a second time.
        _ if destroys(&difference.b) && (difference.applied || !destroys(&difference.a)) => Verb::NewlyDestroyed,
        _ if !difference.violations.is_empty() => Verb::Inconsistent,
        _ if !difference.surprises.is_empty() => Verb::Surprised,
        _ if difference.applied => Verb::Applied,
        Status::Added => Verb::OnlyInB,
        Status::Removed => Verb::OnlyInA,
        Status::Changed => Verb::Changed,
    }
}

impl Report {
    pub(super) fn plan(&self, section: Section) -> Option<&PlanReport> {
        self.plans.get(section.plan_position()?)
    }

    pub(super) fn entry(&self, EntryId { section, index }: EntryId) -> Option<Entry<'_>> {
        if let Some(plan) = self.plan(section) {
            return nth(&plan.parts(), index).map(|(part, change)| Entry::Planned(part, Cow::Borrowed(change)));
        }
        let comparison = self.comparison.as_ref().filter(|_| section == Section::Comparison)?;
        nth(&comparison.parts(), index).map(|(part, difference)| Entry::Compared(part, Cow::Borrowed(difference)))
    }

    pub(super) fn entries(&self, section: Section) -> impl Iterator<Item = (EntryId, Entry<'_>)> {
        (0..).map(move |index| EntryId { section, index }).map_while(|id| Some((id, self.entry(id)?)))
    }
}

/// The item at `index` of the lists taken as one.
fn nth<'a, T>(lists: &[(Part, &'a [T])], mut index: usize) -> Option<(Part, &'a T)> {
    for (part, list) in lists {
        match list.get(index) {
            Some(item) => return Some((*part, item)),
            None => index -= list.len(),
        }
    }
    None
}

impl Redact for Entry<'_> {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        match self {
            Self::Planned(_, change) => change.to_mut().redact(mask),
            Self::Compared(_, difference) => difference.to_mut().redact(mask),
        }
    }
}

impl Redact for Difference {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let Self { unit, address, deposed, violations, surprises, a, b, status: _, applied: _, aspects: _ } = self;
        unit.redact(mask);
        address.redact(mask);
        deposed.redact(mask);
        violations.redact(mask);
        surprises.redact(mask);
        mask.changes(&mut a.iter_mut().chain(b).collect::<Vec<_>>());
    }
}

redact_fields!(Breach { path } harmless { kind, certain });
