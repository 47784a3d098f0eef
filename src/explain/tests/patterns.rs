//! At least one failure for each pattern.

use serde_json::json;

use super::harness::{explained, gists, told};
use super::inputs::{after_apply, block, captured, change, changed, disguised, final_plan, plan};
use crate::catalogue::{self, Standing};
use crate::explain::patterns::ALL;

fn check(name: &str, pattern: &str, inputs: &[&str]) {
    let explanation = explained(inputs);
    let found: Vec<_> = explanation.findings.iter().map(|finding| finding.pattern.as_deref()).collect();
    assert_eq!(found, [Some(pattern)], "{name}");
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, told(&explanation));
    });
}

#[test]
fn each_pattern_is_in_the_catalogue_and_the_other_way_round() {
    let mut recognised = ALL.map(|pattern| pattern.id);
    let mut described: Vec<_> = catalogue::patterns().iter().map(|pattern| pattern.id).collect();
    recognised.sort_unstable();
    described.sort_unstable();
    assert_eq!(described, recognised);
}

#[test]
fn the_example_on_the_page_of_a_pattern_leads_to_that_pattern() {
    for pattern in catalogue::patterns() {
        let finding = explained(&[pattern.example]).findings.remove(0);
        let mut named = finding.pattern.iter().chain(finding.alternatives.iter().map(|other| &other.pattern));
        // One error cannot show two values that swapped.
        assert!(named.any(|id| id == pattern.id) || pattern.id == "list-reordered", "{}: {finding:?}", pattern.id);
    }
}

#[test]
fn captured_failures_are_explained_without_knowing_the_provider() {
    for (case, pattern) in [
        ("batch-job-definition-stale-arn", "upstream-value-changed"),
        ("dynamodb-stream-arn-empty", "upstream-value-changed"),
        ("whole-object-null-becomes-empty", "upstream-value-changed"),
        ("default-tags-unknown-resource-tag", "merged-tags-unknown"),
        ("dynamic-block-unknown-for-each", "unknown-dynamic-block"),
        ("fileset-changed-by-build-step", "input-changed-mid-run"),
        ("lambda-hash-of-zip-rebuilt-during-apply", "input-changed-mid-run"),
        ("security-group-rule-from-rewritten-file", "input-changed-mid-run"),
        ("settings-file-differs-at-apply", "input-changed-mid-run"),
        ("lambda-skip-destroy-null", "new-attribute-default"),
        ("replace-order-flip", "core-replace-order"),
        ("root-object-absent-after-create", "missing-after-create"),
        ("s3-lifecycle-empty-prefix", "null-vs-empty"),
        ("secret-version-unknown-forces-replacement", "unknown-forces-replace"),
    ] {
        check(case, pattern, &[&disguised(case, "plan.json"), &disguised(case, "apply.log")]);
    }
}

