//! The pieces of plan text that fit on one line.

use crate::model::quote::unquote;
use crate::model::{ListKind, Number, ObjectKind, Value};

/// Reads a value that is whole on this line, and returns what follows it.
pub fn parse(text: &str) -> Option<(Value, &str)> {
    if let Some((string, rest)) = unquote(text) {
        return Some((Value::from(string), rest));
    }
    let end = match text.bytes().next()? {
        b'(' => text.find(')')? + 1,
        _ => text.find([' ', ',']).unwrap_or(text.len()),
    };
    let value = match &text[..end] {
        // Plan JSON has null for a write-only attribute.
        "null" | "(write-only attribute)" | "(sensitive, write-only attribute)" => Value::Null,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        "[]" => Value::list(ListKind::Unspecified, Vec::new()),
        "{}" => Value::empty_object(ObjectKind::Unspecified),
        "jsonencode([])" => "[]".into(),
        "jsonencode({})" => "{}".into(),
        "(known after apply)" => Value::Unknown,
        "(sensitive value)" | "(sensitive)" => Value::NotShown.into_sensitive(),
        word => Value::Number(Number::parse(word)?),
    };
    Some((value, &text[end..]))
}

pub fn starts_value(text: &str) -> bool {
    ["{", "[", "\"", "<<", "jsonencode("].iter().any(|start| text.starts_with(start)) && assignment(text).is_none()
        || parse(text).is_some_and(|(_, rest)| {
            rest.is_empty() || rest.starts_with(',') || rest.starts_with(" ->") || rest.starts_with(" #")
        })
}

/// Splits `name = value` into the name, whether that is quoted, and the text of the value.
pub fn assignment(text: &str) -> Option<(String, bool, &str)> {
    let (name, is_quoted, rest) = if let Some((name, rest)) = unquote(text) {
        (name, true, rest)
    } else {
        // Keys in JSON were not quoted before Terraform 1.4, whatever they held.
        let (name, rest) = text.split_at(text.find([' ', '='])?);
        (Some(name).filter(|name| !name.is_empty())?.into(), false, rest)
    };
    Some((name, is_quoted, rest.trim_start().strip_prefix('=')?.trim_start()))
}

/// Splits the first line of a nested block into its name, its label, and the text from its brace on.
pub fn block(text: &str) -> Option<(&str, Option<String>, &str)> {
    let (name, rest) = text.split_once(' ')?;
    let (label, rest) = unquote(rest).map_or((None, rest), |(label, rest)| (Some(label), rest));
    let rest = rest.trim_start();
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
    (is_name && (rest.starts_with('{') || rest.starts_with("(known after apply)"))).then_some((name, label, rest))
}
