//! A binary plan stores a number such as 0.1 as a string, and only the provider's schema tells it from one. In a
//! comparison, the other plan can tell.

use crate::hash::HashSet;
use crate::model::{Change, Number, Value};

/// `binary` with a number wherever it has a decimal string and `other` has numbers. `None` if there is no such place.
pub fn as_in(binary: &Change, other: &Change) -> Option<Change> {
    let (mut numbers, theirs) = (HashSet::<Vec<String>>::default(), other.values.peek());
    for side in [&theirs.before, &theirs.after] {
        side.for_each_leaf(&mut |path, leaf| {
            if let Value::Number(_) = leaf.unmarked() {
                numbers.insert(path.names().map(String::from).collect());
            }
        });
    }
    let (mut typed, mut count) = (binary.clone(), 0);
    for side in typed.values.sides_mut() {
        count += convert(side, &mut Vec::new(), &numbers);
    }
    (count > 0).then_some(typed)
}

/// Returns how many strings it converted.
fn convert(value: &mut Value, names: &mut Vec<String>, numbers: &HashSet<Vec<String>>) -> usize {
    match value {
        Value::Sensitive(inner) => convert(inner, names, numbers),
        Value::List(list) => list.items.make_mut().iter_mut().map(|item| convert(item, names, numbers)).sum(),
        Value::Object(object) => {
            let keys: Vec<_> = object.iter().map(|(name, _)| name.to_owned()).collect();
            let member = |name: String| {
                let member = object.get_mut(&name)?;
                names.push(name);
                let count = convert(member, names, numbers);
                names.pop();
                Some(count)
            };
            keys.into_iter().filter_map(member).sum()
        }
        // Whatever 64 bits hold exactly is stored as a number, so such a string is one.
        Value::String(text) if text.parse::<i64>().is_err() && numbers.contains(names) => {
            let number = Number::parse(text).filter(|number| number.as_str() == text);
            number.map(|number| *value = Value::Number(number)).into_iter().count()
        }
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Action, Address, Values};

    #[test]
    fn a_decimal_becomes_a_number_only_where_the_other_plan_has_one() {
        let change = |json| {
            Change::new(
                Address::new("demo_alarm.a"),
                Action::Create,
                Values::new(Value::Null, Value::from_json(json).unwrap()),
            )
        };
        let binary = change(r#"{"rule": [{"threshold": "0.1", "version": "1.2"}]}"#);
        let typed = as_in(&binary, &change(r#"{"rule": [{"threshold": 0.2, "version": "1.2"}]}"#)).unwrap();
        assert_eq!(typed.after(), change(r#"{"rule": [{"threshold": 0.1, "version": "1.2"}]}"#).after());
        assert!(as_in(&binary, &binary).is_none());
    }
}
