//! Two values as one tree of differences. Drawing it is the report's job.

use std::cell::Cell;

use typed_arena::Arena;

use super::align::align;
use super::embedded::{self, Encoding};
use super::noise::{Noise, is_reordered, is_unset};
use crate::model::{List, ListKind, Object, Step, Value};

/// Strings inside strings are decoded no deeper than this.
const MAX_DECODINGS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delta {
    Same,
    Added,
    Removed,
    Changed,
}

/// A value and where it stands in its parent.
#[derive(Clone)]
pub struct Side<'a> {
    pub step: Step,
    pub value: &'a Value,
}

pub struct Node<'a> {
    /// At least one side is there.
    pub left: Option<Side<'a>>,
    pub right: Option<Side<'a>>,
    pub delta: Delta,
    /// Set if every difference here and below is noise.
    pub noise: Option<Noise>,
    /// Worked out only for what changed; [`Differ::open`] does it for the rest.
    pub inside: Option<Inside<'a>>,
    decodings: usize,
}

pub struct Inside<'a> {
    pub form: Form,
    pub encoding: Option<Encoding>,
    pub children: Vec<Node<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Object,
    List,
    /// JSON in a string.
    Json,
    /// The lines of a string.
    Lines,
}

impl<'a> Node<'a> {
    pub fn values(&self) -> [Option<&'a Value>; 2] {
        [&self.left, &self.right].map(|side| side.as_ref().map(|side| side.value))
    }

    /// Where the value ends up, or where it was.
    pub fn step(&self) -> &Step {
        self.right.as_ref().or(self.left.as_ref()).map_or(&Step::Index(0), |side| &side.step)
    }
}

/// Builds trees, and owns what it decodes for them.
#[derive(Default)]
pub struct Differ {
    decoded: Arena<Value>,
    approximate: Cell<bool>,
}

impl Differ {
    /// Whether some list was too large to align exactly.
    pub fn is_approximate(&self) -> bool {
        self.approximate.get()
    }

    /// Keeps a value alive for as long as the trees.
    pub fn keep(&self, value: Value) -> &Value {
        self.decoded.alloc(value)
    }

