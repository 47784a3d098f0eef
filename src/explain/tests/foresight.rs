//! What one plan foretells, and what it does not.

use serde_json::{Value, json};

use super::harness::{explained, gists, told};
use super::inputs::{block, captured, change, disguised, final_plan, plan, unchanged};

#[test]
fn captured_failures_are_foreseen_without_knowing_the_provider() {
    let cases = [
        "batch-job-definition-stale-arn",
        "default-tags-unknown-resource-tag",
        "dynamic-block-unknown-for-each",
        "dynamodb-stream-arn-empty",
        "lambda-hash-of-zip-rebuilt-during-apply",
        "lambda-skip-destroy-null",
        "replace-order-flip",
        "whole-object-null-becomes-empty",
    ];
    insta::assert_snapshot!(cases.map(|case| told(&explained(&[&disguised(case, "plan.json")]))).join("\n"));
}

#[test]
fn a_provider_fact_is_likely_only_on_a_release_known_to_have_it() {
    let case = "batch-job-definition-stale-arn";
    let (plan, versions) = (captured(case, "plan.json"), captured(case, "versions.txt"));
    assert!(gists(&[&plan, &versions])[0].starts_with("Predicted Likely upstream-value-changed"));
    assert!(gists(&[&plan])[0].starts_with("Predicted Possible upstream-value-changed"));
}

/// A job that is updated to `after`, and an unchanged resource that uses its id.
fn job_and_user(after: Value) -> String {
    let before = json!({"id": "zed:job:1", "image": "a", "tags": {}});
    plan(
        &[change("zed_job.j", "update", before, after), unchanged("zed_user.u", json!({"job": "zed:job:1"}))],
        &[
            block("zed_job.j", &[("image", &["var.image"])]),
            block("zed_user.u", &[("job", &["zed_job.j.id", "zed_job.j"])]),
        ],
    )
}

#[test]
fn a_stale_value_that_raises_no_error_is_foreseen_and_then_confirmed_by_the_log() {
    let plan = job_and_user(json!({"id": "zed:job:1", "image": "b", "tags": {}}));
    let log = "zed_job.j: Modifying... [id=zed:job:1]\nzed_job.j: Modifications complete after 1s [id=zed:job:2]\n\n\
               Apply complete! Resources: 0 added, 1 changed, 0 destroyed.";
    insta::assert_snapshot!(told(&explained(&[&plan])) + &told(&explained(&[&plan, log])));
}

#[test]
fn a_change_of_tags_or_a_version_planned_as_unknown_is_no_sign() {
    for after in
        [json!({"id": "zed:job:1", "image": "a", "tags": {"a": "b"}}), json!({"id": "?", "image": "b", "tags": {}})]
    {
        assert_eq!(gists(&[&job_and_user(after)]), [""; 0]);
    }
}

#[test]
fn an_apply_that_succeeded_takes_back_the_warning() {
    let plan = disguised("default-tags-unknown-resource-tag", "plan.json");
    assert_eq!(gists(&[&plan]).len(), 1);
    assert_eq!(gists(&[&plan, "Apply complete! Resources: 1 added, 0 changed, 0 destroyed."]), [""; 0]);
}

#[test]
fn an_unknown_input_is_a_sign_only_if_it_is_known_to_force_a_replacement() {
    let foreseen = |is_on: bool| {
        let server = |script| json!({"script": script, "script_replace_on_change": is_on});
        let changes = [
            change("zed_file.f", "delete,create", json!({"text": "a"}), json!({"text": "?"})),
            change("zed_server.s", "update", server("a"), server("?")),
        ];
        gists(&[&plan(&changes, &[block("zed_server.s", &[("script", &["zed_file.f.text", "zed_file.f"])])])])
    };
    assert_eq!(foreseen(true), ["Predicted Likely unknown-forces-replace: zed_server.s <- zed_server.s.script"]);
    assert_eq!(foreseen(false), [""; 0]);
}

#[test]
fn a_current_engine_plans_a_stand_in_block_only_for_an_attribute_written_as_blocks() {
    let foreseen = |rule: Value| {
        gists(&[&plan(&[change("zed_a.x", "create", json!(null), json!({"rule": [rule]}))], &[block("zed_a.x", &[])])])
    };
    let stand_in = json!({"from": "?", "to": "?", "protocol": "?", "ranges": "?", "note": ""});
    assert_eq!(foreseen(stand_in), ["Predicted Possible unknown-dynamic-block: zed_a.x <- zed_a.x.rule"]);
    assert_eq!(foreseen(json!({"subnets": "?", "groups": "?"})), [""; 0]);
}

#[test]
fn a_set_element_is_a_sign_only_if_its_empty_fields_are_respelt() {
    let foreseen = |size: Value| {
        let index = |name, size| json!({"index": [{"name": name, "size": size}]});
        let changes = [
            change("data.zed_name.n", "read", json!(null), json!({"text": "?"})),
            change("zed_table.t", "update", index("a", json!(0)), index("?", size)),
        ];
        let uses = json!({"index": [{"name": {"references": ["data.zed_name.n.text", "data.zed_name.n"]}}]});
        gists(&[&plan(&changes, &[json!({"address": "zed_table.t", "expressions": uses})])])
    };
    assert_eq!(foreseen(json!(null)), ["Predicted Possible set-element-mismatch: zed_table.t <- zed_table.t.index"]);
    assert_eq!(foreseen(json!(0)), [""; 0]);
}

