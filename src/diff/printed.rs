//! What plan text loses of a value, so that the loss is not taken for a difference from plan JSON.

use std::borrow::Cow;

use crate::json::Cursor;
use crate::model::{Change, List, ListKind, Object, Sides, Value};

/// Some releases print a number by way of `f64`.
const EXACT_DIGITS: usize = 15;
/// How many pairs of blocks without a position are tried against each other.
const MAX_PAIRS: usize = 10_000;

/// The sides of `change`. If it is from text and `other` from JSON, each part that is how the engine would print its
/// counterpart is spelt as that counterpart.
pub fn sides_against<'a>(change: &'a Change, other: &Change) -> Cow<'a, Sides> {
    let printed = change.values.peek();
    if change.values.raw().is_some() || other.values.raw().is_none() {
        return printed;
    }
    let exact = other.values.peek();
    Cow::Owned(Sides { before: respell(&printed.before, &exact.before), after: respell(&printed.after, &exact.after) })
}

/// This never looks under a sensitive mark, so it copies no secret to an unmarked place.
fn respell(printed: &Value, exact: &Value) -> Value {
    match (printed, exact) {
        (Value::Object(printed), Value::Object(exact)) => Value::Object(respell_entries(printed, exact)),
        (Value::List(printed), Value::List(exact)) => Value::list(printed.kind, respell_items(printed, &exact.items)),
        _ if is_print_of(printed, exact) => exact.clone(),
        _ => printed.clone(),
    }
}

fn is_print_of(printed: &Value, exact: &Value) -> bool {
    let is_same_json = |printed: &Value, text: &str| {
        // `jsonencode` stands for a string's first JSON value, whatever follows that.
        Value::read(&mut Cursor::new(text)).is_ok_and(|exact| !respell(printed, &exact).differs(&exact))
    };
    match (printed, exact) {
        (Value::Null, Value::String(text)) => text.is_empty(),
        (Value::Object(_) | Value::List(_), Value::String(text)) => is_same_json(printed, text),
        (Value::String(printed), Value::String(text)) if printed.ends_with('\n') => {
            heredoc_lines(printed).eq(heredoc_lines(text))
        }
        (Value::String(printed), Value::String(text)) if printed != text => {
            Value::embedded_in(printed).is_some_and(|json| is_same_json(&json, text))
        }
        (Value::Number(printed), Value::Number(exact)) => {
            let (printed, exact) = (printed.as_str(), exact.as_str());
            printed.len() == exact.len()
                && printed.ends_with("00")
                && printed.get(..EXACT_DIGITS).is_some_and(|digits| exact.starts_with(digits))
        }
        _ => false,
    }
}

/// A heredoc keeps neither the white space around a string nor the way that its lines end.
fn heredoc_lines(text: &str) -> impl Iterator<Item = String> {
    text.trim().lines().map(|line| line.trim_end().replace('\u{a0}', " "))
}

/// Where some entries are hidden, text has null for one that is added or removed.
fn respell_entries(printed: &Object, exact: &Object) -> Object {
    let entries = printed.iter().filter_map(|(name, value)| match exact.get(name) {
        Some(exact) => Some((name.into(), respell(value, exact))),
        None => (!printed.partial || !value.is_null()).then(|| (name.into(), value.clone())),
    });
    printed.with_entries(entries.collect())
}

fn respell_items(printed: &List, exact: &[Value]) -> Vec<Value> {
    if printed.kind == ListKind::SomeBlocks && printed.items.len() * exact.len() <= MAX_PAIRS {
        let twin = |item| exact.iter().find_map(|exact| Some(respell(item, exact)).filter(|it| !it.differs(exact)));
        return printed.items.iter().map(|item| twin(item).unwrap_or_else(|| item.clone())).collect::<Vec<_>>();
    }
    // A null element that gets a value is printed as an addition.
    let lacks_nulls = printed.items.len() == exact.iter().filter(|item| !item.is_null()).count();
    if printed.items.len() != exact.len() && !lacks_nulls {
        return printed.items.clone();
    }
    let mut items = printed.items.iter();
    let next = |exact: &Value| {
        if lacks_nulls && *exact == Value::Null { Some(Value::Null) } else { Some(respell(items.next()?, exact)) }
    };
    exact.iter().filter_map(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differs(printed: &str, exact: &str) -> bool {
        let [printed, exact] = [printed, exact].map(|json| Value::from_json(json).unwrap());
        respell(&printed, &exact).differs(&exact)
    }

    #[test]
    fn what_text_cannot_show_is_no_difference() {
        assert!(!differs(r#"{"a": null}"#, r#"{"a": ""}"#));
        assert!(!differs(r#""a\nb\n""#, r#""\na\r\nb""#));
        assert!(!differs(r#""{\"a\":1,\"b\":2}""#, r#""{ \"b\": 2, \"a\": 1 }""#));
        assert!(!differs(r#"{"a": 1}"#, r#""{\"a\": 1}""#));
        assert!(!differs(r#""[1]""#, r#""[1]\n[2]""#));
        assert!(!differs("18446744073709550000", "18446744073709551614"));
        assert!(!differs("[1, 2]", "[1, null, 2]"));
    }

    #[test]
    fn what_text_shows_still_differs() {
        assert!(differs(r#""a""#, r#""a ""#));
        assert!(differs(r#""a\n b\n""#, r#""a\nb\n""#));
        assert!(differs(r#"{"a": 1}"#, r#""{\"a\": 2}""#));
        assert!(differs(r#"{"a": null}"#, "{}"));
        assert!(differs("1200", "1234"));
        assert!(differs("[1, 2]", "[1, 2, 3]"));
    }
}
