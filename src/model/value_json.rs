//! Values from plain JSON, and the masks that plan JSON keeps beside them.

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
        Ok(match cursor.peek()? {
            Token::Object => {
                let mut entries = Vec::new();
                cursor
                    .members(&mut |name, cursor| Self::read(cursor).map(|value| entries.push((name.into(), value))))?;
                // Most objects have a member or two, and a vector starts with room for four.
                entries.shrink_to_fit();
                Self::object(ObjectKind::Unspecified, entries)
            }
            Token::Array => Self::list(ListKind::Unspecified, cursor.list(Self::read)?),
            Token::String => Self::String(cursor.string()?.into_owned()),
            Token::Literal => match cursor.literal()? {
                "null" => Self::Null,
                "true" => Self::Bool(true),
                "false" => Self::Bool(false),
                digits => Self::Number(Number::parse(digits).ok_or_else(|| cursor.fail(Fault::Expected("a number")))?),
            },
        })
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
                list.items.resize(list.items.len().max(masks.items.len()), Self::Null);
                list.items.iter_mut().zip(&masks.items).for_each(|(item, mask)| item.mark_unknown(mask));
            }
            (Self::Object(object), Self::Object(masks)) => {
                let mut left_out = Vec::new();
                for (name, mask) in masks.iter() {
                    match object.get_mut(name) {
                        Some(value) => value.mark_unknown(mask),
                        None if *mask == Self::Bool(true) => left_out.push((name.to_owned(), Self::Unknown)),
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
                list.items.iter_mut().zip(&masks.items).for_each(|(item, mask)| item.mark_sensitive(mask));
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