/// What is foreseen for an update from `before` to `after` whose `attribute` stays, and feeds another resource.
fn foreseen_use(attribute: &str, before: Value, after: Value) -> Vec<String> {
    let (user, reference) =
        (unchanged("zed_user.u", json!({"input": before[attribute]})), format!("zed_a.x.{attribute}"));
    let blocks =
        [block("zed_a.x", &[("key_id", &["local.key"])]), block("zed_user.u", &[("input", &[&reference, "zed_a.x"])])];
    gists(&[&plan(&[change("zed_a.x", "update", before, after), user], &blocks)])
}

#[test]
fn another_form_of_a_reference_that_changes_is_a_sign() {
    let alias = |key: &str, zone: &str| json!({"key_id": key, "key_url": "zed/keys/first-key", "zone_id": zone});
    let foreseen = |after| foreseen_use("key_url", alias("k-000001", "a"), after);
    for key in ["k-000002", "?"] {
        assert_eq!(
            foreseen(alias(key, "a")),
            ["Predicted Possible upstream-value-changed: zed_user.u <- zed_a.x.key_url"]
        );
    }
    assert_eq!(foreseen(alias("k-000001", "b")), [""; 0]);
}

#[test]
fn a_count_is_a_sign_only_if_its_collection_changes_in_size() {
    let pool = |nodes: &[&str]| json!({"nodes": nodes, "node_count": 1});
    let foreseen = |nodes| foreseen_use("node_count", pool(&["a"]), pool(nodes));
    assert_eq!(foreseen(&["a", "b"]), ["Predicted Possible upstream-value-changed: zed_user.u <- zed_a.x.node_count"]);
    assert_eq!(foreseen(&["b"]), [""; 0]);
}

#[test]
fn a_fact_can_depend_on_the_value_that_an_unknown_one_replaces() {
    let foreseen = |tier: &str| {
        let update = change("aws_ssm_parameter.p", "update", json!({"tier": tier}), json!({"tier": "?"}));
        gists(&[&plan(&[update], &[block("aws_ssm_parameter.p", &[("tier", &["local.tier"])])])])
    };
    let replaced = "Predicted Possible unknown-forces-replace: aws_ssm_parameter.p <- aws_ssm_parameter.p.tier";
    assert_eq!(foreseen("Advanced"), [replaced]);
    assert_eq!(foreseen("Standard"), [""; 0]);
}

#[test]
fn a_set_that_the_provider_works_out_from_an_unknown_input_is_foreseen_and_explained() {
    let address = "aws_acm_certificate.c";
    let planned = |names: Value| {
        let options = json!([{"domain_name": "example.com", "resource_record_name": "?", "resource_record_type": "?"}]);
        let after = json!({"subject_alternative_names": names, "domain_validation_options": options});
        let blocks = [block(address, &[("subject_alternative_names", &["local.names"])])];
        plan(&[change(address, "create", json!(null), after)], &blocks)
    };
    let error = final_plan(address, ".domain_validation_options: length changed from 1 to 2");
    let gist = format!("computed-not-unknown: {address} <- {address}.subject_alternative_names");
    assert_eq!(gists(&[&planned(json!("?"))]), [format!("Predicted Possible {gist}")]);
    assert_eq!(gists(&[&planned(json!("?")), &error]), [format!("Reported Likely {gist}")]);
    assert_eq!(gists(&[&planned(json!([]))]), [""; 0]);
}

#[test]
fn a_result_that_the_engine_will_reject_is_foreseen_on_the_releases_that_have_the_bug() {
    let release = |version: &str| json!({"version": version, "metadata": {"revision": 1}});
    let plan = plan(&[change("helm_release.r", "update", release("1.0.0"), release("1.1.0"))], &[]);
    let on = |version| {
        gists(&[&plan, &format!("Terraform v1.9.2\n+ provider registry.terraform.io/hashicorp/helm v{version}")])
    };
    assert_eq!(on("3.0.2"), ["Predicted Likely computed-not-unknown: helm_release.r <- helm_release.r.metadata"]);
    assert_eq!(on("3.1.1"), [""; 0]);
}

#[test]
fn a_null_address_is_a_sign_if_its_feature_is_switched_on() {
    let bucket = |site: Value, size: u8| json!({"site": site, "site_endpoint": null, "size": size});
    let foreseen = |after| foreseen_use("site_endpoint", bucket(json!([]), 1), after);
    let stale = "Predicted Possible upstream-value-changed: zed_user.u <- zed_a.x.site_endpoint";
    assert_eq!(foreseen(bucket(json!([{"index": "a"}]), 1)), [stale]);
    assert_eq!(foreseen(bucket(json!([]), 2)), [""; 0]);
}
