//! Two values as one tree of differences. Drawing it is the report's job.

mod children;

use std::borrow::Cow;
use std::collections::BTreeSet;

use ecow::EcoVec;
use typed_arena::Arena;

pub use self::children::Children;
use super::align::{Anchor, Order, Pair, align, equal_elements};
use super::embedded::{self, Encoding};
use super::noise::{DocumentPlace, Noise, changes_winner};
use crate::limits::{Limit, LimitsHit};
use crate::model::{Edits, List, ListKind, Mark, Object, ObjectKind, Step, Value};

/// Strings inside strings are decoded no deeper than this. Deeper ones are compared as they are.
const MAX_DECODINGS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delta {
    Same,
    Added,
    Removed,
    Changed,
}

/// A change that the two values do not show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unseen {
    /// The plan marks the value as changing, but prints both sides alike.
    Content,
    Sensitivity,
    /// In a list whose order matters, the element was at this position.
    MovedFrom(usize),
}

/// A value and where it stands in its parent.
#[derive(Clone)]
pub struct Side<'a> {
    pub step: Step,
    pub value: &'a Value,
}

#[derive(Clone)]
pub struct Node<'a> {
    /// At least one side is there.
    pub left: Option<Side<'a>>,
    pub right: Option<Side<'a>>,
    pub delta: Delta,
    /// Set if every difference here and below is noise.
    pub noise: Option<Noise>,
    pub unseen: Option<Unseen>,
    /// Worked out only for what changed; [`Differ::open`] does it for the rest.
    pub inside: Option<Inside<'a>>,
    context: Context<'a>,
}

#[derive(Clone)]
pub struct Inside<'a> {
    pub form: Form,
    pub encoding: Option<Encoding>,
    pub children: Children<'a>,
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

/// What is known of two values from their surroundings.
#[derive(Clone, Copy, PartialEq)]
struct Context<'a> {
    edits: &'a Edits,
    decodings: usize,
    document: Option<DocumentPlace>,
    /// Plan text printed the two in full, one with `-` and one with `+`. What either leaves out is null.
    is_printed_whole: bool,
}

impl<'a> Context<'a> {
    fn root(edits: &'a Edits) -> Self {
        Self { edits, decodings: 0, document: None, is_printed_whole: false }
    }

    fn below(self, step: &Step) -> Self {
        let document = self.document.map(|place| step.name().map_or(place, |name| place.under(name)));
        Self { edits: self.edits.below(step), document, ..self }
    }
}

impl<'a> Node<'a> {
    pub fn values(&self) -> [Option<&'a Value>; 2] {
        [&self.left, &self.right].map(|side| side.as_ref().map(|side| side.value))
    }

    /// Where the value ends up, or where it was.
    pub fn step(&self) -> &Step {
        self.right.as_ref().or(self.left.as_ref()).map_or(&Step::Index(0), |side| &side.step)
    }

    /// Whether it lies inside the JSON that a string holds.
    pub fn is_in_document(&self) -> bool {
        self.context.document.is_some()
    }

    /// The nodes directly inside this one that are not the same on both sides.
    pub fn differences(&self) -> impl Iterator<Item = Cow<'_, Self>> {
        self.inside.iter().flat_map(|inside| inside.children.differences())
    }

    fn looks_alike(&self) -> bool {
        let [Some(left), Some(right)] = self.values() else { return false };
        ![left, right].contains(&&Value::NotShown) && !left.differs(right) && self.differences().next().is_none()
    }
}

/// Builds trees, and owns what it decodes for them.
#[derive(Default)]
pub struct Differ {
    decoded: Arena<Value>,
    limits: LimitsHit,
}

impl Differ {
    /// The limits that made the pairing of some list approximate.
    pub fn limits_hit(&self) -> BTreeSet<Limit> {
        self.limits.to_set()
    }

    /// Keeps a value alive for as long as the trees.
    pub fn keep(&self, value: Value) -> &Value {
        self.decoded.alloc(value)
    }

