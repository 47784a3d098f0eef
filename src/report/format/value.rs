//! Values in a report: plain JSON with exact numbers, and keys that start with `$` for what JSON lacks.

use super::stored::{Result, Stored};
use crate::json::Cursor;
use crate::model::{ListKind, Number, Object, ObjectKind, Value};

impl Stored for Value {
    fn store(&self, out: &mut String) {
        out.push_str(&encode(self).to_json());
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        Self::read(cursor).map(decode)
    }
}

/// The value's own keys that start with `$` get a second one.
fn encode(value: &Value) -> Value {
    let tag = |name: &str, value| (["$", name].concat(), value);
    let object = |entries| Value::object(ObjectKind::Unspecified, entries);
    match value {
        Value::Unknown => object(vec![tag("unknown", Value::Bool(true))]),
        Value::NotShown => object(vec![tag("hidden", Value::Bool(true))]),
        // Only redacted values are written. Should a marked one get here all the same, its content does not.
        Value::Sensitive(_) => encode(&Value::Masked(0)),
        Value::Masked(earlier) => object(vec![tag("sensitive", Value::Number(Number::from(*earlier as usize)))]),
        Value::List(list) => {
            let items = Value::list(list.kind, list.items.iter().map(encode).collect());
            match list.kind {
                ListKind::Unspecified => items,
                ListKind::List => object(vec![tag("list", items)]),
                ListKind::Set => object(vec![tag("set", items)]),
                ListKind::SomeBlocks => object(vec![tag("blocks", items)]),
            }
        }
        Value::Object(source) => {
            let escape = |name: &str| if name.starts_with('$') { ["$", name].concat() } else { name.into() };
            let mut entries = source.iter().map(|(name, value)| (escape(name), encode(value))).collect::<Vec<_>>();
            entries.extend(source.partial.then(|| tag("partial", Value::Bool(true))));
            entries.extend((source.kind == ObjectKind::Map).then(|| tag("map", Value::Bool(true))));
            object(entries)
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => value.clone(),
    }
}

fn decode(value: Value) -> Value {
    let list = |kind, items: Vec<Value>| Value::list(kind, items.into_iter().map(decode).collect());
    let source = match value {
        Value::Object(source) => source,
        Value::List(source) => return list(source.kind, source.items),
        plain => return plain,
    };
    let (mut kind, mut partial, mut entries) = (ObjectKind::Unspecified, false, Vec::new());
    for (name, value) in source.into_entries() {
        match (name.as_str(), value) {
            ("$unknown", _) => return Value::Unknown,
            ("$hidden", _) => return Value::NotShown,
            ("$sensitive", Value::Number(earlier)) => return Value::Masked(earlier.as_str().parse().unwrap_or(0)),
            ("$list", Value::List(source)) => return list(ListKind::List, source.items),
            ("$set", Value::List(source)) => return list(ListKind::Set, source.items),
            ("$blocks", Value::List(source)) => return list(ListKind::SomeBlocks, source.items),
            ("$partial", _) => partial = true,
            ("$map", _) => kind = ObjectKind::Map,
            (name, value) => entries.push((name.strip_prefix('$').unwrap_or(name).to_owned(), decode(value))),
        }
    }
    let mut object = Object::new(kind, entries);
    object.partial = partial;
    Value::Object(object)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_as_they_were_written() {
        let json = r#"{"$$ref":9007199254740993,"$partial":true,"a":{"$set":[{"$unknown":true},{"$sensitive":1}]}}"#;
        let value = decode(Value::from_json(json).unwrap());
        assert_eq!(value.get("$ref").unwrap().to_json(), "9007199254740993");
        assert_eq!(value.get("other"), Some(&Value::NotShown));
        assert_eq!(encode(&value).to_json(), json);
    }

    #[test]
    fn a_marked_value_is_never_written() {
        assert_eq!(encode(&Value::from("hunter2").into_sensitive()).to_json(), r#"{"$sensitive":0}"#);
    }
}
