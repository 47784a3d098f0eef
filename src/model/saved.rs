//! How the model is written in a report. This is part of the report format: see `docs/reference/report-format.md`.

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Action, Address, ListKind, Number, Object, ObjectKind, Path, Sides, Value, Values};
use crate::json::{Cursor, MAX_DEPTH};

/// One level of plan text is a list of blocks and a block, and each `$` spelling adds a level of its own.
pub(super) const MAX_SAVED_DEPTH: usize = 4 * MAX_DEPTH;

/// A `T`, or nothing if it is spelt in a way that only a newer release knows.
pub struct IfKnown<T>(pub Option<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for IfKnown<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|json| Self(serde_json::from_str(json.get()).ok()))
    }
}

pub fn if_known<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Option<T>, D::Error> {
    IfKnown::deserialize(deserializer).map(|IfKnown(value)| value)
}

pub fn known_or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(from: D) -> Result<T, D::Error> {
    if_known(from).map(Option::unwrap_or_default)
}

pub fn known_items<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    Ok(Vec::deserialize(deserializer)?.into_iter().filter_map(|IfKnown(item)| item).collect())
}

/// A whole report, or a value in it, as plain JSON.
pub fn parse(json: &str) -> Option<Value> {
    Value::read(&mut Cursor::new(json).nesting_at_most(MAX_SAVED_DEPTH)).ok()
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::new(&text))
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (!self.is_empty()).then(|| self.to_string()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Option::<String>::deserialize(deserializer)?.unwrap_or_default();
        Self::parse(&text).ok_or_else(|| D::Error::custom("not an attribute path"))
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.words().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<String>::deserialize(deserializer).map(|words| Self::from_words(&words))
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.peek().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Sides::deserialize(deserializer).map(|Sides { before, after }| Self::new(before, after))
    }
}

// Values pass through raw JSON text, which alone keeps their numbers exact.

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(encode(self).to_json()).map_err(S::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?;
        parse(json.get()).map(decode).ok_or_else(|| D::Error::custom("a value nests too deeply"))
    }
}

/// Spells what JSON lacks with keys that start with `$`.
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
            let items = Value::list(list.kind, list.items.iter().map(encode));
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
    let list = |kind, items: &[Value]| Value::list(kind, items.iter().cloned().map(decode));
    let source = match value {
        Value::Object(source) => source,
        Value::List(source) => return list(source.kind, &source.items),
        plain => return plain,
    };
    let (mut kind, mut partial, mut entries) = (ObjectKind::Unspecified, false, Vec::new());
    for (name, value) in source.into_entries() {
        match (name.as_str(), value) {
            ("$unknown", _) => return Value::Unknown,
            ("$hidden", _) => return Value::NotShown,
            ("$sensitive", Value::Number(earlier)) => return Value::Masked(earlier.as_str().parse().unwrap_or(0)),
            ("$list", Value::List(source)) => return list(ListKind::List, &source.items),
            ("$set", Value::List(source)) => return list(ListKind::Set, &source.items),
            ("$blocks", Value::List(source)) => return list(ListKind::SomeBlocks, &source.items),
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