    /// The difference between two values that stand at `step`.
    pub fn values<'a>(&'a self, step: &Step, [left, right]: [Option<&'a Value>; 2], edits: &'a Edits) -> Node<'a> {
        let side = |value| Side { step: step.clone(), value };
        self.node(left.map(side), right.map(side), Context::root(edits))
    }

    /// The differences between the attributes of two resource objects.
    pub fn attributes<'a>(&'a self, [left, right]: [&'a Value; 2], edits: &'a Edits) -> Option<Children<'a>> {
        Some(self.children(Some(left), Some(right), Context::root(edits))?.1)
    }

    /// What is inside a node, if it is a collection or a string with structure.
    pub fn open<'a>(&'a self, node: &Node<'a>) -> Option<Inside<'a>> {
        let ([left, right], context) = (node.values(), node.context);
        let in_document =
            Context { decodings: context.decodings + 1, document: Some(DocumentPlace::root(node.step())), ..context };
        if let Some([left, right]) = self.printed_documents([left, right], context.edits) {
            return Some(Inside {
                form: Form::Json,
                encoding: None,
                children: self.children(left, right, in_document)?.1,
            });
        }
        if let Some((form, children)) = self.children(left, right, context) {
            return Some(Inside { form, encoding: None, children });
        }
        let texts = [left, right].map(|side| side.and_then(Value::as_str).filter(|text| !text.is_empty()));
        // Text against a collection is one row, which shows both.
        let is_other = |side: usize| texts[side].is_none() && node.values()[side].is_some_and(has_elements);
        if context.decodings >= MAX_DECODINGS || texts == [None, None] || is_other(0) || is_other(1) {
            return None;
        }
        let decoded = on_both(texts, embedded::decode);
        let encoding = decoded.as_ref().and_then(|sides| sides.iter().flatten().map(|side| side.0).next_back());
        let texts =
            decoded.as_ref().map_or(texts, |sides| sides.each_ref().map(|side| Some(side.as_ref()?.1.as_str())));
        let has_lines = encoding.is_some() || texts.iter().flatten().any(|text| text.contains('\n'));
        let documents = on_both(texts, document).filter(|sides| sides.iter().flatten().any(|json| !json.is_empty()));
        let (form, sides, context) = match documents {
            Some(documents) => (Form::Json, documents, in_document),
            None if has_lines => {
                // A last line break is worth a row only where one side lacks it.
                let both_end = on_both(texts, |text| text.strip_suffix('\n').map(lines));
                let sides = both_end.unwrap_or_else(|| texts.map(|text| text.map(lines)));
                (Form::Lines, sides, Context { decodings: MAX_DECODINGS, document: None, ..context })
            }
            None => return None,
        };
        let [left, right] = sides.map(|side| side.map(|value| self.keep(value)));
        Some(Inside { form, encoding, children: self.children(left, right, context)?.1 })
    }

    /// Plan text gives JSON as a structure if it hides a part of it. The other side may still be the string.
    fn printed_documents<'a>(&'a self, sides: [Option<&'a Value>; 2], edits: &Edits) -> Option<[Option<&'a Value>; 2]> {
        if !edits.is_json || !sides.into_iter().any(is_collection) {
            return None;
        }
        let [left, right] = sides.map(|side| match side.and_then(Value::as_str) {
            Some(text) => document(text).map(|json| Some(self.keep(json))),
            None => Some(side),
        });
        Some([left?, right?])
    }

    fn node<'a>(&'a self, left: Option<Side<'a>>, right: Option<Side<'a>>, context: Context<'a>) -> Node<'a> {
        let Context { edits, is_printed_whole, .. } = context;
        let stands_in = |side: &Side<'_>, mark| edits.mark == Some(mark) && side.value.is_null();
        let (left, right) = match (left, right) {
            (Some(left), Some(right)) if stands_in(&left, Mark::Added) => (None, Some(right)),
            (Some(left), Some(right)) if stands_in(&right, Mark::Removed) => (Some(left), None),
            sides => sides,
        };
        let mut node = Node { left, right, delta: Delta::Same, noise: None, unseen: None, inside: None, context };
        node.delta = match node.values() {
            [Some(left), Some(right)] if edits.changes() || left.differs(right) => Delta::Changed,
            [Some(left), Some(right)] if is_printed_whole && left != right => Delta::Changed,
            [Some(left), None] if *left != Value::NotShown || edits.changes() => Delta::Removed,
            [None, Some(right)] if *right != Value::NotShown || edits.changes() => Delta::Added,
            _ => return node,
        };
        if node.delta == Delta::Changed {
            node.inside = self.open(&node);
        }
        node.noise = noise(&node);
        if edits.mark == Some(Mark::Sensitivity) {
            node.unseen = Some(Unseen::Sensitivity);
        } else if node.noise.is_none() && node.looks_alike() {
            node.unseen = Some(Unseen::Content);
        }
        node
    }

    /// The elements of two collections, paired. One side may be anything else, and then has no elements.
    fn children<'a>(
        &'a self,
        left: Option<&'a Value>,
        right: Option<&'a Value>,
        context: Context<'a>,
    ) -> Option<(Form, Children<'a>)> {
        match (left, right) {
            (Some(Value::Object(left)), Some(Value::Object(right))) => {
                Some((Form::Object, self.entries(left, right, context)))
            }
            (Some(Value::List(left)), Some(Value::List(right))) => {
                Some((Form::List, self.elements(left, right, context)))
            }
            _ if is_collection(left) == is_collection(right) => None,
            _ => {
                let is_left = is_collection(left);
                let (collection, other) = if is_left { (left?, right) } else { (right?, left) };
                let opposite = Some(self.keep(opposite(collection, other)?));
                let context = Context { edits: Edits::NONE, is_printed_whole: false, ..context };
                if is_left { self.children(left, opposite, context) } else { self.children(opposite, right, context) }
            }
        }
    }

    fn entries<'a>(&'a self, left: &'a Object, right: &'a Object, context: Context<'a>) -> Children<'a> {
        let named_by = if right.is_empty() { left } else { right };
        let pair = |(name, ours, theirs): (&str, Option<&'a Value>, Option<&'a Value>)| {
            let step = named_by.step(name);
            let side = |object: &Object, value: Option<&'a Value>| {
                let is_omitted = context.is_printed_whole && object.shown(name).is_none();
                Some(Side { step: step.clone(), value: value.map(|it| if is_omitted { &Value::Null } else { it })? })
            };
            let mut node = self.node(side(left, ours), side(right, theirs), context.below(&step));
            // Plan text prints an empty string in a map as null.
            if named_by.kind == ObjectKind::Map && node.delta != Delta::Changed {
                node.noise = None;
            }
            node
        };
        Children::of_objects(left.zip(right).count(), left.zip(right).map(pair))
    }

    fn elements<'a>(&'a self, left: &'a List, right: &'a List, context: Context<'a>) -> Children<'a> {
        let kinds = [left.kind, right.kind];
        let is_set = (context.edits.is_set || kinds.contains(&ListKind::Set)) && !kinds.contains(&ListKind::List);
        let in_document = context.document.map_or(Order::Matters, DocumentPlace::order);
        let is_free = is_set || in_document == Order::Free && !changes_winner(&left.items, &right.items);
        let order = if is_free { Order::Free } else { Order::Matters };
        let printed = printed_anchors(&left.items, &right.items, context.edits, order);
        let is_printed = printed.is_some();
        let anchors = printed.unwrap_or_else(|| self.guessed_anchors(left, right, context));
        let side = |list: &'a List, at: Option<usize>, other: &List| match at {
            Some(at) => Some(Side { step: Step::Index(at), value: &list.items[at] }),
            // It may be one of the blocks that only this side hides.
            None if list.kind == ListKind::SomeBlocks && other.kind != list.kind => {
                Some(Side { step: Step::Index(0), value: &Value::NotShown })
            }
            None => None,
        };
        let node = |pair: Pair| {
            let [ours, theirs] = pair.positions();
            let is_rematched = is_printed && matches!(pair, Pair::Matched(..) | Pair::Moved(..));
            let context = match (ours.and(theirs), is_rematched) {
                (Some(at), false) => context.below(&Step::Index(at)),
                (_, true) => Context { edits: &REMATCHED, is_printed_whole: true, ..context },
                (None, false) => Context { edits: Edits::NONE, ..context },
            };
            let mut node = self.node(side(left, ours, right), side(right, theirs, left), context);
            let is_moved = matches!(pair, Pair::Moved(..));
            if order == Order::Free && (is_moved || is_rematched) && is_same_element(&node) {
                (node.delta, node.noise, node.unseen) = (Delta::Changed, Some(Noise::Reordered), None);
            } else if order == Order::Matters && is_moved && !kinds.contains(&ListKind::SomeBlocks) {
                (node.delta, node.noise, node.unseen) = (Delta::Changed, None, ours.map(Unseen::MovedFrom));
            }
            node
        };
        let pairs = align(&left.items, &right.items, &anchors, order, &self.limits);
        Children::of_lists([&left.items, &right.items], pairs.into_iter().map(node))
    }

    /// Two elements that hide some of themselves may look equal and be different, so they are paired by position.
    fn guessed_anchors(&self, left: &List, right: &List, context: Context<'_>) -> Vec<Anchor> {
        let hides = |list: &List| !context.is_printed_whole && list.items.iter().any(Value::hides_some);
        if left.items.len() == right.items.len() && hides(left) && hides(right) {
            (0..left.items.len()).map(|at| (at, at)).collect()
        } else {
            equal_elements(&left.items, &right.items, &self.limits)
        }
    }
}

