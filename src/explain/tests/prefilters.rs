//! A prefilter saves work, and never changes a finding.

use serde_json::json;

use super::harness::{explained, explained_within, read};
use super::inputs::{block, captured, change, disguised, plan};
use crate::explain::Finding;
use crate::explain::clues::apply::Budget;
use crate::model::Plan;

/// The findings, once they are seen to be the same without the JSON text that the prefilters look at.
fn either_way(inputs: &[&str]) -> Vec<Finding> {
    let mut evidence: Vec<_> = inputs.iter().map(|text| read(text)).collect();
    for change in evidence.iter_mut().flat_map(|input| &mut input.plans).flat_map(Plan::changes_mut) {
        change.values.sides_mut();
        assert!(change.values.raw().is_none());
    }
    let (filtered, unfiltered) = (explained(inputs), explained_within(&Budget::default(), &evidence));
    assert_eq!((&filtered.findings, &filtered.aftermath), (&unfiltered.findings, &unfiltered.aftermath));
    filtered.findings
}

#[test]
fn captured_cases_give_the_same_findings_without_prefilters() {
    let cases = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/cases")).unwrap();
    let mut found = 0;
    for folder in cases.map(|entry| entry.unwrap().path()) {
        let case = folder.file_name().unwrap().to_str().unwrap();
        for files in [&["plan.json"][..], &["plan.json", "apply.log"], &["plan.json", "replan.json"]] {
            for load in [captured, disguised].iter().filter(|_| files.iter().all(|file| folder.join(file).exists())) {
                let inputs: Vec<_> = files.iter().map(|file| load(case, file)).collect();
                found += either_way(&inputs.iter().map(String::as_str).collect::<Vec<_>>()).len();
            }
        }
    }
    assert!(found > 40, "{found}");
}

#[test]
fn a_value_made_from_an_edited_one_is_foreseen_whatever_that_is_called_and_however_it_is_spelt() {
    for (edited, copy) in [
        ("name", "a/first-item"),
        ("slug", "line\nhttps://zed/a<first-item"),
        ("slug", "aHR0cHM6Ly96ZWQvYTxmaXJzdC1pdGVt"),
    ] {
        let url = if edited == "name" { copy } else { "https://zed/a<first-item" };
        let item = |value: &str| json!({edited: value, "url": url});
        let changes = [
            change("zed_item.i", "update", item("first-item"), item("second-item")),
            change("zed_user.u", "create", json!(null), json!({"text": copy})),
        ];
        let blocks = [
            block("zed_item.i", &[(edited, &["var.a"])]),
            block("zed_user.u", &[("text", &["zed_item.i.url", "zed_item.i"])]),
        ];
        let findings = either_way(&[&plan(&changes, &blocks)]);
        assert_eq!(findings[0].cause.as_ref().unwrap().attribute.bare(), "url");
    }
}
