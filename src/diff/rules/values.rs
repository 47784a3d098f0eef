//! The rules for the value of an attribute.

use std::mem::discriminant;

use super::{Checker, Context};
use crate::model::{List, ListKind, Object, Problem, Step, Type, Value};

impl Checker<'_> {
    pub(super) fn value(&mut self, kind: &Type, planned: &Value, actual: &Value, context: Context) {
        let context = context.within(planned, actual);
        let (planned, actual) = (planned.unmarked(), actual.unmarked());
        let is_dynamic = matches!(kind, Type::Dynamic);
        let is_guessed = matches!(kind, Type::Unspecified);
        // Only in a dynamic attribute can a null lack a type, and that decides what it is compatible with.
        let has_static_type = context.certain_if(!(is_guessed && self.maybe_dynamic));
        // If such an attribute changes its type anywhere, that is its only error.
        let is_whole_attribute = is_guessed && self.maybe_dynamic && self.path.len() == 1;
        let inside = context.certain_if(!is_whole_attribute || conforms(planned, actual));
        match (planned, actual) {
            (Value::Unknown | Value::NotShown, _) | (_, Value::NotShown) | (Value::Null, Value::Null) => {}
            (Value::Null, _) if is_dynamic => {}
            // A tuple of another length has another type, but a list does not, and JSON writes both alike.
            _ if is_dynamic && !conforms(planned, actual) => {
                self.report(type_changed(), context.certain_if(is_primitive(planned) && is_primitive(actual)));
            }
            (_, Value::Null) => self.report(Problem::BecameNull { planned: context.copy(planned) }, has_static_type),
            (Value::Null, _) => self.report(Problem::WasNull { actual: context.copy(actual) }, has_static_type),
            // A list of blocks may become unknown.
            (_, Value::Unknown) => {
                let maybe_block = is_guessed && (holds_objects(planned) || planned.as_list() == Some(&[]));
                self.report(Problem::BecameUnknown, context.certain_if(!maybe_block));
            }
            (Value::List(planned), Value::List(actual)) => self.array(kind, planned, actual, inside),
            (Value::Object(planned), Value::Object(actual)) => self.entries(kind, planned, actual, inside),
            _ if discriminant(planned) != discriminant(actual) && !is_printed_json(planned, actual) => {
                self.report(type_changed(), context.certain_if(self.path.len() == 1));
            }
            _ if planned != actual => {
                let (planned, actual) = (context.copy(planned), context.copy(actual));
                self.report(Problem::ValueChanged { planned, actual }, context);
            }
            _ => {}
        }
    }

    fn array(&mut self, kind: &Type, planned: &List, actual: &List, context: Context) {
        if has_hidden_positions(planned, actual) {
            return;
        }
        if let Type::Set(element) = kind {
            let check =
                |checker: &mut Self, planned: &Value, actual: &Value| checker.value(element, planned, actual, context);
            return self.set(&planned.items, &actual.items, &check, context);
        }
        let (planned, actual) = (&planned.items, &actual.items);
        let is_list = matches!(kind, Type::List(_) | Type::Tuple(_)) || cannot_be_sets(planned, actual);
        // Of blocks or a tuple, only the count would be reported.
        let is_plain = matches!(kind, Type::List(_))
            || !(self.maybe_dynamic || planned.iter().any(|item| item.as_object().is_some()));
        let context = context.certain_if(is_list && (planned.len() == actual.len() || is_plain));
        for (index, (planned, actual)) in planned.iter().zip(actual).enumerate() {
            let step = Step::Index(index);
            let kind = element_type(kind, &step);
            self.at(step, |checker| checker.value(kind, planned, actual, context));
        }
        (actual.len()..planned.len())
            .for_each(|index| self.report(Problem::ElementVanished(Step::Index(index)), context));
        (planned.len()..actual.len())
            .for_each(|index| self.report(Problem::ElementAppeared(Step::Index(index)), context));
    }

    fn entries(&mut self, kind: &Type, planned: &Object, actual: &Object, context: Context) {
        let is_map = matches!(kind, Type::Map(_));
        let of_keys = context.certain_if(is_map || !self.maybe_dynamic);
        let maybe_block = !is_map && matches!(self.path.last(), Some(Step::Index(_)));
        for (name, left, right) in planned.zip(actual) {
            let step = if is_map { Step::Key(name.into()) } else { planned.step(name) };
            match (left, right) {
                (Some(left), Some(right)) => {
                    let kind = element_type(kind, &step);
                    self.at(step, |checker| checker.value(kind, left, right, context));
                }
                // The attributes of an object are fixed by the provider's version.
                _ if matches!(kind, Type::Object(_)) => {}
                _ if maybe_block && left.or(right).is_some_and(Value::is_null) => {}
                _ if left.or(right) == Some(&Value::NotShown) => {}
                (Some(_), None) => self.report(Problem::ElementVanished(step), of_keys),
                (None, _) => self.report(Problem::ElementAppeared(step), of_keys),
            }
        }
    }
}

