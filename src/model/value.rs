//! Attribute values, whichever input they came from.

use ecow::{EcoString, EcoVec};

use super::{Number, Path, Step};

/// A value that is absent is `None` where it is asked for; `Null` is a value.
///
/// A clone shares its strings and collections with the original, until one of the two is changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Null,
    /// Known after apply.
    Unknown,
    /// There is a value, but the input does not show it.
    NotShown,
    Bool(bool),
    Number(Number),
    String(EcoString),
    List(List),
    Object(Object),
    /// Marked as sensitive, with all that is inside it.
    Sensitive(Box<Value>),
    /// A secret after redaction. The number only tells apart the secrets that one attribute holds in turn.
    Masked(u32),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ListKind {
    /// A list, a set or a tuple: plan JSON does not say.
    #[default]
    Unspecified,
    List,
    Set,
    /// Nested blocks from plan text, which hides the unchanged ones without their positions.
    SomeBlocks,
}

#[derive(Debug, Clone, Default, Eq)]
pub struct List {
    pub kind: ListKind,
    pub items: EcoVec<Value>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ObjectKind {
    /// A map or an object: plan JSON does not say.
    #[default]
    Unspecified,
    Map,
    Attributes,
}

#[derive(Debug, Clone, Default, Eq)]
pub struct Object {
    pub kind: ObjectKind,
    /// A name that is missing is then not shown, rather than absent.
    pub partial: bool,
    /// Sorted by name.
    entries: EcoVec<(EcoString, Value)>,
}

impl Object {
    /// Of entries with the same name, the first stays.
    pub fn new(kind: ObjectKind, entries: impl IntoIterator<Item = (impl Into<EcoString>, Value)>) -> Self {
        let mut entries: EcoVec<(EcoString, _)> = entries.into_iter().map(|(name, it)| (name.into(), it)).collect();
        if !entries.is_sorted_by(|left, right| left.0 < right.0) {
            entries.make_mut().sort_by(|left, right| left.0.cmp(&right.0));
            let mut last = None;
            entries.retain(|(name, _)| last.replace(name.clone()).is_none_or(|last| last != *name));
        }
        Self { kind, partial: false, entries }
    }

    /// An object like this one, with other entries.
    #[must_use]
    pub fn with_entries(&self, entries: impl IntoIterator<Item = (impl Into<EcoString>, Value)>) -> Self {
        Self { partial: self.partial, ..Self::new(self.kind, entries) }
    }

    /// The entry of that name; [`Value::NotShown`] if it may be among the hidden ones.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.shown(name).or(self.partial.then_some(&Value::NotShown))
    }

    /// The entry of that name, unless it is absent or hidden.
    pub fn shown(&self, name: &str) -> Option<&Value> {
        self.position(name).map(|at| &self.entries[at].1)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.position(name).map(|at| &mut self.entries.make_mut()[at].1)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.entries.make_mut().iter_mut().map(|(name, value)| (name.as_str(), value))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.entries.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub fn into_entries(self) -> EcoVec<(EcoString, Value)> {
        self.entries
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Every name in either object, in order, with its value in each.
    pub fn zip<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a str, Option<&'a Value>, Option<&'a Value>)> {
        let (mut left, mut right) = (self.iter().peekable(), other.iter().peekable());
        std::iter::from_fn(move || {
            let name = left.peek().into_iter().chain(right.peek()).map(|entry| entry.0).min()?;
            let ours = left.next_if(|entry| entry.0 == name).map(|entry| entry.1);
            let theirs = right.next_if(|entry| entry.0 == name).map(|entry| entry.1);
            Some((name, ours.or_else(|| self.get(name)), theirs.or_else(|| other.get(name))))
        })
    }

    /// The step that leads to an entry, written the way Terraform most likely would.
    pub fn step(&self, name: &str) -> Step {
        let is_map = match self.kind {
            ObjectKind::Map => true,
            ObjectKind::Attributes => false,
            // Schemas name attributes in lower case.
            ObjectKind::Unspecified => name.bytes().any(|byte| byte.is_ascii_uppercase()),
        };
        if is_map { Step::Key(name.into()) } else { Step::named(name) }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.0.as_str().cmp(name)).ok()
    }
}

