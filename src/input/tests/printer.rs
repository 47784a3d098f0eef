//! Prints errors and values the way the engine does.

use crate::model::quote::quote;
use crate::model::{ListKind, ObjectKind, Value};

pub const BUG: &str = "This is a bug in the provider, which should be reported in the provider's own issue tracker.";

/// The detail of an inconsistent final plan, unwrapped.
pub fn final_plan(address: &str, problem: &str) -> String {
    format!(
        "When expanding the plan for {address} to include new values learned so far during apply, provider \
         \"registry.terraform.io/acme/demo\" produced an invalid new value for {problem}.\n\n{BUG}"
    )
}

/// The detail of an inconsistent result after apply, unwrapped.
pub fn after_apply(address: &str, problem: &str) -> String {
    format!(
        "When applying changes to {address}, provider \"provider[\\\"registry.terraform.io/acme/demo\\\"]\" \
         produced an unexpected new value: {problem}.\n\n{BUG}"
    )
}

#[derive(Debug, Clone, Copy)]
pub enum Style {
    Plain,
    Boxed,
    Coloured,
}

pub const STYLES: [Style; 3] = [Style::Plain, Style::Boxed, Style::Coloured];

/// An error as a terminal of that width shows it.
pub fn error(detail: &str, width: usize, style: Style) -> String {
    let summary =
        if detail.starts_with("When applying") { "inconsistent result after apply" } else { "inconsistent final plan" };
    let heading = match style {
        Style::Coloured => format!("\x1b[1m\x1b[31mError: \x1b[0m\x1b[0m\x1b[1mProvider produced {summary}\x1b[0m"),
        Style::Plain | Style::Boxed => format!("Error: Provider produced {summary}"),
    };
    let (top, side, bottom) = match style {
        Style::Plain => ("\n", "", ""),
        Style::Boxed => ("╷\n", "│ ", "╵\n"),
        Style::Coloured => ("\x1b[31m╷\x1b[0m\x1b[0m\n", "\x1b[31m│\x1b[0m \x1b[0m", "\x1b[31m╵\x1b[0m\x1b[0m\n"),
    };
    let body = [heading, String::new()].into_iter().chain(detail.lines().flat_map(|line| wrap(line, width)));
    let body: Vec<_> = body.map(|line| format!("{side}{line}\n")).collect();
    [top, &body.concat(), bottom].concat()
}

/// Greedy, and only at spaces.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => *line += &[" ", word].concat(),
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// A value as go-cty prints it.
pub fn cty(value: &Value) -> String {
    match value {
        Value::Null => "cty.NullVal(cty.List(cty.String))".into(),
        Value::Bool(flag) => if *flag { "cty.True" } else { "cty.False" }.into(),
        Value::Number(number) => format!("cty.NumberIntVal({number})"),
        Value::String(text) => format!("cty.StringVal({})", quote(text)),
        Value::List(list) if list.items.is_empty() => "cty.ListValEmpty(cty.String)".into(),
        Value::List(list) => {
            let kind = if list.kind == ListKind::Set { "Set" } else { "List" };
            format!("cty.{kind}Val([]cty.Value{{{}}})", list.items.iter().map(cty).collect::<Vec<_>>().join(", "))
        }
        Value::Object(object) if object.is_empty() => "cty.EmptyObjectVal".into(),
        Value::Object(object) => {
            let kind = if object.kind == ObjectKind::Map { "Map" } else { "Object" };
            let entries: Vec<_> = object.iter().map(|(name, value)| [quote(name), cty(value)].join(":")).collect();
            format!("cty.{kind}Val(map[string]cty.Value{{{}}})", entries.join(", "))
        }
        Value::Sensitive(inner) => format!("{}.Mark(marks.Sensitive)", cty(inner)),
        Value::Unknown | Value::NotShown | Value::Masked(_) => "cty.UnknownVal(cty.String)".into(),
    }
}