/// The edits of an element that the engine removes, set beside one that it adds.
static REMATCHED: Edits = Edits::marked(Mark::Unseen);

/// The elements that the engine paired. Where order is free, strings that only trade places are paired anew.
fn printed_anchors(left: &[Value], right: &[Value], edits: &Edits, order: Order) -> Option<Vec<Anchor>> {
    let pairs = edits.pairing([left.len(), right.len()])?.into_iter().filter_map(|[ours, theirs]| ours.zip(theirs));
    let is_swap = |&(ours, theirs): &Anchor| matches!((&left[ours], &right[theirs]), (Value::String(ours), Value::String(theirs)) if ours != theirs);
    Some(pairs.filter(|anchor| order == Order::Matters || !is_swap(anchor)).collect())
}

/// Whether the two are known to be equal, and do not merely look so.
fn is_same_element(node: &Node<'_>) -> bool {
    let [Some(left), Some(right)] = node.values() else { return false };
    let is_opaque = |value: &Value| matches!(value, Value::Unknown | Value::NotShown | Value::Masked(_));
    left == right && !left.any(&is_opaque) && (node.context.is_printed_whole || !left.hides_some())
}

fn is_collection(side: Option<&Value>) -> bool {
    matches!(side, Some(Value::List(_) | Value::Object(_)))
}

