//! Builds the two sides of a value from the lines of its diff, in the shape that plan JSON gives them.

use super::row::Sign;
use crate::model::{ListKind, Object, ObjectKind, Value};

/// How many hidden elements of all lists in an input get a place. A line can claim any number.
const MAX_PLACEHOLDERS: usize = 1 << 18;
/// How many kinds of nested block one block can have.
const MAX_BLOCK_TYPES: usize = 1000;

/// A side on which the item does not exist is `None`.
#[derive(Default)]
pub struct Pair {
    pub before: Option<Value>,
    pub after: Option<Value>,
}

impl Pair {
    pub fn same(value: Value) -> Self {
        Self { before: Some(value.clone()), after: Some(value) }
    }

    fn of([before, after]: [Value; 2]) -> Self {
        Self { before: Some(before), after: Some(after) }
    }

    fn into_sides(self) -> [Option<Value>; 2] {
        [self.before, self.after]
    }

    pub fn signed(self, sign: Sign) -> Self {
        Self {
            before: self.before.filter(|_| sign != Sign::Added),
            after: self.after.filter(|_| sign != Sign::Removed),
        }
    }

    /// The same pair from a line that says `~`: a secret on both sides is then not the same secret.
    pub fn changed(self) -> Self {
        let is_hidden_secret = |side: &Option<Value>| matches!(side, Some(Value::Sensitive(_)));
        if is_hidden_secret(&self.before) && is_hidden_secret(&self.after) {
            Self::of(Value::changed_secret().into())
        } else {
            self
        }
    }

    /// The strings that `jsonencode` stands for. If a part is hidden there is no such string, and the structure stays.
    pub fn encoded(self) -> Self {
        let sides = self.into_sides().map(|side| side.unwrap_or(Value::NotShown));
        let hides = |value: &Value| match value {
            Value::Object(object) => object.partial,
            Value::List(list) => list.kind == ListKind::SomeBlocks,
            other => matches!(other, Value::NotShown | Value::Unknown | Value::Sensitive(_)),
        };
        if sides.iter().any(|side| *side != Value::NotShown && side.any(&hides)) {
            return Self::of(sides);
        }
        Self::of(sides.map(|side| if side == Value::NotShown { side } else { Value::String(as_go_writes(&side)) }))
    }
}

fn as_go_writes(value: &Value) -> String {
    value.to_json().replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026")
}

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The attributes and nested blocks of a resource or a block.
    Block,
    /// A map or an object.
    Value,
    Json,
}

/// The nested blocks of one name, with their labels, before and after.
struct Blocks {
    name: String,
    sides: [Vec<(Option<String>, Value)>; 2],
    becomes_unknown: bool,
}

/// How much a pair of braces leaves out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hidden {
    Nothing,
    Entries,
    /// Entries and nested blocks, whose positions are then unknown.
    Blocks,
    /// It is a sensitive block.
    Everything,
}

pub struct Members {
    scope: Scope,
    attributes: Vec<(String, Pair)>,
    blocks: Vec<Blocks>,
    has_bare_names: bool,
    hidden: Hidden,
}

impl Members {
    pub fn new(scope: Scope) -> Self {
        Self { scope, attributes: Vec::new(), blocks: Vec::new(), has_bare_names: false, hidden: Hidden::Nothing }
    }

    pub fn hide(&mut self, hidden: Hidden) {
        self.hidden = self.hidden.max(hidden);
    }

    pub fn attribute(&mut self, name: String, is_quoted: bool, pair: Pair) {
        self.has_bare_names |= !is_quoted;
        self.attributes.push((name, pair));
    }

    pub fn blocks_so_far(&mut self, name: &str) -> usize {
        self.blocks_named(name).sides[1].len()
    }

    pub fn block(&mut self, name: &str, label: Option<&str>, pair: Pair) {
        for (side, block) in self.blocks_named(name).sides.iter_mut().zip(pair.into_sides()) {
            side.extend(block.map(|block| (label.map(String::from), block)));
        }
    }

    pub fn unknown_blocks(&mut self, name: &str) {
        self.blocks_named(name).becomes_unknown = true;
    }

