//! The user's text inside HCL. What cannot be written faithfully gives `None`.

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

/// A path as HCL writes it: `environment[0].variables["A"]`. It ends at a set, whose elements have no name.
pub fn hcl_path(path: &[Step]) -> Option<String> {
    let mut text = path.first()?.name().filter(|name| is_identifier(name))?.to_owned();
    for step in path[1..].iter().take_while(|step| **step != Step::some_element()) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Path;

    #[test]
    fn a_string_never_becomes_a_template() {
        for (text, quoted) in [
            ("a\"b\\c\nd", r#""a\"b\\c\nd""#),
            ("${var.a} %{if}", r#""$${var.a} %%{if}""#),
            ("$${a} %%{b}", r#""$$\u007ba} %%\u007bb}""#),
            ("$5 {é}", r#""$5 {é}""#),
            ("\u{1b}\u{e0001}", r#""\u001b\U000e0001""#),
        ] {
            assert_eq!(hcl_string(text).unwrap(), quoted);
        }
    }

    #[test]
    fn a_path_is_written_as_ignore_changes_takes_it() {
        let written = |path| hcl_path(&Path::parse(path).unwrap());
        assert_eq!(written(r#".env[0].variables["${A}"]"#).unwrap(), r#"env[0].variables["$${A}"]"#);
        assert_eq!(written(".rule[...].port").unwrap(), "rule");
        assert_eq!(written(r#"["a b"]"#), None);
    }

    #[test]
    fn only_a_value_that_is_wholly_shown_is_a_literal() {
        let literal = |json| hcl_literal(&Value::from_json(json).unwrap());
        assert_eq!(literal(r#"["a", 1.50, null, {}]"#).unwrap(), r#"["a", 1.5, null, {}]"#);
        assert_eq!(literal(r#"[{"a": 1}]"#), None);
        assert_eq!(literal(r#""user:(sensitive)@host""#), None);
        for hidden in [Value::Unknown, Value::NotShown, Value::Masked(1), Value::from("a").into_sensitive()] {
            assert_eq!(hcl_literal(&hidden), None);
        }
    }
}