fn type_changed() -> Problem {
    Problem::TypeChanged { why: String::new() }
}

fn element_type<'a>(kind: &'a Type, step: &Step) -> &'a Type {
    let element = match (kind, step) {
        (Type::List(element) | Type::Map(element), _) => Some(&**element),
        (Type::Tuple(elements), Step::Index(index)) => elements.get(*index),
        (Type::Object(attributes), _) => {
            attributes.iter().find(|(name, _)| step.name() == Some(name)).map(|(_, kind)| kind)
        }
        (Type::Dynamic, _) => Some(kind),
        _ => None,
    };
    element.unwrap_or(&Type::Unspecified)
}

/// Whether `actual` has the type of `planned`, with arrays as tuples, objects as objects and nulls untyped.
fn conforms(planned: &Value, actual: &Value) -> bool {
    match (planned.unmarked(), actual.unmarked()) {
        (Value::Null | Value::Unknown | Value::NotShown, _) | (_, Value::Unknown | Value::NotShown) => true,
        (Value::List(planned), Value::List(actual)) => {
            planned.items.len() == actual.items.len()
                && planned.items.iter().zip(&actual.items).all(|(planned, actual)| conforms(planned, actual))
        }
        (Value::Object(planned), Value::Object(actual)) => planned
            .zip(actual)
            .all(|(_, planned, actual)| planned.zip(actual).is_some_and(|(planned, actual)| conforms(planned, actual))),
        (planned, actual) => discriminant(planned) == discriminant(actual),
    }
}

/// Plan text gives JSON in a string as a structure if it hides a part of it.
fn is_printed_json(planned: &Value, actual: &Value) -> bool {
    let holds_json = |value: &Value| value.as_str().and_then(Value::embedded_in).is_some();
    [(planned, actual), (actual, planned)].iter().any(|(printed, text)| printed.hides_some() && holds_json(text))
}

fn is_primitive(value: &Value) -> bool {
    matches!(value, Value::Bool(_) | Value::Number(_) | Value::String(_))
}

pub(super) fn holds_objects(value: &Value) -> bool {
    value.as_list().is_some_and(|items| items.iter().any(|item| item.as_object().is_some()))
}

/// Plan text hides unchanged blocks, so those that it shows cannot be paired by position.
pub(super) fn has_hidden_positions(planned: &List, actual: &List) -> bool {
    let is_one_each = planned.items.len() == 1 && actual.items.len() == 1 && planned.kind != actual.kind;
    [planned.kind, actual.kind].contains(&ListKind::SomeBlocks) && !is_one_each
}

/// Plan JSON writes a set of strings sorted and without repeats.
fn cannot_be_sets(planned: &[Value], actual: &[Value]) -> bool {
    let is_unsorted = |items: &[Value]| {
        items.windows(2).any(|pair| pair[0].as_str().zip(pair[1].as_str()).is_some_and(|(first, next)| first >= next))
    };
    is_unsorted(planned) || is_unsorted(actual)
}

#[cfg(test)]
mod tests {
    use crate::diff::rules::{Types, check_object};
    use crate::limits::LimitsHit;
    use crate::model::{Kind, ObjectKind, Value};

    #[test]
    fn a_value_beside_a_change_of_type_is_not_certain_to_be_reported() {
        let certainties = |actual| {
            let [planned, actual] = [r#"{"input": {"a": 1}}"#, actual].map(|json| Value::from_json(json).unwrap());
            let found = check_object(&planned, &actual, Types::GuessedDynamic, &LimitsHit::default());
            found.iter().map(|it| it.certain).collect::<Vec<_>>()
        };
        assert_eq!(certainties(r#"{"input": {"a": 2}}"#), [true]);
        assert_eq!(certainties(r#"{"input": {"a": 2, "b": 3}}"#), [false, false]);
    }

    #[test]
    fn json_that_plan_text_shows_in_part_is_still_a_string() {
        let resource = |policy| Value::object(ObjectKind::Attributes, [("policy", policy)]);
        let Some(Value::Object(mut shown)) = Value::from_json(r#"{"a": 1}"#) else { unreachable!() };
        shown.partial = true;
        let (planned, actual) = (resource(Value::Object(shown)), resource(r#"{"a":2,"b":3}"#.into()));
        let found = check_object(&planned, &actual, Types::Guessed, &LimitsHit::default());
        assert_eq!(found.iter().map(|it| it.problem.kind()).collect::<Vec<_>>(), [Some(Kind::ValueChanged)]);
    }
}
