//! A reproduced fault counts only where the plan meets its conditions.

use serde_json::{Value, json};

use super::harness::{explained, gists, told};
use super::inputs::{block, change, changed, final_plan, plan};

const OBJECT: &str = "aws_s3_object.page";

fn versions(release: &str) -> String {
    format!("Terraform v1.15.5\non linux_amd64\n+ provider registry.terraform.io/hashicorp/aws v{release}\n")
}

/// An update of `address` in which `input` comes from a resource that is created.
fn fed_by_new(address: &str, input: &str, before: Value, after: Value) -> String {
    let changes =
        [change("zed_source.a", "create", json!(null), json!({"id": "?"})), change(address, "update", before, after)];
    plan(&changes, &[block("zed_source.a", &[]), block(address, &[(input, &["zed_source.a.id", "zed_source.a"])])])
}

fn first_content(version_id: &str) -> String {
    let before = json!({"content": null, "version_id": "v1"});
    fed_by_new(OBJECT, "content", before, json!({"content": "?", "version_id": version_id}))
}

#[test]
fn it_is_likely_only_on_a_release_that_has_it() {
    let gist = |inputs: &[&str]| gists(inputs).join("\n");
    let (plan, fault) = (first_content("v1"), "computed-not-unknown: aws_s3_object.page <- aws_s3_object.page.content");
    assert_eq!(gist(&[&plan, &versions("6.20.0")]), format!("Predicted Likely {fault}"));
    assert_eq!(gist(&[&plan, &versions("7.0.0")]), format!("Predicted Possible {fault}"));
    assert_eq!(gist(&[&plan]), format!("Predicted Possible {fault}"));
    assert!(told(&explained(&[&plan, &versions("6.20.0")])).contains("reproduced on"));
}

#[test]
fn a_provider_that_has_seen_the_change_raises_no_warning() {
    assert_eq!(gists(&[&first_content("?"), &versions("6.46.0")]), [""; 0]);
}

#[test]
fn a_set_that_is_kept_while_its_input_is_unknown_is_explained_by_the_fault() {
    let (address, kept) = ("aws_autoscaling_group.a", json!({"vpc_zone_identifier": ["subnet-1"]}));
    let plan = fed_by_new(address, "vpc_zone_identifier", kept.clone(), kept);
    // Only the sources show that no `ignore_changes` keeps the set.
    assert!(gists(&[&plan, &versions("6.46.0")])[0].starts_with("Predicted Possible unknown-planned-as-empty"));
    let error = final_plan(address, ".vpc_zone_identifier: length changed from 1 to 2");
    let explanation = explained(&[&plan, &error, &versions("6.46.0")]);
    assert!(told(&explanation).starts_with("Reported Likely unknown-planned-as-empty"), "{}", told(&explanation));
    assert!(told(&explanation).contains("reproduced on"));
}

#[test]
fn an_error_alone_shows_that_a_read_only_attribute_is_the_providers_own() {
    let error = |address| final_plan(address, &changed(".qualified_invoke_arn", "alpha", "beta"));
    assert!(gists(&[&error("aws_lambda_function.a")])[0].contains("computed-not-unknown"));
    assert!(!gists(&[&error("zed_function.a")])[0].contains("computed-not-unknown"));
}