#[test]
fn an_error_alone_is_explained_by_its_shape() {
    let after = |problem: &str| after_apply("zed_a.x", problem);
    let swapped = after(&changed(".zones[0]", "west", "east")) + &after(&changed(".zones[1]", "east", "west"));
    let unset = "Error: Provider returned invalid result object after apply\n\nAfter the apply operation, the provider \
                 still indicated an unknown value for zed_a.x.status. All values must be known after apply.";
    let refined = "Error: Provider produced invalid plan\n\nProvider \"registry.terraform.io/example/zed\" planned an \
                   invalid value for zed_a.x.body: planned value cty.UnknownVal(cty.String) does not match config value \
                   cty.UnknownVal(cty.String).RefineNotNull().\n\nThis is a bug in the provider, which should be \
                   reported in the provider's own issue tracker.";
    for (pattern, error) in [
        ("computed-not-unknown", after(&changed(".touched", "2024-01-02T03:04:05Z", "2024-02-03T04:05:06Z"))),
        ("core-bug", refined.into()),
        ("list-reordered", swapped),
        ("not-read-back", after(".nodes: was cty.NumberIntVal(2), but now null")),
        ("server-filled-value", after(r#".tier: was null, but now cty.StringVal("basic")"#)),
        ("unknown-left-unset", unset.into()),
        ("value-normalised", after(&changed(".region", "West Europe", "westeurope"))),
    ] {
        check(pattern, pattern, &[&error]);
    }
}

#[test]
fn an_unknown_input_planned_as_empty() {
    let plan = plan(
        &[
            change("zed_image.base", "create", json!(null), json!({"id": "?"})),
            change("zed_server.web", "create", json!(null), json!({"image": ""})),
        ],
        &[block("zed_server.web", &[("image", &["zed_image.base.id", "zed_image.base"])])],
    );
    let error = final_plan("zed_server.web", &changed(".image", "", "img-1"));
    check("unknown-planned-as-empty", "unknown-planned-as-empty", &[&plan, &error]);
    assert_eq!(
        gists(&[&plan]),
        ["Predicted Possible unknown-planned-as-empty: zed_server.web <- zed_server.web.image"]
    );
}

#[test]
fn a_set_element_is_shown_beside_its_closest_partner() {
    let routes = |hop, peer| json!({"route": [{"to": "10.0.0.0/8", "hop": "other", "peer": ""}, {"to": "0.0.0.0/0", "hop": hop, "peer": peer}]});
    let plan_of = |action, after| plan(&[change("zed_table.main", action, routes("gw-1", json!("")), after)], &[]);
    let (plan, replan) = (plan_of("update", routes("?", json!(null))), plan_of("no-op", routes("gw-1", json!(""))));
    let element = r#"cty.ObjectVal(map[string]cty.Value{"hop":cty.UnknownVal(cty.String), "peer":cty.NullVal(cty.String), "to":cty.StringVal("0.0.0.0/0")})"#;
    let problem = format!(".route: planned set element {element} does not correlate with any element in actual");
    check("set-element-mismatch", "set-element-mismatch", &[&plan, &replan, &final_plan("zed_table.main", &problem)]);
}

#[test]
fn a_function_that_changed_its_mind() {
    let case = "fileset-changed-by-build-step";
    let inputs = [captured(case, "plan.json"), captured(case, "apply.terraform-1.15.5.log")];
    check("inconsistent-function", "input-changed-mid-run", &[&inputs[0], &inputs[1]]);
}

#[test]
fn no_pattern_is_forced_on_an_error_that_fits_none() {
    let error = final_plan("zed_a.x", ".policy: new element 2 has appeared");
    assert_eq!(gists(&[&error]), ["Reported Possible no pattern: zed_a.x"]);
}

#[test]
fn a_known_issue_decides_a_hidden_failure_only_on_a_release_without_the_fix() {
    let case = "ecs-container-definitions-sensitive-lookalike";
    let first = |inputs: &[&str]| explained(inputs).findings.remove(0);
    let (log, versions) = (captured(case, "apply.log"), captured(case, "versions.txt"));
    let affected = first(&[&log, &versions.replace("5.62.0", "5.59.0")]);
    assert_eq!(affected.pattern.as_deref(), Some("unknown-planned-as-empty"));
    assert_eq!(affected.known_issues[0].standing, Standing::Affected);
    assert_ne!(first(&[&log, &versions]).pattern, affected.pattern);
    let with_plan = first(&[&captured(case, "plan.json"), &log, &versions]);
    assert_eq!(with_plan.pattern.as_deref(), Some("input-changed-mid-run"));
    assert_eq!(with_plan.known_issues[0].standing, Standing::HasFix);
}

#[test]
fn a_time_of_zero_explains_all_that_is_worked_out_from_it() {
    let (zero, real) = ("0001-01-01T00:00:00Z", "2024-02-03T04:05:06Z");
    let timer = change(
        "zed_timer.t",
        "update",
        json!({"days": 1, "due": real, "year": "2024"}),
        json!({"days": "?", "due": zero, "year": "1"}),
    );
    let plan = plan(&[timer], &[block("zed_timer.t", &[("days", &["local.days"])])]);
    let log = final_plan("zed_timer.t", &changed(".due", zero, real))
        + &final_plan("zed_timer.t", &changed(".year", "1", "2024"));
    let gist = "unknown-planned-as-empty: zed_timer.t <- zed_timer.t.days";
    assert_eq!(gists(&[&plan, &log]), [format!("Reported Likely {gist}")]);
    assert_eq!(gists(&[&plan]), [format!("Predicted Likely {gist}")]);
}
