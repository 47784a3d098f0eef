//! Captured inputs, and builders of small ones.

use serde_json::{Value, json};

pub fn captured(case: &str, file: &str) -> String {
    let path = format!("{}/tests/fixtures/cases/{case}/{file}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(&path).expect(&path)
}

/// A captured file as if from a provider that the catalogue does not know, so that only general rules can apply.
pub fn disguised(case: &str, file: &str) -> String {
    captured(case, file).replace("aws", "zed")
}

pub fn final_plan(address: &str, problem: &str) -> String {
    let what = if problem.starts_with('.') { "produced an invalid new value for " } else { "" };
    format!(
        "Error: Provider produced inconsistent final plan\n\nWhen expanding the plan for {address} to include new values \
         learned so far during apply, provider \"registry.terraform.io/example/zed\" {what}{problem}.\n\n{BUG}"
    )
}

pub fn after_apply(address: &str, problem: &str) -> String {
    format!(
        "Error: Provider produced inconsistent result after apply\n\nWhen applying changes to {address}, provider \
         \"registry.terraform.io/example/zed\" produced an unexpected new value: {problem}.\n\n{BUG}"
    )
}

const BUG: &str = "This is a bug in the provider, which should be reported in the provider's own issue tracker.\n\n";

pub fn changed(path: &str, planned: &str, actual: &str) -> String {
    format!("{path}: was cty.StringVal({planned:?}), but now cty.StringVal({actual:?})")
}

/// An entry of `resource_changes`. In `after`, `"?"` stands for an unknown value.
pub fn change(address: &str, actions: &str, before: Value, mut after: Value) -> Value {
    let (actions, unknown): (Vec<_>, _) = (actions.split(',').collect(), take_unknowns(&mut after));
    let mut change = json!({"address": address, "change": {"actions": actions, "after_unknown": unknown}});
    (change["change"]["before"], change["change"]["after"]) = (before, after);
    change
}

pub fn unchanged(address: &str, values: Value) -> Value {
    change(address, "no-op", values.clone(), values)
}

fn take_unknowns(value: &mut Value) -> Value {
    match value {
        Value::Object(entries) => {
            entries.iter_mut().map(|(name, entry)| (name.clone(), take_unknowns(entry))).collect()
        }
        Value::Array(items) => items.iter_mut().map(take_unknowns).collect(),
        _ if value == "?" => value.take().is_string().into(),
        _ => false.into(),
    }
}

/// A block of the configuration, with the references of each argument.
pub fn block(address: &str, arguments: &[(&str, &[&str])]) -> Value {
    let expressions: Value = arguments.iter().map(|(name, listed)| (*name, json!({"references": listed}))).collect();
    json!({"address": address, "expressions": expressions})
}

pub fn plan(changes: &[Value], blocks: &[Value]) -> String {
    plan_with(changes, &json!({"resources": blocks}), &[])
}

/// `state` lists resources with the blocks that they depend on.
pub fn plan_with(changes: &[Value], root_module: &Value, state: &[(&str, &[&str])]) -> String {
    let state: Vec<_> =
        state.iter().map(|(address, used)| json!({"address": address, "values": {}, "depends_on": used})).collect();
    let plan = json!({
        "format_version": "1.2",
        "terraform_version": "1.9.2",
        "resource_changes": changes,
        "prior_state": {"values": {"root_module": {"resources": state}}},
        "configuration": {"root_module": root_module},
    });
    plan.to_string()
}
