//! What a plan says about a change that the values before and after do not tell by themselves.
//!
//! In plan text the engine has already paired the elements of each list, and marked each line. Two values that hide
//! their unchanged parts cannot be paired again, and some changes, such as that of a secret, leave no trace in them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::saved::{self, MAX_SAVED_DEPTH};
use super::{ListKind, Object, ObjectKind, Path, Step, Value};

/// The symbol that plan text puts before a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    None,
    Added,
    Removed,
    Changed,
}

const SYMBOLS: [(Sign, char); 4] = [(Sign::None, '='), (Sign::Added, '+'), (Sign::Removed, '-'), (Sign::Changed, '~')];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// A new key. Its object hides other keys, so null stands in for it before the change.
    Added,
    /// The same for a key that goes.
    Removed,
    /// The value stays, but becomes sensitive or stops being so.
    Sensitivity,
    /// Like `Unseen`, and the other plan of a comparison leaves the value as it is.
    UnseenInThisPlan,
    /// The value changes, but its two sides look alike.
    #[serde(other)]
    Unseen,
}

/// The edits of one value, and of those inside it. A step into a string leads into the JSON that it holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<SavedEdit>", into = "Vec<SavedEdit>")]
pub struct Edits {
    pub mark: Option<Mark>,
    /// For a list or a text that changes, the sign of each element or line, as they were printed.
    pub signs: Vec<Sign>,
    /// The value is really a string of JSON, which cannot be spelt out because parts of it are hidden.
    pub is_json: bool,
    /// A provider's schema says that the list is a set.
    pub is_set: bool,
    by_name: BTreeMap<String, Self>,
    /// By the element's position after the change.
    by_index: BTreeMap<usize, Self>,
}

impl Edits {
    pub const NONE: &Self = &Self::new(None);

    const fn new(mark: Option<Mark>) -> Self {
        Self {
            mark,
            signs: Vec::new(),
            is_json: false,
            is_set: false,
            by_name: BTreeMap::new(),
            by_index: BTreeMap::new(),
        }
    }

    pub const fn marked(mark: Mark) -> Self {
        Self::new(Some(mark))
    }

    pub fn is_empty(&self) -> bool {
        self == Self::NONE
    }

    /// Whether the value is known to change, whatever its two sides look like.
    pub fn changes(&self) -> bool {
        self.mark.is_some()
            || !self.signs.is_empty()
            || self.by_name.values().chain(self.by_index.values()).any(Self::changes)
    }

    pub fn below(&self, step: &Step) -> &Self {
        let found = match step {
            Step::Index(index) => self.by_index.get(index),
            Step::Attribute(name) | Step::Key(name) => self.by_name.get(name.as_str()),
        };
        found.unwrap_or(Self::NONE)
    }

    pub fn insert(&mut self, step: Step, below: Self) {
        if !below.is_empty() {
            *self.entry(step) = below;
        }
    }

    /// Changes the edits one step down.
    pub fn update(&mut self, step: Step, change: impl FnOnce(&mut Self)) {
        let taken = match &step {
            Step::Index(index) => self.by_index.remove(index),
            Step::Attribute(name) | Step::Key(name) => self.by_name.remove(name.as_str()),
        };
        let mut below = taken.unwrap_or_default();
        change(&mut below);
        self.insert(step, below);
    }

    fn entry(&mut self, step: Step) -> &mut Self {
        match step {
            Step::Index(index) => self.by_index.entry(index).or_default(),
            Step::Attribute(name) | Step::Key(name) => self.by_name.entry(name.into()).or_default(),
        }
    }

    fn children(&self) -> impl Iterator<Item = (Step, &Self)> {
        let named = self.by_name.iter().map(|(name, below)| (Step::named(name), below));
        named.chain(self.by_index.iter().map(|(index, below)| (Step::Index(*index), below)))
    }

    /// The position of each element before and after, if the signs fit lists of these lengths.
    pub fn pairing(&self, lengths: [usize; 2]) -> Option<Vec<[Option<usize>; 2]>> {
        let (mut before, mut after) = (0.., 0..);
        let positions = |sign: &Sign| match sign {
            Sign::Added => [None, after.next()],
            Sign::Removed => [before.next(), None],
            Sign::None | Sign::Changed => [before.next(), after.next()],
        };
        let pairs: Vec<_> = self.signs.iter().map(positions).collect();
        (!pairs.is_empty() && [before.start, after.start] == lengths).then_some(pairs)
    }

    /// The edits that also hold between the results of two plans, given those of each plan.
    pub fn between(a: &Self, b: &Self) -> Self {
        let mut both = Self::default();
        both.take_shared(a);
        both.take_shared(b);
        both
    }

