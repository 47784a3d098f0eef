//! The smallest parts in which an object changes.

use super::likeness::{hash, is_alike, missing_from, text};
use super::{Sample, Shown};
use crate::hash::HashMap;
use crate::model::{Address, Change, Path, Step, Value};

#[derive(Clone)]
pub struct Leaf<'a> {
    /// It never leads into a sensitive value, whose keys are secret too.
    pub path: Path,
    pub before: &'a Value,
    pub after: &'a Value,
}

impl<'a> Leaf<'a> {
    pub fn at(change: &'a Change, path: Path) -> Self {
        let [before, after] = [change.before(), change.after()].map(|side| side.at(&path).unwrap_or(&Value::Null));
        Self { path, before, after }
    }

    /// The name of the top-level attribute that it lies in.
    pub fn attribute(&self) -> &str {
        self.path.names().next().unwrap_or_default()
    }

    /// Whether it forces the replacement of `change`.
    pub fn forces(&self, change: &Change) -> bool {
        change.replace_paths.iter().any(|path| self.path.overlaps(path))
    }

    /// What the old text has in the one place where the new text has `new`, if all else is the same.
    pub fn replaced(&self, new: &str) -> Option<&'a str> {
        let (before, after) = text(self.before).zip(text(self.after))?;
        after
            .match_indices(new)
            .find_map(|(at, _)| before.strip_prefix(&after[..at])?.strip_suffix(&after[at + new.len()..]))
    }

    /// The same for leaves that lose the same words and gain the same.
    pub fn difference(&self) -> u64 {
        let flag = if let Value::Bool(flag) = self.after { Some(flag) } else { None };
        hash((exchanged_words(self.before, self.after), flag))
    }

    /// The words that the new value has more often than the old.
    pub fn gained_words(&self) -> Vec<String> {
        let [_, gained] = exchanged_words(self.before, self.after);
        gained
    }

    /// `None` for an element that also changes its place, so that its path leads to another one before the change.
    pub fn sample(&self, change: &Change) -> Option<Sample> {
        let is_in_place = change.before().at(&self.path).unwrap_or(&Value::Null) == self.before;
        is_in_place.then(|| sample(&change.address, &self.path, Shown::Both))
    }
}

/// The words that are lost and those that are gained, each in order.
///
/// Of a JSON document only the values count, since providers add and drop its empty members.
fn exchanged_words(before: &Value, after: &Value) -> [Vec<String>; 2] {
    let documents = [before, after].map(|side| side.as_str().and_then(Value::embedded_in));
    let mut counts: HashMap<&str, isize> = HashMap::default();
    for ((side, weight), document) in [(before, -1), (after, 1)].into_iter().zip(&documents) {
        document.as_ref().unwrap_or(side).for_each_leaf(&mut |_, leaf| {
            let flag = (document.is_some() && *leaf == Value::Bool(true)).then_some("true");
            let words = text(leaf).or(flag).unwrap_or_default().split(|c: char| !c.is_alphanumeric());
            words.filter(|word| !word.is_empty()).for_each(|word| *counts.entry(word).or_default() += weight);
        });
    }
    [-1, 1].map(|sign| {
        let words = counts.iter().filter(|(_, count)| count.signum() == sign);
        let mut words: Vec<_> = words.map(|(word, _)| (*word).to_owned()).collect();
        words.sort_unstable();
        words
    })
}

pub fn sample(address: &Address, path: &Path, shown: Shown) -> Sample {
    Sample { address: address.clone(), path: path.clone(), shown }
}

/// Differences such as null against empty, or another order, count only where there are no others.
pub fn changed<'a>(before: &'a Value, after: &'a Value) -> Vec<Leaf<'a>> {
    let Differences { clear, slight } = Differences::between(before, after);
    if clear.is_empty() { slight } else { clear }
}

/// The same for changes that replace the same things by the same, and for no change that hides its values.
pub fn signature(change: &Change) -> u64 {
    let leaves = changed(change.before(), change.after())
        .into_iter()
        .filter(|leaf| !leaf.after.is_unknown() && !leaf.after.is_unset());
    let differences: Vec<_> =
        leaves.map(|leaf| (leaf.path.names().map(String::from).collect::<Vec<_>>(), leaf.difference())).collect();
    if differences.is_empty() { hash(change.address.as_str()) } else { hash(differences) }
}

pub struct Differences<'a> {
    pub clear: Vec<Leaf<'a>>,
    /// Null against empty, `false` or `0`, and another order. Providers bring those about by themselves.
    pub slight: Vec<Leaf<'a>>,
}

impl<'a> Differences<'a> {
    pub fn between(before: &'a Value, after: &'a Value) -> Self {
        let mut leaves = Vec::new();
        collect(before.unmarked(), after.unmarked(), &mut Path::default(), &mut leaves);
        let (slight, clear) = leaves.into_iter().partition(|leaf| is_alike(leaf.before, leaf.after));
        Self { clear, slight }
    }
}

fn collect<'a>(before: &'a Value, after: &'a Value, path: &mut Path, leaves: &mut Vec<Leaf<'a>>) {
    if !before.differs(after) && !after.is_unknown() {
        return;
    }
    let parts: Vec<(Step, &Value, &Value)> = match (before, after) {
        (Value::Object(old), Value::Object(new)) => {
            let or_null = |side: Option<&'a Value>| side.unwrap_or(&Value::Null);
            old.zip(new).map(|(name, before, after)| (new.step(name), or_null(before), or_null(after))).collect()
        }
        (Value::Null, Value::Object(new)) => new.iter().map(|(name, it)| (new.step(name), before, it)).collect(),
        (Value::Object(old), Value::Null) => old.iter().map(|(name, it)| (old.step(name), it, after)).collect(),
        (Value::List(old), Value::List(new)) => {
            let (gone, come) = (missing_from(&old.items, &new.items), missing_from(&new.items, &old.items));
            let pairs = gone.iter().zip(&come).filter(|_| gone.len() == come.len());
            pairs.map(|(&(_, before), &(index, after))| (Step::Index(index), before, after)).collect()
        }
        _ => Vec::new(),
    };
    if parts.is_empty() {
        leaves.push(Leaf { path: path.clone(), before, after });
    }
    for (step, before, after) in parts {
        path.push(step);
        collect(before, after, path, leaves);
        path.pop();
    }
}
