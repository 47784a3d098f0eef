//! Finds the raw values behind a masked row, for the user's own screen.

use crate::diff::{Form, Inside, Node, embedded};
use crate::model::{Path, Step, Value};
use crate::redact::is_masked;
use crate::report::Unredacted;

/// Whether a row is the one to offer a secret at: the innermost whose place is the same in the raw value.
pub fn holds_secret(node: &Node<'_>, inside: Option<&Inside<'_>>) -> bool {
    let is_secret = |value: &Value| matches!(value, Value::Masked(_)) || value.as_str().is_some_and(is_masked);
    match inside {
        None => node.values().into_iter().flatten().any(|value| value.any(&is_secret)),
        // A secret of several lines is masked as one, which moves the lines after it.
        Some(lines) if lines.form == Form::Lines => lines.children.iter().any(|line| holds_secret(&line, None)),
        Some(inside) => inside.children.iter().any(|child| child.step().name().is_some_and(is_masked)),
    }
}

/// The raw values at a path on each side. `None` where the input itself hides them, as plan text does.
pub fn at(raw: &Unredacted<[&Value; 2]>, paths: [Option<&Path>; 2]) -> Option<[Option<Value>; 2]> {
    let [left, right] = [0, 1].map(|side| paths[side].and_then(|path| find(raw.0[side], path)));
    let is_secret_hidden = |value: &Value| matches!(value, Value::Sensitive(_)) && *value.unmarked() == Value::NotShown;
    let found = || left.iter().chain(&right);
    let is_worth_it = found().any(|value| !is_secret_hidden(value) && !value.is_null() && !value.is_unknown());
    is_worth_it.then(|| [left.as_ref().map(unmark), right.as_ref().map(unmark)])
}

/// Follows a path, also into the JSON that strings hold.
fn find(value: &Value, path: &[Step]) -> Option<Value> {
    let Some((step, rest)) = path.split_first() else { return Some(value.clone()) };
    match value.as_str() {
        Some(text) => {
            let decoded = embedded::decode(text).map(|(_, plain)| plain);
            find(&Value::embedded_in(decoded.as_deref().unwrap_or(text))?, path)
        }
        None => find(value.at(std::slice::from_ref(step))?, rest),
    }
}

fn unmark(value: &Value) -> Value {
    match value.unmarked() {
        Value::List(list) => Value::list(list.kind, list.items.iter().map(unmark)),
        Value::Object(object) => {
            Value::Object(object.with_entries(object.iter().map(|(name, value)| (name, unmark(value)))))
        }
        plain => plain.clone(),
    }
}