    fn take_shared(&mut self, of_plan: &Self) {
        self.mark = self.mark.or(of_plan.mark.filter(|mark| *mark == Mark::UnseenInThisPlan));
        self.is_json |= of_plan.is_json;
        self.is_set |= of_plan.is_set;
        of_plan.children().for_each(|(step, below)| self.entry(step).take_shared(below));
    }

    /// Only what the edits say about the kinds of the values.
    #[must_use]
    pub fn without_marks(mut self) -> Self {
        self.mark = None;
        for below in self.by_name.values_mut().chain(self.by_index.values_mut()) {
            *below = std::mem::take(below).without_marks();
        }
        self
    }

    /// The edits of the names that these values have, after `rename` is applied to each. Nothing else of a name stays,
    /// so the edits of redacted values give away no key of a secret.
    pub fn within(&self, sides: &[&Value], rename: &mut dyn FnMut(Step) -> Step) -> Self {
        let mut kept = Self { mark: self.mark, is_json: self.is_json, is_set: self.is_set, ..Self::default() };
        let is_masked = sides.iter().any(|side| matches!(side, Value::Masked(_)));
        if is_masked {
            return if self.mark.is_none() && self.changes() { Self::marked(Mark::Unseen) } else { kept };
        }
        kept.signs.clone_from(&self.signs);
        if self.children().next().is_none() {
            return kept;
        }
        let documents: Vec<_> = sides.iter().filter_map(|side| Value::embedded_in(side.as_str()?)).collect();
        for (step, below) in self.children() {
            let step = rename(step);
            let containers = sides.iter().copied().chain(&documents);
            let inner: Vec<_> = containers.filter_map(|side| side.child(&step)).collect();
            if !inner.is_empty() {
                kept.insert(step, below.within(&inner, rename));
            } else if below.changes() {
                kept.mark.get_or_insert(Mark::Unseen);
            }
        }
        kept
    }

    /// Marks each value that stays the same, but is sensitive on one side only.
    pub fn mark_sensitivity(&mut self, before: &Value, after: &Value) {
        let is_marked = |side: &Value| matches!(side, Value::Sensitive(_));
        let mut descend = |step, before, after| self.update(step, |below| below.mark_sensitivity(before, after));
        match (before, after) {
            (Value::Object(before), Value::Object(after)) => {
                for (name, before, after) in before.zip(after) {
                    before.zip(after).into_iter().for_each(|(before, after)| descend(Step::named(name), before, after));
                }
            }
            (Value::List(before), Value::List(after)) if before.items.len() == after.items.len() => {
                for (index, (before, after)) in before.items.iter().zip(&after.items).enumerate() {
                    descend(Step::Index(index), before, after);
                }
            }
            _ if is_marked(before) != is_marked(after)
                && !before.is_unset()
                && before.unmarked() == after.unmarked() =>
            {
                self.mark.get_or_insert(Mark::Sensitivity);
            }
            _ => {}
        }
    }

    /// The path of each value that has a mark or signs.
    pub fn marked_paths(&self) -> Vec<Path> {
        Vec::from(self.clone())
            .into_iter()
            .filter(|edit| edit.mark.is_some() || !edit.signs.is_empty())
            .map(|edit| edit.path)
            .collect()
    }

    fn save(&self, path: &Path, saved: &mut Vec<SavedEdit>) {
        if self.mark.is_some() || !self.signs.is_empty() || self.is_json || self.is_set {
            let symbol = |sign: &Sign| SYMBOLS.iter().find(|(known, _)| known == sign).map(|(_, symbol)| symbol);
            let signs = self.signs.iter().filter_map(symbol).collect();
            saved.push(SavedEdit { path: path.clone(), mark: self.mark, signs, json: self.is_json, set: self.is_set });
        }
        self.children().for_each(|(step, below)| below.save(&path.join(step), saved));
    }
}

/// How the edits of one value are written in a report.
#[derive(Serialize, Deserialize)]
struct SavedEdit {
    path: Path,
    #[serde(default, deserialize_with = "saved::if_known", skip_serializing_if = "Option::is_none")]
    mark: Option<Mark>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    signs: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    json: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    set: bool,
}

impl From<Edits> for Vec<SavedEdit> {
    fn from(edits: Edits) -> Self {
        let mut saved = Self::new();
        edits.save(&Path::default(), &mut saved);
        saved
    }
}

