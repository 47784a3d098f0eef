//! Builds the two sides of a value from the lines of its diff, in the shape that plan JSON gives them.

use std::collections::BTreeMap;

use crate::model::{Edited, Edits, ListKind, Mark, ObjectKind, Sign, Value};

/// How many hidden elements of all lists in an input get a place. A line can claim any number. Past this, a list is
/// shown as one whose length is not known.
const MAX_PLACEHOLDERS: usize = 1 << 18;

/// Makes an item agree with the sign of its first line.
pub fn signed(item: Edited, sign: Sign) -> Edited {
    let is_secret = |side: &Option<Value>| matches!(side, Some(Value::Sensitive(_)));
    match sign {
        Sign::Added => Edited { after: item.after, ..Edited::default() },
        Sign::Removed => Edited { before: item.before, ..Edited::default() },
        Sign::Changed if is_secret(&item.before) && is_secret(&item.after) => {
            Edited::new(Value::changed_secret().into(), Edits::marked(Mark::Unseen))
        }
        // Some releases put `~` before every write-only attribute, which is always null.
        Sign::Changed if item.sign() == Sign::None && item.after != Some(Value::Null) => {
            let mut item = item;
            item.edits.mark = Some(Mark::Unseen);
            item
        }
        Sign::Changed | Sign::None => item,
    }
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

/// The nested blocks of one name.
#[derive(Default)]
pub struct Blocks {
    labelled: Vec<(String, Edited)>,
    unlabelled: Vec<Edited>,
    /// How many there are after the change, so far.
    pub count: usize,
    pub become_unknown: bool,
}

impl Blocks {
    pub fn push(&mut self, label: Option<String>, block: Edited) {
        self.count += usize::from(block.after.is_some());
        match label {
            Some(label) => self.labelled.push((label, block)),
            None => self.unlabelled.push(block),
        }
    }

    fn finish(self, name: &str, hides_some: bool) -> Edited {
        let all = if self.labelled.is_empty() {
            Edited::list(if hides_some { ListKind::SomeBlocks } else { ListKind::Unspecified }, self.unlabelled)
        } else {
            object(ObjectKind::Map, self.labelled, hides_some, Scope::Value)
        };
        // Text does not tell a single block from a list of one. With the plugin SDK, only this one is single.
        let all = if name == "timeouts" { all.only_element().unwrap_or(all) } else { all };
        if self.become_unknown { Edited { after: Some(Value::Unknown), edits: Edits::default(), ..all } } else { all }
    }
}

pub struct Members {
    scope: Scope,
    attributes: Vec<(String, Edited)>,
    blocks: BTreeMap<String, Blocks>,
    has_bare_names: bool,
    hidden: Hidden,
}

impl Members {
    pub fn new(scope: Scope) -> Self {
        Self { scope, attributes: Vec::new(), blocks: BTreeMap::new(), has_bare_names: false, hidden: Hidden::Nothing }
    }

    pub fn hide(&mut self, hidden: Hidden) {
        self.hidden = self.hidden.max(hidden);
    }

    pub fn attribute(&mut self, name: String, is_quoted: bool, value: Edited) {
        self.has_bare_names |= !is_quoted;
        self.attributes.push((name, value));
    }

    pub fn blocks(&mut self, name: &str) -> &mut Blocks {
        self.blocks.entry(name.into()).or_default()
    }

    pub fn finish(mut self) -> Edited {
        if self.hidden == Hidden::Everything {
            return Edited::same(Value::NotShown.into_sensitive());
        }
        let kind = match self.scope {
            Scope::Json => ObjectKind::Unspecified,
            Scope::Value if self.attributes.is_empty() => ObjectKind::Unspecified,
            Scope::Value if !self.has_bare_names => ObjectKind::Map,
            Scope::Value | Scope::Block => ObjectKind::Attributes,
        };
        for (name, blocks) in self.blocks {
            let blocks = blocks.finish(&name, self.hidden == Hidden::Blocks);
            self.attributes.push((name, blocks));
        }
        // Attributes that are null are left out without a word.
        let is_partial = self.hidden != Hidden::Nothing || kind == ObjectKind::Attributes;
        object(kind, self.attributes, is_partial, self.scope)
    }
}

fn object(kind: ObjectKind, members: Vec<(String, Edited)>, is_partial: bool, scope: Scope) -> Edited {
    let fit = |(name, member)| (name, if is_partial { with_both_sides(member, scope) } else { member });
    Edited::object(kind, is_partial, members.into_iter().map(fit))
}

/// A name that a partial object lacks is "not shown", so null stands in for a side that is known to have nothing.
fn with_both_sides(member: Edited, scope: Scope) -> Edited {
    let mark = match member.sign() {
        Sign::Added => Mark::Added,
        Sign::Removed => Mark::Removed,
        Sign::None | Sign::Changed => return member,
    };
    let sides = [member.before, member.after].map(Option::unwrap_or_default);
    // A block has all of its attributes, so there it really is null.
    if scope == Scope::Block {
        signed(Edited::new(sides, Edits::default()), Sign::Changed)
    } else {
        Edited::new(sides, Edits::marked(mark))
    }
}

#[derive(Default)]
pub struct Elements {
    all: Vec<Edited>,
    /// How many there are after the change, so far.
    pub count: usize,
    last_was_changed: bool,
    /// The positions of the elements shown are not known.
    is_uncounted: bool,
}

impl Elements {
    pub fn push(&mut self, sign: Sign, element: Edited) {
        self.last_was_changed = sign != Sign::None;
        self.count += usize::from(element.after.is_some());
        self.all.push(element);
    }

    /// A list shows the neighbours of a change, and hides the rest in place. A set counts all that it hides at the end.
    pub fn hide(&mut self, count: usize, placeholders: &mut usize) {
        if self.last_was_changed || count > MAX_PLACEHOLDERS - *placeholders {
            return self.lose_count();
        }
        *placeholders += count;
        (0..count).for_each(|_| self.push(Sign::None, Edited::same(Value::NotShown)));
    }

    pub fn lose_count(&mut self) {
        self.is_uncounted = true;
    }

    pub fn finish(self) -> Edited {
        Edited::list(if self.is_uncounted { ListKind::SomeBlocks } else { ListKind::Unspecified }, self.all)
    }
}
