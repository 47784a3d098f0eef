//! The evaluator on written examples, and against real plans.

mod console;
mod language;
mod plans;

use std::rc::Rc;

use super::{Evaluator, Value, World};
use crate::model::{Action, Address, Change, Plan, SourceFile, Values};
use crate::sources::{Sources, parse_expression};

/// A plan with `main.tf`, the module `./m`, and for each resource its address and its object before and after.
///
/// The string `"?"` is unknown.
fn plan(main: &str, module: &str, objects: &[(&str, &str, &str)]) -> Rc<Plan> {
    let side = |json: &str| {
        let mut side = crate::model::Value::from_json(json).unwrap();
        if let crate::model::Value::Object(object) = &mut side {
            let unknown = |value: &crate::model::Value| {
                if value.as_str() == Some("?") { crate::model::Value::Unknown } else { value.clone() }
            };
            *object = object.with_entries(object.iter().map(|(name, value)| (name, unknown(value))));
        }
        side
    };
    let change = |(address, before, after): &(&str, &str, &str)| {
        let action = if *before == "null" { Action::Create } else { Action::Update };
        Change::new(Address::new(address), action, Values::new(side(before), side(after)))
    };
    let files = [("main.tf", main), ("m/main.tf", module)].map(|(path, text)| (Some(path.into()), text.into()));
    let sources = Rc::new(Sources::new(files));
    let changes = Rc::new(objects.iter().map(change).collect());
    Rc::new(sources.attach(&Plan { changes, ..Plan::default() }, &[], None).0)
}

fn value_in(evaluator: &Evaluator, expression: &str) -> Value {
    let term = parse_expression(&SourceFile::new(String::new(), expression.into())).unwrap();
    evaluator.evaluate(&term.into(), "").unwrap_or_else(Value::failed)
}

/// JSON, or what keeps the value from being worked out.
fn shown(evaluator: &Evaluator, expression: &str) -> String {
    let value = value_in(evaluator, expression);
    value
        .obstacle()
        .map_or_else(|| value.to_plain().to_json().replace("\"(known after apply)\"", "?"), ToString::to_string)
}

#[track_caller]
fn assert_values(plan: &Rc<Plan>, world: World, rows: &[(&str, &str)]) {
    let evaluator = Evaluator::new(Rc::clone(plan), world);
    let wrong = rows.iter().map(|(expression, expected)| (expression, shown(&evaluator, expression), expected));
    assert_eq!(wrong.filter(|(_, got, expected)| got != *expected).collect::<Vec<_>>(), []);
}