// Kinds are hints about how to show a collection. They do not make two values differ.

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl std::hash::Hash for List {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.items.hash(state);
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl std::hash::Hash for Object {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.entries.hash(state);
    }
}

impl Value {
    pub fn list(kind: ListKind, items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(List { kind, items: items.into_iter().collect() })
    }

    pub fn object(kind: ObjectKind, entries: impl IntoIterator<Item = (impl Into<EcoString>, Self)>) -> Self {
        Self::Object(Object::new(kind, entries))
    }

    pub fn empty_object(kind: ObjectKind) -> Self {
        Self::Object(Object { kind, ..Object::default() })
    }

    #[must_use]
    pub fn into_sensitive(self) -> Self {
        if matches!(self, Self::Sensitive(_)) { self } else { Self::Sensitive(Box::new(self)) }
    }

    /// A secret before and after a change, from an input that says that it changes but shows neither value.
    pub fn changed_secret() -> (Self, Self) {
        // The second mark is all that tells them apart, so no comparison can claim more than the input does.
        let hidden = Self::NotShown.into_sensitive();
        (hidden.clone(), Self::Sensitive(Box::new(hidden)))
    }

    /// Marks as sensitive each part whose counterpart in `other` is.
    pub fn mark_like(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::NotShown | Self::Masked(_), _) => {}
            (_, Self::Sensitive(_)) => *self = std::mem::take(self).into_sensitive(),
            _ if !other.has_sensitive() => {}
            (Self::List(list), Self::List(other)) if list.items.len() == other.items.len() => {
                list.items.make_mut().iter_mut().zip(&other.items).for_each(|(item, other)| item.mark_like(other));
            }
            (Self::Object(object), Self::Object(other)) => {
                for (name, value) in object.values_mut() {
                    other.get(name).into_iter().for_each(|other| value.mark_like(other));
                }
            }
            _ => {}
        }
    }

    /// The value under its sensitive mark. Values inside it keep theirs.
    pub fn unmarked(&self) -> &Self {
        if let Self::Sensitive(inner) = self { inner.unmarked() } else { self }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self.unmarked() { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(list) = self.unmarked() { Some(&list.items) } else { None }
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self.unmarked() { Some(object) } else { None }
    }

    /// The attribute or map entry of that name.
    pub fn get(&self, name: &str) -> Option<&Self> {
        self.as_object()?.get(name)
    }

    /// The entry or element that `step` leads to. Unlike [`Value::at`], this looks through no sensitive mark.
    pub fn child(&self, step: &Step) -> Option<&Self> {
        match (self, step) {
            (Self::List(list), Step::Index(index)) => list.items.get(*index),
            (Self::Object(object), named) => object.shown(named.name()?),
            _ => None,
        }
    }

    /// The value at `path`. All that lies inside an unknown or hidden value is unknown or hidden too.
    ///
    /// This looks through sensitive marks. Use [`Value::extract`] for a value that will be shown.
    pub fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |value, step| match (value.unmarked(), step) {
            (opaque @ (Self::Unknown | Self::NotShown | Self::Masked(_)), _) => Some(opaque),
            (Self::List(List { kind: ListKind::SomeBlocks, items }), Step::Index(index)) => {
                items.get(*index).or(Some(&Self::NotShown))
            }
            (Self::List(list), Step::Index(index)) => list.items.get(*index),
            (value, step) => value.get(step.name()?),
        })
    }

    /// A copy of the value at `path`, marked as sensitive if anything around it is.
    pub fn extract(&self, path: &[Step]) -> Option<Self> {
        let value = self.at(path)?.clone();
        Some(if self.is_sensitive_at(path) { value.into_sensitive() } else { value })
    }

    /// Whether a mark covers all that is at `path`.
    pub fn is_sensitive_at(&self, path: &[Step]) -> bool {
        (0..=path.len()).any(|len| matches!(self.at(&path[..len]), Some(Self::Sensitive(_))))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.unmarked(), Self::Null)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.unmarked(), Self::Unknown)
    }

    /// Whether this is `""`, `[]` or `{}`.
    pub fn is_empty(&self) -> bool {
        match self.unmarked() {
            Self::String(text) => text.is_empty(),
            Self::List(list) => list.items.is_empty() && list.kind != ListKind::SomeBlocks,
            Self::Object(object) => object.is_empty() && !object.partial,
            _ => false,
        }
    }

    /// Whether this is null or empty, which providers swap freely.
    pub fn is_unset(&self) -> bool {
        self.is_null() || self.is_empty()
    }

    /// Whether `test` holds for this value or for any inside it.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(list) => list.items.iter().any(|item| item.any(test)),
                Self::Object(object) => object.iter().any(|(_, value)| value.any(test)),
                Self::Sensitive(inner) => inner.any(test),
                _ => false,
            }
    }

    pub fn has_unknown(&self) -> bool {
        self.any(&|value| matches!(value, Self::Unknown))
    }

    /// Whether the input leaves out some part of this value.
    pub fn hides_some(&self) -> bool {
        self.any(&|value| match value {
            Self::Object(object) => object.partial,
            Self::List(list) => list.kind == ListKind::SomeBlocks,
            other => matches!(other, Self::NotShown),
        })
    }

    pub fn has_sensitive(&self) -> bool {
        self.any(&|value| matches!(value, Self::Sensitive(_) | Self::Masked(_)))
    }

    /// Visits every value that holds no other, empty collections included, looking through sensitive marks.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut dyn FnMut(&Path, &'a Self)) {
        self.walk(&mut Path::default(), visit);
    }

    fn walk<'a>(&'a self, path: &mut Path, visit: &mut dyn FnMut(&Path, &'a Self)) {
        let mut descend = |step, child: &'a Self| {
            path.push(step);
            child.walk(path, visit);
            path.pop();
        };
        match self.unmarked() {
            Self::List(list) if !list.items.is_empty() => {
                list.items.iter().enumerate().for_each(|(index, item)| descend(Step::Index(index), item));
            }
            Self::Object(object) if !object.is_empty() => {
                object.iter().for_each(|(name, value)| descend(object.step(name), value));
            }
            _ => visit(path, self),
        }
    }

    /// Whether the two are known to differ. Sensitive marks and what either does not show make no difference.
    pub fn differs(&self, other: &Self) -> bool {
        match (self.unmarked(), other.unmarked()) {
            (Self::NotShown, _) | (_, Self::NotShown) => false,
            (Self::Object(left), Self::Object(right)) => left.zip(right).any(|(_, left, right)| match (left, right) {
                (Some(left), Some(right)) => left.differs(right),
                (one, other) => one.or(other) != Some(&Self::NotShown),
            }),
            (Self::List(left), Self::List(right)) => left.differs(right),
            (left, right) => left != right,
        }
    }
}

