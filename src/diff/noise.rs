//! Differences that rarely mean anything.

use crate::hash::HashMap;
use crate::model::{List, ListKind, Value};

/// Parts of the names of lists whose order is their meaning.
const ORDERED: [&str; 7] = ["arg", "command", "entry", "layer", "order", "priorit", "step"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Noise {
    NullOrEmpty,
    Reordered,
    /// The attribute exists on one side only.
    SchemaChange,
    /// The text differs, but not the JSON or the decoded content in it.
    Reformatted,
}

pub(super) fn is_unset(value: Option<&Value>) -> bool {
    value.is_none_or(Value::is_unset)
}

/// Whether two lists, at an attribute of that name, hold the same elements in an order that may not matter.
pub(super) fn is_reordered(name: &str, left: &List, right: &List) -> bool {
    let name = name.to_ascii_lowercase();
    let order_matters =
        [left.kind, right.kind].contains(&ListKind::List) || ORDERED.iter().any(|part| name.contains(part));
    if order_matters || left.items.len() != right.items.len() {
        return false;
    }
    let mut unmatched: HashMap<&Value, u32> = HashMap::default();
    left.items.iter().for_each(|item| *unmatched.entry(item).or_default() += 1);
    right.items.iter().all(|item| {
        let count = unmatched.entry(item).or_default();
        count.checked_sub(1).map(|fewer| *count = fewer).is_some()
    })
}