impl From<Vec<SavedEdit>> for Edits {
    fn from(saved: Vec<SavedEdit>) -> Self {
        let mut root = Self::default();
        for SavedEdit { path, mark, signs, json, set } in saved {
            let sign = |symbol| SYMBOLS.iter().find(|(_, known)| *known == symbol).map_or(Sign::Changed, |it| it.0);
            let edits = path.iter().take(MAX_SAVED_DEPTH).cloned().fold(&mut root, Self::entry);
            (edits.mark, edits.is_json, edits.is_set) = (mark, json, set);
            edits.signs = signs.chars().map(sign).collect();
        }
        root
    }
}

/// A value before and after, with its edits. A side on which it does not exist is `None`.
#[derive(Default)]
pub struct Edited {
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub edits: Edits,
}

impl Edited {
    pub fn new([before, after]: [Value; 2], edits: Edits) -> Self {
        Self { before: Some(before), after: Some(after), edits }
    }

    pub fn same(value: Value) -> Self {
        Self::new([value.clone(), value], Edits::default())
    }

    pub fn sign(&self) -> Sign {
        match (&self.before, &self.after) {
            (None, _) => Sign::Added,
            (_, None) => Sign::Removed,
            (Some(before), Some(after)) if self.edits.changes() || before.differs(after) => Sign::Changed,
            _ => Sign::None,
        }
    }

    /// A list of these elements, paired as they are.
    pub fn list(kind: ListKind, elements: impl IntoIterator<Item = Self>) -> Self {
        let (mut before, mut after, mut edits) = (Vec::new(), Vec::new(), Edits::default());
        for element in elements {
            edits.signs.push(element.sign());
            edits.insert(Step::Index(after.len()), element.edits);
            before.extend(element.before);
            after.extend(element.after);
        }
        if edits.signs.iter().all(|sign| *sign == Sign::None) {
            edits.signs.clear();
        }
        Self::new([before, after].map(|items| Value::list(kind, items)), edits)
    }

    pub fn object(kind: ObjectKind, is_partial: bool, members: impl IntoIterator<Item = (String, Self)>) -> Self {
        let (mut before, mut after, mut edits) = (Vec::new(), Vec::new(), Edits::default());
        for (name, member) in members {
            before.extend(member.before.map(|value| (name.clone(), value)));
            after.extend(member.after.map(|value| (name.clone(), value)));
            edits.insert(Step::Key(name.into()), member.edits);
        }
        let side = |entries| {
            let mut object = Object::new(kind, entries);
            object.partial = is_partial;
            Value::Object(object)
        };
        Self::new([before, after].map(side), edits)
    }

    /// Of two lists with at most one element each, that element. It is null where the list is empty.
    pub fn only_element(&self) -> Option<Self> {
        let only = |side: &Option<Value>| match side.as_ref()? {
            Value::List(list) if list.items.len() <= 1 => Some(list.items.first().cloned().unwrap_or_default()),
            _ => None,
        };
        Some(Self::new([only(&self.before)?, only(&self.after)?], self.edits.below(&Step::Index(0)).clone()))
    }

    /// The strings that `jsonencode` makes of the two sides. If a part is hidden, the structure stays.
    pub fn into_json_text(mut self) -> Self {
        self.edits.is_json = self.before.iter().chain(&self.after).any(|side| side.hides_some() || side.has_unknown());
        if !self.edits.is_json {
            for side in self.before.iter_mut().chain(&mut self.after) {
                let json = side.to_json().replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
                *side = Value::from(json);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAVED: &str = r#"[{"path":".a","signs":"=-+~","json":true},{"path":".a[2][\"k:v\"]","mark":"added"}]"#;

    #[test]
    fn edits_come_back_as_they_were_written() {
        let edits: Edits = serde_json::from_str(SAVED).unwrap();
        let pairs = [[Some(0), Some(0)], [Some(1), None], [None, Some(1)], [Some(2), Some(2)]];
        assert_eq!(edits.below(&Step::named("a")).pairing([3, 3]).unwrap(), pairs);
        assert_eq!(edits.below(&Step::named("a")).pairing([3, 4]), None);
        assert_eq!(serde_json::to_string(&edits).unwrap(), SAVED);
    }

    #[test]
    fn the_edits_of_a_masked_value_say_only_that_it_changes() {
        let edits: Edits = serde_json::from_str(SAVED).unwrap();
        let masked = Value::object(ObjectKind::Attributes, [("a", Value::Masked(0))]);
        let kept = edits.within(&[&masked], &mut |step| step);
        assert_eq!(serde_json::to_string(&kept).unwrap(), r#"[{"path":".a","mark":"unseen"}]"#);
    }
}