    fn blocks_named(&mut self, name: &str) -> &mut Blocks {
        let found = self.blocks.iter().rev().take(MAX_BLOCK_TYPES).position(|blocks| blocks.name == name);
        if found.is_none() {
            self.blocks.push(Blocks { name: name.into(), sides: Default::default(), becomes_unknown: false });
        }
        let at = self.blocks.len() - 1 - found.unwrap_or(0);
        &mut self.blocks[at]
    }

    pub fn finish(self) -> Pair {
        if self.hidden == Hidden::Everything {
            return Pair::same(Value::NotShown.into_sensitive());
        }
        let kind = match self.scope {
            Scope::Json => ObjectKind::Unspecified,
            Scope::Value if self.attributes.is_empty() => ObjectKind::Unspecified,
            Scope::Value if !self.has_bare_names => ObjectKind::Map,
            Scope::Value | Scope::Block => ObjectKind::Attributes,
        };
        // Attributes that are null are left out without a word.
        let partial = self.hidden != Hidden::Nothing || kind == ObjectKind::Attributes;
        let mut sides = [Vec::new(), Vec::new()];
        for (name, pair) in self.attributes {
            for (side, value) in sides.iter_mut().zip(pair.into_sides()) {
                // In a partial object, leaving the name out would say "not shown", and the sign shows more.
                side.extend(value.or(partial.then_some(Value::Null)).map(|value| (name.clone(), value)));
            }
        }
        for Blocks { name, sides: [before, after], becomes_unknown } in self.blocks {
            let is_map = before.iter().chain(&after).any(|(label, _)| label.is_some());
            let collect = |blocks| collection(&name, blocks, is_map, self.hidden == Hidden::Blocks);
            sides[0].push((name.clone(), collect(before)));
            sides[1].push((name.clone(), if becomes_unknown { Value::Unknown } else { collect(after) }));
        }
        Pair::of(sides.map(|entries| object(kind, entries, partial)))
    }
}

fn object(kind: ObjectKind, entries: Vec<(String, Value)>, partial: bool) -> Value {
    let mut object = Object::new(kind, entries);
    object.partial = partial;
    Value::Object(object)
}

fn collection(name: &str, blocks: Vec<(Option<String>, Value)>, is_map: bool, hides_some: bool) -> Value {
    if is_map {
        let entries = blocks.into_iter().map(|(label, block)| (label.unwrap_or_default(), block));
        return object(ObjectKind::Map, entries.collect(), hides_some);
    }
    let mut blocks = blocks.into_iter().map(|(_, block)| block).collect::<Vec<_>>();
    // Text does not tell a single block from a list of one. With the plugin SDK, only this one is single.
    if name == "timeouts" && blocks.len() <= 1 {
        return blocks.pop().unwrap_or_default();
    }
    Value::list(if hides_some { ListKind::SomeBlocks } else { ListKind::Unspecified }, blocks)
}

#[derive(Default)]
pub struct Elements {
    sides: [Vec<Value>; 2],
    last_was_changed: bool,
    /// The positions of the elements shown are not known.
    is_uncounted: bool,
}

impl Elements {
    pub fn len(&self) -> usize {
        self.sides[1].len()
    }

    pub fn push(&mut self, sign: Sign, pair: Pair) {
        self.last_was_changed = sign != Sign::None;
        self.sides.iter_mut().zip(pair.into_sides()).for_each(|(side, value)| side.extend(value));
    }

    /// A list shows the neighbours of a change, and hides the rest in place. A set counts all that it hides at the end.
    pub fn hide(&mut self, count: usize, placeholders: &mut usize) {
        if self.last_was_changed || count > MAX_PLACEHOLDERS - *placeholders {
            return self.lose_count();
        }
        *placeholders += count;
        for side in &mut self.sides {
            side.resize(side.len() + count, Value::NotShown);
        }
    }

    pub fn lose_count(&mut self) {
        self.is_uncounted = true;
    }

    pub fn finish(self) -> Pair {
        let kind = if self.is_uncounted { ListKind::SomeBlocks } else { ListKind::Unspecified };
        Pair::of(self.sides.map(|items| Value::list(kind, items)))
    }
}
