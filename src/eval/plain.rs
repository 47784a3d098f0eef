//! Between the values of a plan and those of the evaluator.

use super::{Data, Kind, Number, Obstacle, Type, Value};
use crate::model::{self, ListKind, ObjectKind};

impl From<&model::Value> for Value {
    fn from(plain: &model::Value) -> Self {
        let not_shown = || Self::undetermined(Obstacle::NotShown);
        match plain {
            model::Value::Null => Self::null(),
            model::Value::Unknown => Self::unknown(Type::Any),
            model::Value::NotShown => not_shown(),
            model::Value::Masked(_) => not_shown().sensitive_if(true),
            model::Value::Sensitive(inner) => Self::from(&**inner).sensitive_if(true),
            model::Value::Bool(flag) => (*flag).into(),
            model::Value::Number(number) => Number::parse(number.as_str()).into(),
            model::Value::String(text) => text.as_str().into(),
            model::Value::List(list) if list.kind == ListKind::SomeBlocks => not_shown(),
            model::Value::List(list) => Self::sequence(Kind::Unspecified, list.items.iter().map(Self::from)),
            model::Value::Object(object) => {
                let entries = object.iter().map(|(name, value)| (name.into(), value.into()));
                if object.partial {
                    Self::partial_object(entries, not_shown())
                } else {
                    Self::mapping(Kind::Unspecified, entries)
                }
            }
        }
    }
}

impl Value {
    /// Without types and provenance. What is undetermined becomes [`model::Value::NotShown`].
    pub fn to_plain(&self) -> model::Value {
        let plain = match &self.data {
            Data::Null(_) => model::Value::Null,
            Data::Unknown(_) => model::Value::Unknown,
            Data::Undetermined(_) => model::Value::NotShown,
            Data::Bool(flag) => model::Value::Bool(*flag),
            Data::Number(number) => model::Value::Number(number.into()),
            Data::String(text) => (**text).into(),
            Data::Sequence(sequence) => {
                let kind = if self.is_set() { ListKind::Set } else { ListKind::Unspecified };
                model::Value::list(kind, sequence.parts.iter().map(Self::to_plain))
            }
            Data::Mapping(mapping) => {
                let entries = mapping.parts.iter().map(|(key, value)| (key.name.to_string(), value.to_plain()));
                let mut object = model::Object::new(ObjectKind::Unspecified, entries);
                object.partial = mapping.others.is_some();
                model::Value::Object(object)
            }
        };
        if self.is_sensitive { plain.into_sensitive() } else { plain }
    }
}

/// A value that the configuration spells out, where lists are tuples and maps are objects.
pub fn written(plain: &model::Value) -> Value {
    match plain {
        model::Value::List(list) => Value::tuple(list.items.iter().map(written)),
        model::Value::Object(object) => Value::object(object.iter().map(|(name, value)| (name.into(), written(value)))),
        other => other.into(),
    }
}
