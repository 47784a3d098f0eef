//! The planned change to one resource instance or output.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Action, Address, Edits, ListKind, ObjectKind, Path, Unit, Value, Why, provider_name};
use crate::json::{Slice, holds};

/// Cheap to clone. It is written into reports: see `docs/reference/report-format.md`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    /// Set in a report of a run with units. A [`super::Plan`] is always that of one unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    pub address: Address,
    /// The key of a deposed object. Together with the address it identifies a change.
    pub deposed: Option<String>,
    /// The provider's source address, or its short name before Terraform 0.13.
    #[serde(skip)]
    pub provider: Option<Rc<str>>,
    #[serde(rename = "actions")]
    pub action: Action,
    /// Why the action was chosen, in the words of plan JSON: `replace_because_tainted`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The attributes that force a replacement.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replace_paths: Vec<Path>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<Address>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub import: Option<Import>,
    /// What sets off an action. `None` for one that `-invoke` asks for, and for all that is no action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger: Option<Trigger>,
    /// Set in an exported report, for each managed resource that changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Rc<Why>>,
    pub values: Values,
    /// How plan text pairs and marks the values.
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
    /// Some of its lines in plan text are missing or could not be read, so it may change more than its values show.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_gaps: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    pub id: Option<String>,
    /// The attributes that name the object, where an `import` block gives those in place of an id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Value>,
}

impl Import {
    pub fn of_id(id: Option<String>) -> Self {
        Self { id, identity: None }
    }

    /// From the `importing` member of plan JSON or of the `-json` stream.
    pub fn from_json(importing: &Value) -> Option<Self> {
        let fields = importing.as_object()?;
        let id = fields.get("id").and_then(Value::as_str).filter(|id| !id.is_empty());
        Some(Self { id: id.map(String::from), identity: fields.get("identity").filter(|it| !it.is_unset()).cloned() })
    }
}

/// The change that an action is invoked for.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trigger {
    pub resource: Address,
    pub timing: Timing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    Before,
    #[serde(other)]
    After,
}

impl Trigger {
    /// `event` is as in plan JSON: `BeforeCreate`, `AfterUpdate`.
    pub fn new(resource: &str, event: &str) -> Self {
        let timing = if event.starts_with("Before") { Timing::Before } else { Timing::After };
        Self { resource: Address::new(resource), timing }
    }
}

impl Change {
    pub fn new(address: Address, action: Action, values: Values) -> Self {
        let (unit, deposed, provider, reason, replace_paths, moved_from, import, trigger) = Default::default();
        let (edits, has_gaps) = Default::default();
        Self {
            unit,
            address,
            deposed,
            provider,
            action,
            reason,
            replace_paths,
            moved_from,
            import,
            trigger,
            why: None,
            values,
            edits,
            has_gaps,
        }
    }

    /// A `check` block or a condition that fails, with the messages that the configuration gives for that.
    pub fn failed_check(address: Address, messages: Vec<String>) -> Self {
        let problems = Value::list(ListKind::List, messages.into_iter().map(Value::from));
        let result = Value::object(ObjectKind::Attributes, [("problems", problems)]);
        Self::new(address, Action::Check, Values::new(Value::Null, result))
    }

    pub fn before(&self) -> &Value {
        &self.values.sides().before
    }

    pub fn after(&self) -> &Value {
        &self.values.sides().after
    }

    /// Whether the plan does nothing at all to the object, not even move or import it.
    pub fn is_idle(&self) -> bool {
        self.action == Action::NoOp && self.moved_from.is_none() && self.import.is_none()
    }

    /// What identifies the change in its plan.
    pub fn key(&self) -> (&str, Option<&str>, Option<&Trigger>) {
        (self.address.as_str(), self.deposed.as_deref(), self.trigger.as_ref())
    }

    /// The provider's short name: `aws`.
    pub fn provider_name(&self) -> &str {
        self.provider.as_deref().map_or_else(|| self.address.implied_provider(), provider_name)
    }
}

/// An object before and after its change. A side that does not exist is null.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sides {
    pub before: Value,
    pub after: Value,
}

/// One side as plan JSON has it: the value and its masks.
#[derive(Clone, Default)]
pub struct RawSide {
    pub value: Slice,
    pub unknown: Slice,
    pub sensitive: Slice,
}

impl RawSide {
    pub fn parse(&self) -> Value {
        let mut value = match self.value.as_str() {
            "" => Value::Null,
            json => Value::from_json(json).unwrap_or(Value::NotShown),
        };
        let mask = |slice: &Slice| {
            // A mask that cannot be read covers everything.
            let json = slice.as_str();
            holds(json, "true").then(|| Value::from_json(json).unwrap_or(Value::Bool(true)))
        };
        if let Some(mask) = mask(&self.unknown) {
            value.mark_unknown(&mask);
        }
        if let Some(mask) = mask(&self.sensitive) {
            value.mark_sensitive(&mask);
        }
        value
    }

    /// Whether any part may be sensitive.
    pub fn has_marks(&self) -> bool {
        holds(self.sensitive.as_str(), "true")
    }

    /// Whether the text alone shows the two to be equal.
    pub fn is_spelt_like(&self, other: &Self) -> bool {
        self.value.is_spelt_like(&other.value) && self.unknown.is_spelt_like(&other.unknown)
    }
}

/// The two sides of a change. Those from plan JSON are parsed on first use, and most never are.
#[derive(Clone, Default)]
pub struct Values {
    raw: Option<Rc<[RawSide; 2]>>,
    sides: OnceCell<Rc<Sides>>,
}

impl Values {
    pub fn new(before: Value, after: Value) -> Self {
        Self { raw: None, sides: OnceCell::from(Rc::new(Sides { before, after })) }
    }

    pub fn lazy(before: RawSide, after: RawSide) -> Self {
        Self { raw: Some(Rc::new([before, after])), sides: OnceCell::new() }
    }

    /// Before and after as JSON text, for a quick look that avoids the parse.
    pub fn raw(&self) -> Option<&[RawSide; 2]> {
        self.raw.as_deref()
    }

    pub fn sides(&self) -> &Sides {
        self.sides.get_or_init(|| Rc::new(self.parse()))
    }

    /// The sides without keeping them in memory, for a pass over a whole plan.
    pub fn peek(&self) -> Cow<'_, Sides> {
        self.sides.get().map_or_else(|| Cow::Owned(self.parse()), |sides| Cow::Borrowed(&**sides))
    }

    /// [`Values::peek`] for one side alone.
    pub fn peek_before(&self) -> Value {
        self.peek_side(0, |sides| &sides.before)
    }

    pub fn peek_after(&self) -> Value {
        self.peek_side(1, |sides| &sides.after)
    }

    fn peek_side(&self, side: usize, pick: fn(&Sides) -> &Value) -> Value {
        let parsed = self.sides.get().map(|sides| pick(sides).clone());
        parsed.or_else(|| Some(self.raw()?[side].parse())).unwrap_or_default()
    }

    /// Before and after, to be changed in place. They no longer answer to the text that they came from.
    pub fn sides_mut(&mut self) -> [&mut Value; 2] {
        self.sides();
        self.raw = None;
        let Sides { before, after } = Rc::make_mut(self.sides.get_mut().expect("the sides were just parsed"));
        [before, after]
    }

    fn parse(&self) -> Sides {
        let sides = |[before, after]: &[RawSide; 2]| Sides { before: before.parse(), after: after.parse() };
        self.raw().map(sides).unwrap_or_default()
    }
}
