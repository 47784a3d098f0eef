//! What HCL does with values. Each answer is `None` where it depends on something that is not known.

use std::rc::Rc;

use crate::model::{List, ListKind, Number, Object, ObjectKind, Step, Value};

pub fn list(items: Vec<Value>) -> Value {
    Value::list(ListKind::List, items)
}

pub fn map(members: Vec<(String, Value)>) -> Value {
    Value::object(ObjectKind::Map, members)
}

/// What is still sure of a value whose type may make sets of its lists, and fill in attributes of its objects.
pub fn reshaped(value: &Value, is_outermost: bool) -> Value {
    match value {
        Value::Object(object) => {
            let members = object.iter().map(|(name, member)| (name.to_owned(), reshaped(member, false)));
            let mut object = object.with_entries(members.collect());
            object.partial = true;
            Value::Object(object)
        }
        Value::List(List { items, .. }) if !items.is_empty() => Value::Unknown,
        Value::Null if !is_outermost => Value::Unknown,
        other => other.clone(),
    }
}

/// The steps to the elements of a collection, if it is known which there are.
pub fn elements(collection: &Value) -> Option<Vec<Step>> {
    match collection {
        Value::List(list) => Some((0..list.items.len()).map(Step::Index).collect()),
        Value::Object(object) if !object.partial => {
            Some(object.iter().map(|(name, _)| Step::Key(name.into())).collect())
        }
        _ => None,
    }
}

pub fn length(collection: &Value) -> Option<usize> {
    collection.as_list().map(<[_]>::len).or_else(|| collection.as_object().filter(|it| !it.partial).map(Object::len))
}

pub fn is_set(collection: &Value) -> bool {
    matches!(collection, Value::List(List { kind: ListKind::Set, .. }))
}

/// The key and the value that a loop sees. In a set they are the same.
pub fn element<'v>(collection: &'v Value, at: &Step) -> (Value, &'v Value) {
    let value = member(collection, at).unwrap_or(&Value::Unknown);
    (if is_set(collection) { value.clone() } else { key_value(at) }, value)
}

pub fn member<'v>(collection: &'v Value, step: &Step) -> Option<&'v Value> {
    match (collection, step) {
        (Value::List(list), Step::Index(index)) => list.items.get(*index),
        (_, Step::Index(index)) => collection.get(&index.to_string()),
        (_, named) => collection.get(named.name()?),
    }
}

pub fn key_value(key: &Step) -> Value {
    match key {
        Step::Index(index) => Value::Number((*index).into()),
        Step::Attribute(name) | Step::Key(name) => name.as_str().into(),
    }
}

pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_json()),
        _ => None,
    }
}

pub fn truth(value: &Value) -> Option<bool> {
    text(value)?.parse().ok()
}

pub fn integer(value: &Value) -> Option<i64> {
    text(value)?.parse().ok()
}

pub fn operate(operator: &str, operands: &[Rc<Value>]) -> Option<Value> {
    let (left, right) = match operands {
        [operand] if operator == "!" => return Some(Value::Bool(!truth(operand)?)),
        [left, right] => (left, right),
        _ => return None,
    };
    let number = |number: i64| Number::parse(&number.to_string()).map(Value::Number);
    let integers = || integer(left).zip(integer(right));
    let flag = match operator {
        "&&" | "||" => {
            let decisive = operator == "||";
            let (left, right) = (truth(left), truth(right));
            if left == Some(decisive) || right == Some(decisive) { decisive } else { left.and(right)? }
        }
        "==" | "!=" => are_equal(left, right)? == (operator == "=="),
        "<" | "<=" | ">" | ">=" => integers().map(|(left, right)| match left.cmp(&right) {
            std::cmp::Ordering::Less => operator.starts_with('<'),
            std::cmp::Ordering::Equal => operator.ends_with('='),
            std::cmp::Ordering::Greater => operator.starts_with('>'),
        })?,
        "+" => return integers().and_then(|(left, right)| left.checked_add(right)).and_then(number),
        "-" => return integers().and_then(|(left, right)| left.checked_sub(right)).and_then(number),
        "*" => return integers().and_then(|(left, right)| left.checked_mul(right)).and_then(number),
        "%" => return integers().and_then(|(left, right)| left.checked_rem(right)).and_then(number),
        _ => return None,
    };
    Some(Value::Bool(flag))
}

/// A variable's type may convert a string to a number or back, so values of different kinds are not compared.
fn are_equal(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Unknown | Value::NotShown, _) | (_, Value::Unknown | Value::NotShown) => None,
        (Value::Null, other) | (other, Value::Null) => Some(other.is_null()),
        (Value::String(_), Value::String(_))
        | (Value::Number(_), Value::Number(_))
        | (Value::Bool(_), Value::Bool(_)) => Some(left == right),
        _ => None,
    }
}
