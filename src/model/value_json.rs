//! Values from plain JSON, and the masks that plan JSON keeps beside them.

use ecow::EcoString;

use super::{ListKind, Number, ObjectKind, Value};
use crate::json::{self, Cursor, Fault, Token};

impl Value {
    /// Reads a whole JSON document.
    pub fn from_json(text: &str) -> Option<Self> {
        let mut cursor = Cursor::new(text);
        Self::read(&mut cursor).ok().filter(|_| cursor.is_at_end())
    }

    /// The object or array that a string holds, as policies and container definitions do.
    pub fn embedded_in(text: &str) -> Option<Self> {
        text.trim_start().starts_with(['{', '[']).then(|| Self::from_json(text))?
    }

    pub fn read(cursor: &mut Cursor<'_>) -> Result<Self, json::Error> {
        Reader::default().value(cursor)
    }

    /// Compact JSON. What JSON cannot express is written as a string, in the words of plan text.
    pub fn to_json(&self) -> String {
        let join = |parts: Vec<String>| parts.join(",");
        match self {
            Self::Null => "null".into(),
            Self::Bool(flag) => flag.to_string(),
            Self::Number(number) => number.to_string(),
            Self::String(text) => json::quote(text),
            Self::List(list) => format!("[{}]", join(list.items.iter().map(Self::to_json).collect())),
            Self::Object(object) => {
                let member = |(name, value): (&str, &Self)| [json::quote(name), value.to_json()].join(":");
                format!("{{{}}}", join(object.iter().map(member).collect()))
            }
            Self::Unknown => r#""(known after apply)""#.into(),
            Self::NotShown => r#""(not shown)""#.into(),
            Self::Sensitive(_) | Self::Masked(0) => r#""(sensitive)""#.into(),
            Self::Masked(earlier) => format!(r#""(sensitive #{})""#, earlier.saturating_add(1)),
        }
    }

    /// Makes unknown what an `after_unknown` mask says is. Plan JSON leaves those values out, or writes null.
    pub(super) fn mark_unknown(&mut self, mask: &Self) {
        match (&mut *self, mask) {
            (_, Self::Bool(true)) => *self = Self::Unknown,
            (Self::List(list), Self::List(masks)) => {
                list.items.extend((list.items.len()..masks.items.len()).map(|_| Self::Null));
                list.items.make_mut().iter_mut().zip(&masks.items).for_each(|(item, mask)| item.mark_unknown(mask));
            }
            (Self::Object(object), Self::Object(masks)) => {
                let mut left_out = Vec::new();
                for (name, mask) in masks.iter() {
                    match object.get_mut(name) {
                        Some(value) => value.mark_unknown(mask),
                        None if *mask == Self::Bool(true) => left_out.push((name.into(), Self::Unknown)),
                        None => {}
                    }
                }
                if !left_out.is_empty() {
                    left_out.extend(std::mem::take(object).into_entries());
                    *self = Self::object(ObjectKind::Unspecified, left_out);
                }
            }
            _ => {}
        }
    }

    /// Marks as sensitive what a mask says is. If the mask does not fit the value, all of the value is marked.
    pub(super) fn mark_sensitive(&mut self, mask: &Self) {
        match (&mut *self, mask) {
            (Self::List(list), Self::List(masks)) => {
                list.items.make_mut().iter_mut().zip(&masks.items).for_each(|(item, mask)| item.mark_sensitive(mask));
            }
            (Self::Object(object), Self::Object(masks)) => {
                for (name, mask) in masks.iter() {
                    if let Some(value) = object.get_mut(name) {
                        value.mark_sensitive(mask);
                    }
                }
            }
            _ if mask.any(&|flag| *flag == Self::Bool(true)) => *self = std::mem::take(self).into_sensitive(),
            _ => {}
        }
    }
}

/// Holds the parts of the collections that are still open, so that each is allocated once, at its final size.
#[derive(Default)]
struct Reader {
    items: Vec<Value>,
    entries: Vec<(EcoString, Value)>,
}

impl Reader {
    fn value(&mut self, cursor: &mut Cursor<'_>) -> Result<Value, json::Error> {
        Ok(match cursor.peek()? {
            Token::Object => {
                let start = self.entries.len();
                cursor
                    .members(&mut |name, cursor| self.value(cursor).map(|it| self.entries.push((name.into(), it))))?;
                Value::object(ObjectKind::Unspecified, self.entries.drain(start..))
            }
            Token::Array => {
                let start = self.items.len();
                cursor.elements(&mut |cursor| self.value(cursor).map(|item| self.items.push(item)))?;
                Value::list(ListKind::Unspecified, self.items.drain(start..))
            }
            Token::String => Value::String(cursor.string()?.into()),
            Token::Literal => match cursor.literal()? {
                "null" => Value::Null,
                "true" => Value::Bool(true),
                "false" => Value::Bool(false),
                digits => Value::Number(Number::parse(digits).ok_or_else(|| cursor.fail(Fault::Expected("a number")))?),
            },
        })
    }
}
