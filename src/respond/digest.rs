//! What changes on an item, in a form that can be counted across items.

use std::rc::Rc;

use super::Responder;
use super::facets::{Pair, changes, most_telling};
use super::folds::{Folds, noise_reason};
use super::marks::Marks;
use super::words::brief;
use crate::diff::{Aspect, Children, Delta, Differ, Form, Node, Unseen};
use crate::hash::HashMap;
use crate::model::{Action, Path, Step, Value};
use crate::protocol::{EntryId, Facet, Folding, Reason};
use crate::report::{Entry, Part};

#[derive(Default)]
pub struct Digest {
    pub changes: Vec<Leaf>,
    /// One for each difference that is noise or ignored, whether or not it is folded.
    pub noise: Vec<Reason>,
    /// The item has differences, and all of them are folded.
    pub is_only_noise: bool,
}

pub struct Leaf {
    /// With `[*]` for each index.
    pub path: String,
    pub change: &'static str,
    pub values: [String; 2],
}

impl Leaf {
    /// What the same change on another item has in common with this one.
    pub fn key(&self) -> String {
        [self.change, " ", &self.path].concat()
    }
}

/// The digests that were made for the latest folding.
#[derive(Default)]
pub struct Digests {
    folding: Folding,
    of: HashMap<EntryId, Rc<Digest>>,
}

impl Responder {
    /// Whether an item has differences, and `folding` folds them all.
    pub fn is_only_noise(&self, id: EntryId, folding: &Folding) -> bool {
        self.digest(id, Some(folding)).is_only_noise
    }

    /// Without a folding, the one that was last used.
    pub(super) fn digest(&self, id: EntryId, folding: Option<&Folding>) -> Rc<Digest> {
        let mut digests = self.digests.borrow_mut();
        if let Some(folding) = folding.filter(|&folding| *folding != digests.folding) {
            *digests = Digests { folding: folding.clone(), of: HashMap::default() };
        }
        let Digests { folding, of } = &mut *digests;
        let make = || {
            let is_edit = self.report.heading(id).is_some_and(|heading| is_edit(&heading));
            let entry = is_edit.then(|| self.report.entry(id)).flatten();
            Rc::new(entry.map(|entry| digest(&entry, folding)).unwrap_or_default())
        };
        Rc::clone(of.entry(id).or_insert_with(make))
    }
}

/// Whether there are two sides to tell apart, as there are not in a create or a destroy.
fn is_edit(entry: &Entry<'_>) -> bool {
    match entry {
        Entry::Planned(_, change) => change.action == Action::Update || change.action.replaces(),
        Entry::Compared(_, difference) => difference.a.is_some() && difference.b.is_some(),
    }
}

fn digest(entry: &Entry<'_>, folding: &Folding) -> Digest {
    let mut digest = Digest::of(entry, most_telling(entry), folding);
    let is_quiet = |facet| Digest::of(entry, facet, folding).changes.is_empty();
    digest.is_only_noise = digest.changes.is_empty()
        && !digest.noise.is_empty()
        && !changes(entry).iter().flatten().any(|change| change.has_gaps)
        && match entry {
            Entry::Planned(_, change) => {
                change.action == Action::Update && change.moved_from.is_none() && change.import.is_none()
            }
            Entry::Compared(_, difference) => {
                !difference.aspects.contains(&Aspect::Action)
                    && !difference.aspects.contains(&Aspect::Origin)
                    && is_quiet(Facet::PriorState)
                    && is_quiet(Facet::PlannedResult)
            }
        };
    // Groups count the resources that the plan changes. One that also drifted must not count twice.
    if entry.part() != Part::Resources {
        digest.changes.clear();
    }
    digest
}

impl Digest {
    fn of(entry: &Entry<'_>, facet: Facet, folding: &Folding) -> Self {
        let (mut digest, differ) = (Self::default(), Differ::default());
        let Some(pair) = Pair::of_entry(entry, facet) else { return digest };
        let folds = Folds::new(folding, pair.replaced_by);
        match pair.attributes(&differ) {
            Some(attributes) => digest.children(&attributes, &Path::default(), Some(&pair.marks), &folds),
            None => pair.single(&differ).iter().for_each(|node| digest.node(node, &Path::default(), None, &folds)),
        }
        digest
    }

    fn children(&mut self, children: &Children<'_>, parent: &Path, marks: Option<&Marks>, folds: &Folds<'_>) {
        for child in children.differences() {
            let step = child.step();
            self.node(&child, &parent.join(step.clone()), marks.and_then(|marks| marks.below(step)), folds);
        }
    }

    fn node(&mut self, node: &Node<'_>, path: &Path, marks: Option<&Marks>, folds: &Folds<'_>) {
        match folds.reason(node, path, marks) {
            Some(Reason::Unchanged | Reason::SideEffect | Reason::Reset) => return,
            Some(reason) => return self.noise.push(reason),
            None => {}
        }
        let is_one_change =
            node.noise.is_some() || node.values()[1] == Some(&Value::Unknown) || node.differences().next().is_none();
        match &node.inside {
            Some(inside) if !is_one_change && inside.form != Form::Lines => {
                self.changes.extend(node.unseen.map(|_| leaf(node, path)));
                self.children(&inside.children, path, marks, folds);
            }
            _ => {
                self.noise.extend(node.noise.filter(|_| marks.is_none()).map(noise_reason));
                self.changes.push(leaf(node, path));
            }
        }
    }
}

fn leaf(node: &Node<'_>, path: &Path) -> Leaf {
    let path: String =
        path.iter().map(|step| step.name().map_or("[*]".into(), |name| Step::named(name).to_string())).collect();
    let change = match node.delta {
        Delta::Added => "added",
        Delta::Removed => "removed",
        _ if matches!(node.unseen, Some(Unseen::MovedFrom(_))) => "moved",
        Delta::Changed | Delta::Same => "changed",
    };
    let values = node.values().map(|value| value.map_or("(absent)".into(), brief));
    Leaf { path: path.trim_start_matches('.').into(), change, values }
}
