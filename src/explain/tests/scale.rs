//! Large inputs lose no finding, and twice the input takes about twice the work.

use serde_json::{Value, json};

use super::harness::{explained_within, gist, read};
use super::inputs::{block, change, changed, final_plan, plan, unchanged};
use crate::explain::clues::apply::Budget;
use crate::explain::{Explanation, Finding};
use crate::limits::Limit;

/// More than any of the caps that once hid a finding.
const COUNT: usize = 600;

fn run(inputs: &[String], budget: &Budget) -> Explanation {
    explained_within(budget, &inputs.iter().map(|text| read(text)).collect::<Vec<_>>())
}

/// The findings for `COUNT` of something, once the work is seen to grow in step with their number.
fn in_linear_steps(inputs: impl Fn(usize) -> Vec<String>) -> Vec<Finding> {
    let (half, whole) = (Budget::default(), Budget::default());
    run(&inputs(COUNT / 2), &half);
    let explanation = run(&inputs(COUNT), &whole);
    let (half, whole) = (half.steps.get(), whole.steps.get());
    assert!(whole * 10 <= half * 21 + 1000, "{half} steps became {whole}");
    assert!(explanation.limits.is_empty());
    explanation.findings
}

fn sizes(findings: &[Finding]) -> Vec<usize> {
    findings.iter().map(|finding| finding.symptoms.len()).collect()
}

/// Pairs of an updated job and its user, whose `job` has these references. `name` makes an address of a block and a number.
fn pairs(count: usize, name: fn(&str, usize) -> String, references: &[&str]) -> [String; 2] {
    let (mut changes, mut blocks, mut log) = (Vec::new(), Vec::new(), String::new());
    for at in 0..count {
        let (old, job, user) = (format!("zed:job{at}:1"), name("zed_job.j", at), name("zed_user.u", at));
        let values = |size: u8| json!({"id": old, "size": size});
        changes.push(change(&job, "update", values(1), values(2)));
        changes.push(change(&user, "update", json!({"job": old, "size": 1}), json!({"job": old, "size": 2})));
        log += &final_plan(&user, &changed(".job", &old, &format!("zed:job{at}:2")));
        let unkeyed = |address: &str| address.split('[').next().unwrap().to_owned();
        blocks.extend([block(&unkeyed(&job), &[]), block(&unkeyed(&user), &[("job", references)])]);
    }
    blocks.truncate(if name("", 0).starts_with('[') { 2 } else { blocks.len() });
    [plan(&changes, &blocks), log]
}

fn keyed(block: &str, at: usize) -> String {
    format!("{block}[{at}]")
}

fn numbered(block: &str, at: usize) -> String {
    format!("{block}{at}")
}

#[test]
fn the_instances_that_one_block_misleads_are_one_finding_that_names_them_all() {
    for chosen in [0..1, 0..2, 1..2] {
        let inputs = |count| pairs(count, keyed, &["zed_job.j", "count.index"])[chosen.clone()].to_vec();
        assert_eq!(sizes(&in_linear_steps(inputs)), [COUNT]);
    }
}

#[test]
fn behind_a_local_each_error_still_gets_its_own_culprit() {
    let findings = in_linear_steps(|count| pairs(count, numbered, &["local.job"]).to_vec());
    let expected = |at| format!("Reported Likely upstream-value-changed: zed_user.u{at} <- zed_job.j{at}.id");
    assert_eq!(findings.iter().map(gist).collect::<Vec<_>>(), (0..COUNT).map(expected).collect::<Vec<_>>());
}

#[test]
fn plan_text_foretells_as_much_of_its_last_update_as_of_its_first() {
    let text = |count| {
        let update = |address: String, row: String| {
            let (kind, name) = address.split_once('.').unwrap();
            format!(
                "  # {address} will be updated in-place\n  ~ resource \"{kind}\" \"{name}\" {{\n        {row}\n      ~ size = 1 -> 2\n    }}\n\n"
            )
        };
        let pair = |at| {
            update(numbered("zed_job.j", at), format!("id = \"zed:job{at}:1\""))
                + &update(numbered("zed_user.u", at), format!("job = \"for zed:job{at}:1 only\""))
        };
        vec!["Terraform will perform the following actions:\n\n".to_owned() + &(0..count).map(pair).collect::<String>()]
    };
    assert_eq!(sizes(&in_linear_steps(text)), [1; COUNT]);
}

#[test]
fn unrelated_differences_neither_hide_a_finding_nor_go_unlisted() {
    let plans = |count, last: [Value; 2]| {
        let other =
            |size: u8| move |at| change(&keyed("zed_a.x", at), "update", json!({"size": 1}), json!({"size": size}));
        let marker = [change("zed_m.m", "create", json!(null), json!({"a": 1})), unchanged("zed_m.m", json!({"a": 1}))];
        let blocks = [block("zed_z.z", &[("script", &["local.script"])])];
        let plan_of = |((size, marker), last)| {
            plan(&(0..count).map(other(size)).chain([marker, last]).collect::<Vec<_>>(), &blocks)
        };
        [2, 3].into_iter().zip(marker).zip(last).map(plan_of).collect()
    };
    let server = |actions, script| change("zed_z.z", actions, json!({"script": "a"}), json!({"script": script}));
    let replaced = in_linear_steps(|count| plans(count, [server("update", "?"), server("delete,create", "b")]));
    assert_eq!(gist(&replaced[0]), "Compared Likely unknown-forces-replace: zed_z.z <- zed_z.z.script");
    assert_eq!(sizes(&in_linear_steps(|count| plans(count, [server("update", "b"), server("update", "b")]))), [COUNT]);
}

#[test]
fn all_the_errors_of_one_resource_are_kept() {
    let error = |at| final_plan("zed_a.x", &format!(".tags_all: new element \"k{at}\" has appeared"));
    assert_eq!(sizes(&in_linear_steps(|count| vec![(0..count).map(error).collect()])), [COUNT]);
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let budget = Budget::default();
    budget.steps.set(Limit::SearchSteps.cap());
    let explanation = run(&pairs(2, numbered, &["local.job"]), &budget);
    assert_eq!(Vec::from_iter(explanation.limits), [Limit::SearchSteps]);
}
