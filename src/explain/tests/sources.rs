//! What the sources of a configuration prove and refute.

use std::rc::Rc;

use serde_json::{Value, json};

use super::harness::{explained_within, gist, read};
use super::inputs::{change, changed, final_plan, plan, unchanged};
use crate::explain::clues::apply::Budget;
use crate::sources::Sources;

/// The gists for a plan of these changes with `main` as its source, and other inputs.
fn gists(main: &str, changes: &[Value], others: &[&str]) -> Vec<String> {
    let mut evidence = vec![read(&plan(changes, &[]))];
    let sources = Rc::new(Sources::new([(Some("main.tf".into()), main.into())]));
    evidence[0].plans[0] = sources.attach(&evidence[0].plans[0], &[], None).0;
    evidence.extend(others.iter().map(|text| read(text)));
    explained_within(&Budget::default(), &evidence).findings.iter().map(gist).collect()
}

/// The first gist for a new resource whose `attribute` is `expression`, and changes during apply.
fn blamed(attribute: &str, expression: &str, planned: &str, actual: &str) -> String {
    let main = format!("locals {{ it = {expression} }}\nresource \"zed_a\" \"x\" {{ {attribute} = local.it }}");
    let error = final_plan("zed_a.x", &changed(&format!(".{attribute}"), planned, actual));
    gists(&main, &[change("zed_a.x", "create", json!(null), json!({attribute: planned}))], &[&error]).remove(0)
}

