//! Finds the partner of a set element that "does not correlate". Sets give their elements no identity.

use super::shape;
use crate::hash::HashSet;
use crate::model::{Step, Value};

/// What an equal value adds to the likeness of two elements.
const EQUAL: usize = 100;
/// The most that two strings add by starting alike: one for each byte.
const SAME_START: usize = 50;

/// The element of `set` that is most like `element`. Those that are in `settled` too have a partner already.
pub fn element(element: &Value, set: &Value, settled: Option<&Value>) -> Option<Value> {
    let settled: HashSet<_> = settled.and_then(Value::as_list).into_iter().flatten().map(Value::unmarked).collect();
    let is_free = |candidate: &Value| candidate.differs(element) && !settled.contains(candidate.unmarked());
    let free: Vec<_> = set.as_list()?.iter().enumerate().filter(|(_, candidate)| is_free(candidate)).collect();
    let (score, at) =
        free.iter().rev().map(|(at, candidate)| (likeness(element, candidate), *at)).max_by_key(|pair| pair.0)?;
    set.extract(&[Step::Index(at)]).filter(|_| score > 0 || free.len() == 1)
}

/// Equal values count most, and strings that start alike a little.
fn likeness(left: &Value, right: &Value) -> usize {
    match (left.unmarked(), right.unmarked()) {
        (Value::Object(left), Value::Object(right)) => {
            left.zip(right).filter_map(|(_, left, right)| Some(likeness(left?, right?))).sum()
        }
        (Value::List(left), Value::List(right)) => {
            left.items.iter().zip(&right.items).map(|(l, r)| likeness(l, r)).sum()
        }
        (left, right) if shape::is_real(left) && left == right => EQUAL,
        (Value::String(left), Value::String(right)) => {
            left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).take(SAME_START).count()
        }
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(json: &str) -> Value {
        Value::from_json(json).unwrap()
    }

    #[test]
    fn an_element_that_both_sides_have_is_nobodys_partner() {
        let planned = value(r#"[{"port": 22, "from": "a", "note": "x"}, {"port": 22, "from": "b", "note": "x"}]"#);
        let actual = value(r#"[{"port": 22, "from": "b", "note": "x"}, {"port": 22, "from": "c", "note": "y"}]"#);
        let lost = &planned.as_list().unwrap()[0];
        assert_eq!(element(lost, &actual, Some(&planned)).as_ref(), actual.as_list().unwrap().get(1));
    }

    #[test]
    fn the_partner_from_a_sensitive_set_stays_sensitive() {
        let set = value(r#"[{"name": "a", "key": "k"}]"#).into_sensitive();
        assert!(element(&value(r#"{"name": "a", "key": "j"}"#), &set, None).unwrap().has_sensitive());
    }
}
