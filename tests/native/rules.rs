//! The consistency rules against the engine's own verdicts, in `tests/fixtures/compat-table.json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::support::{file, report};

/// The changes stay text, so that their numbers stay exact.
#[derive(Deserialize)]
struct Row<'a> {
    name: String,
    #[serde(borrow)]
    planned: BTreeMap<&'a str, &'a RawValue>,
    #[serde(rename = "final")]
    actual: BTreeMap<&'a str, &'a RawValue>,
    needs_schema: bool,
    schema: Option<Value>,
    expect: Vec<Expected>,
}

#[derive(Deserialize)]
struct Expected {
    path: Vec<Value>,
    kind: String,
}

fn plan(change: &BTreeMap<&str, &RawValue>) -> Vec<u8> {
    let change = serde_json::to_string(change).unwrap();
    format!(r#"{{"format_version":"1.2","resource_changes":[{{"address":"demo_item.a","change":{change}}}]}}"#).into()
}

fn schema(block: Option<&Value>) -> Vec<u8> {
    let provider = json!({"resource_schemas": {"demo_item": {"block": block}}});
    json!({"format_version": "1.0", "provider_schemas": {"example/demo": provider}}).to_string().into()
}

/// Attributes and keys are spelt alike here, since the table does not tell them apart.
fn steps(path: &str) -> String {
    path.split(['.', '[', ']', '"']).filter(|step| !step.is_empty()).collect::<Vec<_>>().join(" ")
}

#[test]
fn two_plans_break_the_rules_that_the_engine_says() {
    let table = file("tests/fixtures/compat-table.json");
    let rows: Vec<Row<'_>> = serde_json::from_slice(&table).unwrap();
    let allowed = rows.iter().filter(|row| row.expect.is_empty()).count();
    assert!(
        allowed >= 16 && rows.len() - allowed >= 46,
        "the table has lost rows: {allowed} of {} are allowed",
        rows.len()
    );
    for row in rows {
        let inputs = [plan(&row.planned), plan(&row.actual)];
        let report = report(inputs.into_iter().chain(row.needs_schema.then(|| schema(row.schema.as_ref()))));
        let violations = report["comparison"]["resources"][0]["violations"].as_array().into_iter().flatten();
        let found =
            |it: &Value| (steps(it["path"].as_str().unwrap_or_default()), it["kind"].as_str().unwrap().to_owned());
        let mut found: Vec<_> = violations.map(found).collect();
        let mut expected: Vec<_> =
            row.expect.into_iter().map(|it| (steps(&json!(it.path).to_string().replace(',', ".")), it.kind)).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{}", row.name);
    }
}
