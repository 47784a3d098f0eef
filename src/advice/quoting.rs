//! The user's text inside commands and HCL. What cannot be written faithfully gives `None`.

use std::fmt::Write;

use crate::model::quote::is_invisible;
use crate::model::{Address, Step, Value};
use crate::redact::is_masked;

/// Longer literals are better copied from the comparison.
const MAX_LITERAL: usize = 400;

pub fn is_identifier(text: &str) -> bool {
    text.len() <= 128
        && text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// Whether the address is that of a resource or a data source, and nothing more.
pub fn is_resource(address: &Address) -> bool {
    let is_whole = Address::parse_prefix(address.as_str()).is_some_and(|(_, rest)| rest.is_empty());
    let resource_type = address.resource_type();
    is_whole && is_identifier(resource_type) && !matches!(resource_type, "var" | "local" | "output" | "module")
}

/// An address as one word of a POSIX shell.
pub fn shell_address(address: &Address) -> Option<String> {
    let text = address.as_str();
    if !is_resource(address) || is_masked(text) || text.contains(is_invisible) {
        return None;
    }
    let is_plain = text.split('.').all(is_identifier);
    Some(if is_plain { text.into() } else { ["'", &text.replace('\'', r"'\''"), "'"].concat() })
}

pub fn hcl_string(text: &str) -> Option<String> {
    if is_masked(text) {
        return None;
    }
    let mut quoted = String::from('"');
    for (at, c) in text.char_indices() {
        // Writing to a string cannot fail.
        let _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            '\n' => quoted.write_str("\\n"),
            // Doubling the sign, as in `$${`, goes wrong after another `$`. An escape never does.
            '{' if text[..at].ends_with("$$") || text[..at].ends_with("%%") => quoted.write_str("\\u007b"),
            '{' if text[..at].ends_with(['$', '%']) => write!(quoted, "{}{{", &text[at - 1..at]),
            _ if !is_invisible(c) => quoted.write_char(c),
            ..='\u{ffff}' => write!(quoted, "\\u{:04x}", u32::from(c)),
            _ => write!(quoted, "\\U{:08x}", u32::from(c)),
        };
    }
    Some(quoted + "\"")
}

/// A path as `ignore_changes` takes it: `environment[0].variables["A"]`.
pub fn hcl_path(path: &[Step]) -> Option<String> {
    let mut text = path.first()?.name().filter(|name| is_identifier(name))?.to_owned();
    for step in &path[1..] {
        text += &match step {
            Step::Attribute(name) if is_identifier(name) => [".", name].concat(),
            Step::Attribute(key) | Step::Key(key) => ["[", &hcl_string(key)?, "]"].concat(),
            Step::Index(_) => step.to_string(),
        };
    }
    Some(text)
}

/// A value that is wholly known and shown. Objects that hold anything may be blocks, so they are left out.
pub fn hcl_literal(value: &Value) -> Option<String> {
    let literal = match value {
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_json(),
        Value::String(text) => hcl_string(text)?,
        Value::Object(_) if value.is_empty() => "{}".into(),
        Value::List(list) => {
            ["[", &list.items.iter().map(hcl_literal).collect::<Option<Vec<_>>>()?.join(", "), "]"].concat()
        }
        _ => return None,
    };
    (literal.len() <= MAX_LITERAL).then_some(literal)
}
