//! Two plans, and the inputs around them.

use plandiff::protocol::{Filter, Verb};
use serde_json::json;

use crate::support::{Page, file, plain, plan, report, stale_arn, update};

fn stamped(time: &str, size: u32) -> Vec<u8> {
    let mut plan: serde_json::Value =
        serde_json::from_slice(&plan(&[("demo_item.a", update(json!({"size": 0}), json!({"size": size})))])).unwrap();
    plan["timestamp"] = json!(format!("2024-01-01T{time}:00Z"));
    serde_json::to_vec_pretty(&plan).unwrap()
}

#[test]
fn timestamp_and_formatting_make_no_difference() {
    let compact = plan(&[("demo_item.a", update(json!({"size": 0}), json!({"size": 1})))]);
    assert_eq!(plain(&Page::open([compact, stamped("10:00", 1)]).summary.headline), "The two plans are the same.");
}

#[test]
fn plans_the_wrong_way_round_are_noticed_and_can_be_swapped() {
    let mut page = Page::open([stamped("11:00", 1), stamped("10:00", 2)]);
    assert!(page.summary.sections[0].suggest_swap);
    page.change(|setup| setup.swapped = true);
    assert!(!page.summary.sections[0].suggest_swap);
    assert_eq!(page.summary.inputs.iter().map(|chip| chip.role.as_str()).collect::<Vec<_>>(), ["B", "A"]);
    assert_eq!(page.lines("demo_item.a")[0], "- size = 2");
}

#[test]
fn an_applied_resource_shows_what_was_planned_and_what_it_became() {
    let mut page = Page::open(stale_arn());
    assert_eq!(plain(&page.summary.sections[0].about[0]), "B follows an apply of A, or of a part of it.");
    let verbs: Vec<_> = page.items(Filter::default()).iter().map(|item| item.verb).collect();
    assert_eq!(verbs, [Verb::Inconsistent, Verb::Surprised]);
    let query = page.query("aws_batch_job_definition.render");
    let detail = page.detail(&query);
    assert_eq!(detail.columns, ["Planned in A", "Became"]);
    assert!(detail.to_lines().contains(&"- revision = 2".into()));
    assert_eq!(page.relatives(detail.item.unwrap().id).used_by.0[0].place.address, "aws_lambda_function.submitter");
}

#[test]
fn new_destroys_come_first_and_unknown_becoming_known_is_allowed() {
    let create = |after, unknown| json!({"actions": ["create"], "after": after, "after_unknown": unknown});
    let idle = json!({"actions": ["no-op"], "before": {"id": "z"}, "after": {"id": "z"}});
    let a = plan(&[("demo_item.a", create(json!({}), json!({"id": true}))), ("demo_item.z", idle)]);
    let destroy = json!({"actions": ["delete"], "before": {"id": "z"}});
    let mut page =
        Page::open([a, plan(&[("demo_item.a", create(json!({"id": "a"}), json!({}))), ("demo_item.z", destroy)])]);
    assert_eq!(page.addresses(Filter::default()), ["demo_item.z", "demo_item.a"]);
    assert_eq!(page.lines("demo_item.a"), ["- id = (known after apply)", "+ id = \"a\"  # allowed"]);
}

#[test]
fn a_third_plan_is_noted() {
    let report = report([stamped("10:00", 1), stamped("11:00", 2), stamped("12:00", 3)]);
    assert_eq!(report["plans"].as_array().unwrap().len(), 2);
    assert_eq!(report["notes"][0], "Only the first two plans are compared: 1 more plan is not used.");
}

#[test]
fn the_plan_that_an_apply_log_prints_is_no_second_plan() {
    let (json, text) = (file("tests/fixtures/actions/plan.json"), file("tests/fixtures/actions/plan.txt"));
    let log = [&text[..], b"\nnull_resource.tainted: Creating...\n"].concat();
    let together = report([log, json.clone()]);
    assert_eq!((&together["plans"][0]["form"], &together["comparison"]), (&json!("json"), &json!(null)));
    assert_eq!(report([text, json])["comparison"]["resources"], json!([]));
}

#[test]
fn a_bad_input_loses_no_other() {
    let [plan, _, log, _] = stale_arn().try_into().unwrap();
    let page = Page::open([plan.clone(), plan[..900].to_vec(), log]);
    let errors: Vec<_> = page.summary.inputs.iter().map(|chip| chip.error.as_deref().map(plain)).collect();
    assert!(errors[1].as_ref().unwrap().starts_with("This JSON is cut off: it ends at line 1, column 901"));
    assert_eq!((&errors[0], &errors[2], page.summary.finding_count), (&None, &None, 1));
}

#[test]
fn a_typed_version_outranks_the_inputs_and_a_wrong_one_is_refused() {
    let mut page = Page::open(stale_arn());
    assert!(!page.summary.findings[0].issues[0].conflict);
    page.change(|setup| setup.versions = vec![("aws".into(), "v5.99".into())]);
    assert!(page.summary.findings[0].issues[0].conflict);
    page.change(|setup| setup.versions = vec![("aws".into(), "latest".into())]);
    let field = page.summary.versions.iter().find(|field| field.component == "aws").unwrap();
    assert_eq!((field.invalid, field.version.as_deref()), (true, Some("5.45.0")));
}
