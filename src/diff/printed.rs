//! What plan text loses of a value, so that the loss is not taken for a difference from another plan.

use super::align::counterparts;
use crate::json::Cursor;
use crate::model::{List, ListKind, Object, Value};

/// Some releases print a number by way of `f64`.
const EXACT_DIGITS: usize = 15;

/// What it means that a printed value leaves something out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Omitted {
    /// It is the same as in the other value.
    AsOther,
    /// It is not set, because the value is printed in full.
    Unset,
    Unknown,
}

/// `printed`, with each part that is how the engine would print its counterpart spelt as that counterpart.
///
/// This never looks under a sensitive mark, so it copies no secret to an unmarked place.
pub fn respell(printed: &Value, exact: &Value, omitted: Omitted) -> Value {
    match (printed, exact) {
        (Value::NotShown, _) if omitted == Omitted::AsOther => exact.clone(),
        (Value::Sensitive(_), _) if !exact.unmarked().hides_some() => exact.clone().into_sensitive(),
        (Value::Object(printed), Value::Object(exact)) => Value::Object(respell_entries(printed, exact, omitted)),
        (Value::List(printed), Value::List(exact)) => respell_items(printed, exact, omitted),
        // Text does not tell a single block from a list of one.
        (Value::List(List { items, .. }), Value::Object(_)) if items.len() == 1 && items[0].hides_some() => {
            respell(&items[0], exact, omitted)
        }
        _ if is_print_of(printed, exact) => exact.clone(),
        _ => printed.clone(),
    }
}

/// Whether `printed` could be how the engine prints `exact`.
pub fn agrees(printed: &Value, exact: &Value, omitted: Omitted) -> bool {
    !respell(printed, exact, omitted).differs(exact)
}

/// Whether the engine would take the step from one to the other for no change at all.
pub fn prints_as_unchanged(before: &Value, after: &Value) -> bool {
    match (before.unmarked(), after.unmarked()) {
        (Value::Object(before), Value::Object(after)) => before.zip(after).all(|(_, before, after)| {
            before.zip(after).is_some_and(|(before, after)| prints_as_unchanged(before, after))
        }),
        (Value::List(before), Value::List(after)) => {
            before.items.len() == after.items.len()
                && before.items.iter().zip(&after.items).all(|(before, after)| prints_as_unchanged(before, after))
        }
        (Value::Null, Value::String(text)) | (Value::String(text), Value::Null) => text.is_empty(),
        (before, after) => before == after && !matches!(before, Value::NotShown),
    }
}

/// For each printed element, the position of its counterpart in the other plan.
pub fn in_other_plan(printed: &[Value], exact: &[Value]) -> Vec<Option<usize>> {
    if printed.len() == exact.len() { (0..exact.len()).map(Some).collect() } else { counterparts(printed, exact) }
}

fn is_print_of(printed: &Value, exact: &Value) -> bool {
    let is_same_json = |printed: &Value, text: &str| {
        // `jsonencode` stands for a string's first JSON value, whatever follows that.
        Value::read(&mut Cursor::new(text)).is_ok_and(|exact| agrees(printed, &exact, Omitted::Unknown))
    };
    match (printed, exact) {
        (Value::Null, Value::String(text)) => text.is_empty(),
        // There is no line for a block that is not there.
        (Value::List(blocks), Value::Null) => blocks.items.is_empty(),
        (Value::Object(_) | Value::List(_), Value::String(text)) => printed.hides_some() && is_same_json(printed, text),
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

/// A heredoc keeps neither the white space around a string nor, once pasted, the way that its lines end.
fn heredoc_lines(text: &str) -> impl Iterator<Item = String> {
    text.trim().lines().map(|line| line.trim_end().replace('\u{a0}', " "))
}

fn respell_entries(printed: &Object, exact: &Object, omitted: Omitted) -> Object {
    let entry = |name: &str| match (printed.shown(name), exact.shown(name)) {
        (Some(ours), Some(theirs)) => Some(respell(ours, theirs, omitted)),
        // In a partial object, null stands in for a key that is added or removed.
        (Some(Value::Null), None) if printed.partial && !exact.partial => None,
        (Some(ours), None) => Some(ours.clone()),
        (None, Some(theirs)) if printed.partial => match omitted {
            Omitted::AsOther => Some(theirs.clone()),
            Omitted::Unset if theirs.is_unset() && theirs.as_object().is_none() => Some(theirs.clone()),
            Omitted::Unset => Some(Value::Null),
            Omitted::Unknown => None,
        },
        (None, _) => None,
    };
    let entries = printed.zip(exact).filter_map(|(name, ..)| Some((name.to_owned(), entry(name)?)));
    let mut object = printed.with_entries(entries);
    object.partial &= exact.partial || omitted == Omitted::Unknown;
    object
}

fn respell_items(printed: &List, exact: &List, omitted: Omitted) -> Value {
    // A null element that gets a value is printed as an addition.
    let set: Vec<_> = exact.items.iter().filter(|item| !item.is_null()).collect();
    if printed.kind != ListKind::SomeBlocks && printed.items.len() == set.len() && set.len() < exact.items.len() {
        let mut respelt = printed.items.iter().zip(set).map(|(ours, theirs)| respell(ours, theirs, omitted));
        let item = |theirs: &Value| if theirs.is_null() { Some(Value::Null) } else { respelt.next() };
        return Value::list(printed.kind, exact.items.iter().filter_map(item));
    }
    let respelt = |(ours, theirs): (&Value, Option<usize>)| {
        theirs.map_or_else(|| ours.clone(), |at| respell(ours, &exact.items[at], omitted))
    };
    let items = printed.items.iter().zip(in_other_plan(&printed.items, &exact.items)).map(respelt);
    Value::list(printed.kind, items)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differs(printed: &str, exact: &str) -> bool {
        let [printed, exact] = [printed, exact].map(|json| serde_json::from_str(json).unwrap());
        !agrees(&printed, &exact, Omitted::Unknown)
    }

    #[test]
    fn what_text_cannot_show_is_no_difference() {
        assert!(!differs(r#"{"a": null}"#, r#"{"a": ""}"#));
        assert!(!differs(r#""a\nb\n""#, r#""\na\r\nb""#));
        assert!(!differs(r#""{\"a\":1,\"b\":2}""#, r#""{ \"b\": 2, \"a\": 1 }""#));
        assert!(!differs(r#"{"a": 1, "$partial": true}"#, r#""{\"a\": 1, \"b\": 2}""#));
        assert!(!differs(r#"[{"a": 1, "$partial": true}]"#, r#"{"a": 1, "b": 2}"#));
        assert!(!differs(r#""[1]""#, r#""[1]\n[2]""#));
        assert!(!differs("18446744073709550000", "18446744073709551614"));
        assert!(!differs("[1, 2]", "[1, null, 2]"));
    }

    #[test]
    fn what_text_shows_still_differs() {
        assert!(differs(r#""a""#, r#""a ""#));
        assert!(differs(r#""a\n b\n""#, r#""a\nb\n""#));
        assert!(differs(r#"{"a": 1, "$partial": true}"#, r#""{\"a\": 2}""#));
        assert!(differs(r#"{"a": null}"#, "{}"));
        assert!(differs("1200", "1234"));
        assert!(differs("[1, 2]", "[1, 2, 3]"));
    }
}