fn has_elements(value: &Value) -> bool {
    is_collection(Some(value)) && !value.is_empty()
}

/// What to hold a collection's elements against when the other side is no collection.
fn opposite(collection: &Value, other: Option<&Value>) -> Option<Value> {
    let is_hidden = other == Some(&Value::NotShown);
    match collection {
        _ if other.is_some_and(|it| matches!(it, Value::String(_) | Value::Masked(_)) && !it.is_unset()) => None,
        Value::Object(object) => {
            let mut blank = Object::default();
            (blank.kind, blank.partial) = (object.kind, is_hidden);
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

/// The JSON in a string. A document that repeats a key stays text, because parsing would drop one of the values.
fn document(text: &str) -> Option<Value> {
    let colons = |json: &str| json.matches(':').count();
    Value::embedded_in(text).filter(|json| colons(&json.to_json()) >= colons(text))
}

fn lines(text: &str) -> Value {
    let mut items = EcoVec::with_capacity(text.matches('\n').count() + 1);
    items.extend(text.split('\n').map(Value::from));
    Value::List(List { kind: ListKind::List, items })
}

fn noise(node: &Node<'_>) -> Option<Noise> {
    let [left, right] = node.values();
    if node.step().name().is_some() && !node.is_in_document() {
        // Providers swap null and empty freely. But a new key means something even if it is empty, as `emptyDir = {}`.
        let is_harmless = match (left, right) {
            (Some(left), Some(right)) => left.is_unset() && right.is_unset(),
            (one, other) => one.or(other).is_some_and(Value::is_null),
        };
        if is_harmless {
            return Some(Noise::NullOrEmpty);
        }
    }
    let (left, right, inside) = (left?, right?, node.inside.as_ref()?);
    if std::mem::discriminant(left) != std::mem::discriminant(right) {
        return None;
    }
    let mut differences = node.differences();
    if let Some(first) = differences.next() {
        return first.noise.filter(|_| differences.all(|child| child.noise.is_some()));
    }
    let is_decoded = left.as_str().is_some() && (inside.form == Form::Json || left != right);
    is_decoded.then_some(Noise::Reformatted)
}