#[test]
fn a_file_is_blamed_only_if_one_is_read() {
    assert!(blamed("content", r#"file("a")"#, "a", "b").starts_with("Reported Likely input-changed-mid-run"));
    assert!(!blamed("content", r#"lower("A")"#, "a", "b").contains("input-changed-mid-run"));
}

#[test]
fn a_directory_is_blamed_only_if_it_is_part_of_the_value() {
    let first = |expression| blamed("source", expression, "/one/a", "/two/a");
    for expression in [r#"abspath("a")"#, r#""${path.cwd}/a""#] {
        assert!(first(expression).starts_with("Reported Likely environment-differs"));
    }
    assert!(first(r#"file(abspath("a"))"#).starts_with("Reported Likely input-changed-mid-run"));
}

#[test]
fn a_version_floats_only_if_the_configuration_cannot_have_changed_it() {
    let first = |expression| blamed("version", expression, "1.2.0", "1.3.0");
    assert!(first("try({}.version, null)").starts_with("Reported Likely floating-version"));
    assert!(first(r#"file("VERSION")"#).starts_with("Reported Likely input-changed-mid-run"));
}

#[test]
fn default_tags_are_unknown_or_read_from_a_file_or_neither() {
    let found = |tag: &str, others: &[&str]| {
        let main = format!(
            "provider \"zed\" {{\n default_tags {{ tags = local.tags }}\n}}\nlocals {{ tags = {{ At = {tag} }} }}\nresource \"zed_a\" \"x\" {{}}"
        );
        gists(&main, &[change("zed_a.x", "create", json!(null), json!({"tags": null, "tags_all": {}}))], others)
    };
    let error = final_plan("zed_a.x", &changed(r#".tags_all["At"]"#, "1", "2"));
    assert!(found("timestamp()", &[])[0].starts_with("Predicted Likely merged-tags-unknown"));
    assert_eq!(found("plantimestamp()", &[]), [""; 0]);
    assert!(found(r#"file("a")"#, &[&error])[0].starts_with("Reported Likely input-changed-mid-run"));
    assert!(found("1", &[&error])[0].starts_with("Reported Likely environment-differs"));
}

#[test]
fn a_stale_value_is_likely_through_a_local_unless_it_is_ignored_or_only_tested() {
    let foreseen = |expression: &str, ignored: &str| {
        let main = format!(
            "resource \"aws_iam_user\" \"u\" {{ name = \"new\" }}\nlocals {{ it = {expression} }}\n\
             resource \"zed_a\" \"x\" {{\n who = local.it\n lifecycle {{ ignore_changes = [{ignored}] }}\n}}"
        );
        let user = |name| json!({"name": name, "arn": "arn:user/old"});
        gists(
            &main,
            &[
                change("aws_iam_user.u", "update", user("old"), user("new")),
                unchanged("zed_a.x", json!({"who": "arn:user/old"})),
            ],
            &[],
        )
    };
    let gist = |confidence| [format!("Predicted {confidence} upstream-value-changed: zed_a.x <- aws_iam_user.u.arn")];
    assert_eq!(foreseen("aws_iam_user.u.arn", ""), gist("Likely"));
    assert_eq!(foreseen(r#"aws_iam_user.u.arn == "" ? "a" : "arn:user/old""#, ""), gist("Possible"));
    assert_eq!(foreseen("aws_iam_user.u.arn", "who"), [""; 0]);
}

#[test]
fn an_unknown_input_surely_differs_only_if_no_function_can_lose_the_difference() {
    let foreseen = |expression: &str| {
        let main = format!("resource \"zed_t\" \"t\" {{}}\nresource \"zed_a\" \"x\" {{ script = {expression} }}");
        let server = |script| json!({"script": script, "script_replace_on_change": true});
        let changes = [
            change("zed_t.t", "create", json!(null), json!({"id": "?"})),
            change("zed_a.x", "update", server("a"), server("?")),
        ];
        gists(&main, &changes, &[]).remove(0)
    };
    assert!(foreseen("base64encode(zed_t.t.id)").starts_with("Predicted Likely"));
    assert!(foreseen("substr(zed_t.t.id, 0, 1)").starts_with("Predicted Possible"));
}

#[test]
fn an_argument_that_comes_out_as_null_is_no_unknown_input() {
    let foreseen = |value: &str| {
        let main = format!("locals {{ none = null }}\nresource \"zed_a\" \"x\" {{ value = {value} }}");
        let values = |value| json!({"value": value, "revision": 1});
        gists(&main, &[change("zed_a.x", "update", values("a"), values("?"))], &[]).len()
    };
    assert_eq!([foreseen("local.none"), foreseen("uuid()")], [0, 1]);
}

#[test]
fn a_set_that_keeps_its_old_elements_while_it_is_unknown_will_fail() {
    let foreseen = |planned: Value| {
        let main = "resource \"zed_t\" \"t\" {}\nresource \"zed_a\" \"x\" { members = zed_t.t.ids }";
        let members = change("zed_a.x", "update", json!({"members": ["a"]}), json!({"members": planned}));
        gists(main, &[change("zed_t.t", "create", json!(null), json!({"ids": "?"})), members], &[])
    };
    assert_eq!(foreseen(json!(["a"])), ["Predicted Likely unknown-planned-as-empty: zed_a.x <- zed_a.x.members"]);
    assert_eq!(foreseen(json!("?")), [""; 0]);
}

#[test]
fn an_id_that_is_only_the_old_name_is_sure_to_change() {
    let main = "resource \"zed_a\" \"x\" { path = \"new\" }\nresource \"zed_b\" \"y\" { on = zed_a.x.id }";
    let first = |name: &str| {
        let item = |path: &str| json!({"id": "first", "path": path, "name": name});
        let user = change("zed_b.y", "create", json!(null), json!({"on": "first"}));
        gists(main, &[change("zed_a.x", "update", item("first"), item("new")), user], &[]).remove(0)
    };
    assert!(first("other").starts_with("Predicted Likely upstream-value-changed"));
    assert!(first("first").starts_with("Predicted Possible"));
}

#[test]
fn a_value_that_is_planned_as_empty_is_sure_to_fail_only_if_it_cannot_end_so() {
    let first = |expression: &str, planned: Value| {
        let main = format!("resource \"zed_a\" \"x\" {{}}\nresource \"zed_b\" \"y\" {{ on = {expression} }}");
        let source = change("zed_a.x", "create", json!(null), json!({"id": "?", "note": "?"}));
        gists(&main, &[source, change("zed_b.y", "create", json!(null), json!({"on": planned}))], &[]).remove(0)
    };
    for (expression, planned) in
        [("zed_a.x.id", json!("")), ("[zed_a.x.note]", json!([])), ("\"a${zed_a.x.note}\"", json!(""))]
    {
        assert!(first(expression, planned).starts_with("Predicted Likely unknown-planned-as-empty"), "{expression}");
    }
    assert!(first("zed_a.x.note", json!("")).starts_with("Predicted Possible"));
}

#[test]
fn a_set_that_is_kept_is_suspect_only_if_its_lookup_waits_for_something_new() {
    let main = "resource \"zed_a\" \"x\" {}\ndata \"zed_all\" \"x\" { depends_on = [zed_a.x] }\n\
                resource \"zed_b\" \"y\" { ids = data.zed_all.x.ids }";
    let found = |action: &str, before: Value| {
        let read = change("data.zed_all.x", "read", json!(null), json!({"ids": "?"}));
        let user = change("zed_b.y", "update", json!({"ids": ["a"], "size": 1}), json!({"ids": ["a"], "size": 2}));
        gists(main, &[change("zed_a.x", action, before, json!({"size": 2})), read, user], &[])
    };
    assert_eq!(found("create", json!(null)), ["Predicted Possible unknown-planned-as-empty: zed_b.y <- zed_b.y.ids"]);
    assert_eq!(found("update", json!({"size": 1})), [""; 0]);
}
