//! Where two values differ.

use crate::model::Value;

/// A part in which two values differ.
pub struct Leaf<'a> {
    /// The way to it without indexes, which a set would not keep between the sources and the plan.
    pub names: Vec<&'a str>,
    pub sides: [&'a Value; 2],
}

impl Leaf<'_> {
    pub fn overlaps(&self, other: &Leaf<'_>) -> bool {
        self.names.iter().zip(&other.names).all(|(ours, theirs)| ours == theirs)
    }
}

/// What is absent counts as null. What either side does not show makes no difference.
pub fn differences<'a>(left: &'a Value, right: &'a Value) -> Vec<Leaf<'a>> {
    let mut found = Vec::new();
    collect([left, right], &mut Vec::new(), &mut found);
    found
}

fn collect<'a>(sides: [&'a Value; 2], names: &mut Vec<&'a str>, found: &mut Vec<Leaf<'a>>) {
    let mut descend = |name, left: Option<&'a Value>, right: Option<&'a Value>| {
        names.push(name);
        collect([left, right].map(|side| side.unwrap_or(&Value::Null)), names, found);
        names.pop();
    };
    match sides {
        [left, right] if left == right => {}
        [Value::NotShown, _] | [_, Value::NotShown] => {}
        [Value::Object(left), Value::Object(right)] => {
            left.zip(right).for_each(|(name, left, right)| descend(name, left, right));
        }
        [Value::Sensitive(left), Value::Sensitive(right)] => collect([left, right], names, found),
        [Value::List(left), Value::List(right)] if left.items.len() == right.items.len() => {
            left.items.iter().zip(&right.items).for_each(|(left, right)| collect([left, right], names, found));
        }
        _ => found.push(Leaf { names: names.clone(), sides }),
    }
}

/// The text of a string, a number or a bool. A provider may convert one into another.
pub fn spelling(value: &Value) -> Option<String> {
    match value.unmarked() {
        Value::String(text) => Some(text.into()),
        scalar @ (Value::Bool(_) | Value::Number(_)) => Some(scalar.to_json()),
        _ => None,
    }
}