impl List {
    fn differs(&self, other: &Self) -> bool {
        let has_unmatched = |some: &Self, all: &Self| {
            some.items.iter().any(|block| all.items.iter().all(|candidate| block.differs(candidate)))
        };
        // Two lists that both hide blocks are taken to hide the same ones, as the two sides of one change do.
        match [self.kind, other.kind].map(|kind| kind == ListKind::SomeBlocks) {
            [true, false] => has_unmatched(self, other),
            [false, true] => has_unmatched(other, self),
            _ => {
                self.items.len() != other.items.len()
                    || self.items.iter().zip(&other.items).any(|(left, right)| left.differs(right))
            }
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(json: &str) -> Value {
        Value::from_json(json).unwrap()
    }

    #[test]
    fn a_hidden_attribute_is_not_a_difference() {
        let Value::Object(mut shown) = value(r#"{"a": 1}"#) else { unreachable!() };
        assert!(Value::Object(shown.clone()).differs(&value(r#"{"a": 1, "b": null}"#)));
        shown.partial = true;
        assert!(!Value::Object(shown.clone()).differs(&value(r#"{"a": 1, "b": 2}"#)));
        assert!(Value::Object(shown).differs(&value(r#"{"a": 3}"#)));
    }

    #[test]
    fn a_part_of_a_secret_stays_secret() {
        let secret = value(r#"{"key": ["k"]}"#).into_sensitive();
        assert_eq!(secret.extract(&Path::parse("key[0]").unwrap()), Some(Value::from("k").into_sensitive()));
    }
}
