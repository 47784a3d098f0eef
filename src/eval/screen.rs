//! Keeps secrets out of values that are shown.
//!
//! The redactor finds a secret by its text or its name, so it would miss `upper(secret)`. Here each secret gets the
//! sensitive mark as it enters an evaluation, and the mark then passes to all that is computed from it.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Data, Evaluator, Result, Value};
use crate::hash::HashMap;
use crate::model::{self, Address, ListKind};
use crate::redact::is_placeholder;

/// The functions whose result has the secrets of a text in some of its parts only.
const DECODERS: [&str; 4] = ["jsondecode", "yamldecode", "csvdecode", "base64decode"];

/// What a value belongs to.
#[derive(Clone, Copy)]
pub enum Holder<'a> {
    Resource(&'a Address),
    /// A variable, a local or an output. The name is empty for a literal and for the result of a function.
    Name(&'a str),
}

type Redaction = dyn Fn(Holder<'_>, model::Value) -> model::Value;

pub struct Screen {
    redact: Box<Redaction>,
    /// The texts that have a secret somewhere in them, and each without it.
    partly_secret: RefCell<HashMap<Rc<str>, String>>,
}

impl Screen {
    pub fn new(redact: impl Fn(Holder<'_>, model::Value) -> model::Value + 'static) -> Self {
        Self { redact: Box::new(redact), partly_secret: RefCell::default() }
    }

    /// The value with all that is marked masked. A set that is wholly known is a plain list.
    pub fn shown(&self, value: &Value) -> model::Value {
        match value.data() {
            Data::Unknown(_) => model::Value::Unknown,
            _ if value.is_sensitive() => self.without_secret(value).map_or(model::Value::Masked(0), model::Value::from),
            Data::Sequence(sequence) => {
                let kind =
                    if value.is_set() && !value.is_wholly_known() { ListKind::Set } else { ListKind::Unspecified };
                model::Value::list(kind, sequence.parts.iter().map(|item| self.shown(item)))
            }
            Data::Mapping(mapping) => {
                let entries = mapping.parts.iter().map(|(key, part)| (key.name.to_string(), self.shown(part)));
                let mut object = model::Object::new(model::ObjectKind::Unspecified, entries);
                object.partial = mapping.others.is_some();
                model::Value::Object(object)
            }
            _ => value.to_plain(),
        }
    }

    fn without_secret(&self, text: &Value) -> Option<String> {
        self.partly_secret.borrow().get(text.as_str()?).cloned()
    }

    fn check(&self, holder: Holder<'_>, value: &Value) -> Value {
        self.marked_against(value, &(self.redact)(holder, value.to_plain()))
    }

    /// Marks each part that `redacted` does not have as it is.
    fn marked_against(&self, value: &Value, redacted: &model::Value) -> Value {
        let rebuilt = match (value.data(), redacted) {
            _ if value.is_sensitive() || !value.is_known() => return value.clone(),
            (Data::Sequence(sequence), model::Value::List(list)) if sequence.parts.len() == list.items.len() => {
                let items =
                    sequence.parts.iter().zip(&list.items).map(|(item, shown)| self.marked_against(item, shown));
                Value::sequence(sequence.kind.clone(), items)
            }
            (Data::Mapping(mapping), model::Value::Object(object))
                if mapping.parts.iter().map(|(key, _)| &*key.name).eq(object.iter().map(|(name, _)| name)) =>
            {
                let pairs = mapping.parts.iter().zip(object.iter());
                let entries = pairs.map(|((key, part), (_, shown))| (key.clone(), self.marked_against(part, shown)));
                match &mapping.others {
                    Some(others) => Value::partial_object(entries, others.clone()),
                    None => Value::mapping(mapping.kind.clone(), entries),
                }
            }
            (Data::String(text), model::Value::String(shown)) if **text != **shown && !is_placeholder(shown) => {
                self.partly_secret.borrow_mut().insert(Rc::clone(text), shown.into());
                return value.clone().sensitive_if(true);
            }
            _ => return value.clone().sensitive_if(value.to_plain() != *redacted),
        };
        Value { trace: value.trace.clone(), ..rebuilt }
    }

    /// Calls a function, which `run` does for any arguments.
    pub(super) fn call(
        &self,
        function: &str,
        arguments: &[Value],
        run: impl Fn(&[Value]) -> Result<Value>,
    ) -> Result<Value> {
        let result = match (function, arguments) {
            ("nonsensitive", [value]) => return Ok(value.clone()),
            // The marks that are put on here are not the engine's.
            ("issensitive", [value]) => return Ok(run(arguments)?.sensitive_if(value.is_sensitive())),
            (_, [text]) if DECODERS.contains(&function) && text.is_sensitive() => {
                match self.without_secret(text).and_then(|shown| run(&[shown.into()]).ok()) {
                    Some(shown) => self.marked_against(&run(&[text.clone().without_mark()])?, &shown.to_plain()),
                    None => run(arguments)?,
                }
            }
            _ => run(arguments)?,
        };
        // A text may come from a file, or be put together from pieces that looked harmless.
        let may_be_new = result.as_str().is_some() || DECODERS.contains(&function);
        Ok(if may_be_new { self.check(Holder::Name(""), &result) } else { result })
    }
}

impl Evaluator {
    pub(super) fn screened(&self, holder: Holder<'_>, value: Value) -> Value {
        match &self.screen {
            Some(screen) if self.spend(value.size()).is_ok() => screen.check(holder, &value),
            Some(_) => value.sensitive_if(true),
            None => value,
        }
    }

    /// Whether it tells something about a secret that an expression with these values works, or fails.
    pub(super) fn betrays(&self, values: &[Value]) -> bool {
        self.screen.is_some() && values.iter().any(Value::is_sensitive)
    }
}