    /// The difference between two values that stand at `step`.
    pub fn values<'a>(&'a self, step: &Step, [left, right]: [Option<&'a Value>; 2]) -> Node<'a> {
        let side = |value| Side { step: step.clone(), value };
        self.node(left.map(side), right.map(side), 0)
    }

    /// The differences between the attributes of two resource objects.
    pub fn attributes<'a>(&'a self, left: &'a Value, right: &'a Value) -> Option<Vec<Node<'a>>> {
        let mut children = self.children(Some(left), Some(right), 0)?.1;
        if left.as_object().is_some() && right.as_object().is_some() {
            // A plan lists every attribute that the schema has, even if it is null.
            let one_sided = children.iter_mut().filter(|child| child.left.is_none() || child.right.is_none());
            one_sided
                .filter(|child| child.delta != Delta::Same)
                .for_each(|child| child.noise = Some(Noise::SchemaChange));
        }
        Some(children)
    }

    /// What is inside a node, if it is a collection or a string with structure.
    pub fn open<'a>(&'a self, node: &Node<'a>) -> Option<Inside<'a>> {
        let [left, right] = node.values();
        if let Some((form, children)) = self.children(left, right, node.decodings) {
            return Some(Inside { form, encoding: None, children });
        }
        let texts = [left, right].map(|side| side.and_then(Value::as_str).filter(|text| !text.is_empty()));
        if node.decodings == MAX_DECODINGS || texts == [None, None] {
            return None;
        }
        let decoded = on_both(texts, embedded::decode);
        let encoding = decoded.as_ref().and_then(|sides| sides.iter().flatten().map(|side| side.0).next_back());
        let texts =
            decoded.as_ref().map_or(texts, |sides| sides.each_ref().map(|side| Some(side.as_ref()?.1.as_str())));
        let has_lines = encoding.is_some() || texts.iter().flatten().any(|text| text.contains('\n'));
        let (form, sides) = match on_both(texts, |text| Value::embedded_in(text).filter(|json| !json.is_empty())) {
            Some(documents) => (Form::Json, documents),
            None if has_lines => {
                // A last line break is worth a row only where one side lacks it.
                let both_end = on_both(texts, |text| text.strip_suffix('\n').map(lines));
                (Form::Lines, both_end.unwrap_or_else(|| texts.map(|text| text.map(lines))))
            }
            None => return None,
        };
        let [left, right] = sides.map(|side| side.map(|value| self.keep(value)));
        let decodings = if form == Form::Lines { MAX_DECODINGS } else { node.decodings + 1 };
        Some(Inside { form, encoding, children: self.children(left, right, decodings)?.1 })
    }

    fn node<'a>(&'a self, left: Option<Side<'a>>, right: Option<Side<'a>>, decodings: usize) -> Node<'a> {
        let mut node = Node { left, right, delta: Delta::Same, noise: None, inside: None, decodings };
        let [left, right] = node.values();
        node.delta = match (left, right) {
            (Some(left), Some(right)) if left.differs(right) => Delta::Changed,
            (Some(left), None) if *left != Value::NotShown => Delta::Removed,
            (None, Some(right)) if *right != Value::NotShown => Delta::Added,
            _ => return node,
        };
        if node.delta == Delta::Changed {
            node.inside = self.open(&node);
        }
        node.noise = noise(&node);
        node
    }

    /// The elements of two collections, paired. One side may be anything else, and then has no elements.
    fn children<'a>(
        &'a self,
        left: Option<&'a Value>,
        right: Option<&'a Value>,
        decodings: usize,
    ) -> Option<(Form, Vec<Node<'a>>)> {
        let is_collection = |side: Option<&Value>| matches!(side, Some(Value::List(_) | Value::Object(_)));
        match (left, right) {
            (Some(Value::Object(left)), Some(Value::Object(right))) => {
                Some((Form::Object, self.entries(left, right, decodings)))
            }
            (Some(Value::List(left)), Some(Value::List(right))) => {
                Some((Form::List, self.elements(left, right, decodings)))
            }
            _ if is_collection(left) == is_collection(right) => None,
            _ => {
                let is_left = is_collection(left);
                let (collection, other) = if is_left { (left?, right) } else { (right?, left) };
                let opposite = Some(self.keep(opposite(collection, other)?));
                if is_left {
                    self.children(left, opposite, decodings)
                } else {
                    self.children(opposite, right, decodings)
                }
            }
        }
    }

    fn entries<'a>(&'a self, left: &'a Object, right: &'a Object, decodings: usize) -> Vec<Node<'a>> {
        let named_by = if right.is_empty() { left } else { right };
        let pair = |(name, left, right): (&str, Option<&'a Value>, Option<&'a Value>)| {
            let side = |value| Side { step: named_by.step(name), value };
            self.node(left.map(side), right.map(side), decodings)
        };
        left.zip(right).map(pair).collect()
    }

    fn elements<'a>(&'a self, left: &'a List, right: &'a List, decodings: usize) -> Vec<Node<'a>> {
        let alignment = align(&left.items, &right.items);
        self.approximate.set(self.approximate.get() || alignment.approximate);
        let side = |list: &'a List, at: Option<usize>, other: &List| match at {
            Some(at) => Some(Side { step: Step::Index(at), value: &list.items[at] }),
            // It may be one of the blocks that only this side hides.
            None if list.kind == ListKind::SomeBlocks && other.kind != list.kind => {
                Some(Side { step: Step::Index(0), value: &Value::NotShown })
            }
            None => None,
        };
        let pair = |(ours, theirs)| self.node(side(left, ours, right), side(right, theirs, left), decodings);
        alignment.pairs.into_iter().map(pair).collect()
    }
}

/// What to hold a collection's elements against when the other side is no collection.
fn opposite(collection: &Value, other: Option<&Value>) -> Option<Value> {
    let is_hidden = other == Some(&Value::NotShown);
    match collection {
        _ if matches!(other, Some(Value::String(_) | Value::Masked(_))) && !is_unset(other) => None,
        Value::Object(object) => {
            let mut blank = object.with_entries(Vec::new());
            blank.partial = is_hidden;
            Some(Value::Object(blank))
        }
        _ => Some(Value::list(if is_hidden { ListKind::SomeBlocks } else { ListKind::Unspecified }, Vec::new())),
    }
}

/// `read` applied to each text that is there, unless it fails on one.
fn on_both<T>(texts: [Option<&str>; 2], read: impl Fn(&str) -> Option<T>) -> Option<[Option<T>; 2]> {
    let [left, right] = texts.map(|text| text.map_or(Some(None), |text| read(text).map(Some)));
    Some([left?, right?])
}

fn lines(text: &str) -> Value {
    Value::list(ListKind::List, text.split('\n').map(Value::from).collect())
}

fn noise(node: &Node<'_>) -> Option<Noise> {
    let [left, right] = node.values();
    let is_element = matches!(node.step(), Step::Index(_));
    if is_unset(left) && is_unset(right) && !is_element {
        return Some(Noise::NullOrEmpty);
    }
    if let (Some(Value::List(left)), Some(Value::List(right))) = (left, right)
        && is_reordered(node.step().name().unwrap_or_default(), left, right)
    {
        return Some(Noise::Reordered);
    }
    let inside =
        node.inside.as_ref().filter(|_| left.map(std::mem::discriminant) == right.map(std::mem::discriminant))?;
    let mut differences = inside.children.iter().filter(|child| child.delta != Delta::Same);
    match differences.next() {
        Some(first) => first.noise.filter(|_| differences.all(|child| child.noise.is_some())),
        None if inside.form == Form::List => None,
        None => Some(Noise::Reformatted),
    }
}
