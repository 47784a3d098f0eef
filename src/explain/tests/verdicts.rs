//! A verdict has to survive the evidence against it.

use serde_json::{Value, json};

use super::harness::{explained, gists, told};
use super::inputs::{block, change, changed, final_plan, plan, unchanged};
use crate::model::Address;

fn created(after: Value, arguments: &[(&str, &[&str])]) -> String {
    plan(&[change("zed_a.x", "create", json!(null), after)], &[block("zed_a.x", arguments)])
}

fn error(path: &str, planned: &str, actual: &str) -> String {
    final_plan("zed_a.x", &changed(path, planned, actual))
}

#[test]
fn a_tag_that_nothing_sets_comes_from_the_environment_and_was_not_unknown() {
    let plan = created(json!({"tags": {"a": "b"}, "tags_all": {"a": "b", "Job": "41"}}), &[("tags", &["var.tags"])]);
    let error = error(r#".tags_all["Job"]"#, "41", "42");
    assert!(gists(&[&plan, &error])[0].starts_with("Reported Likely environment-differs: zed_a.x <- provider["));
    assert!(!told(&explained(&[&plan, &error])).contains("merged-tags-unknown"));
    assert!(gists(&[&error])[0].starts_with("Reported Possible"));
}

#[test]
fn a_region_is_the_providers_only_if_the_resource_does_not_set_it() {
    let first = |arguments| {
        gists(&[&created(json!({"region": "west"}), arguments), &error(".region", "west", "east")]).remove(0)
    };
    assert!(first(&[]).starts_with("Reported Likely environment-differs"));
    assert!(!first(&[("region", &["local.region"])]).contains("environment-differs"));
}

#[test]
fn the_same_file_in_another_directory_is_neither_a_revision_nor_a_changed_file() {
    let moved = error(".source", "/builds/job-1/site/a.js", "/builds/job-2/site/a.js");
    assert_eq!(gists(&[&moved]), ["Reported Likely environment-differs: zed_a.x <- zed_a.x.source"]);
    let plan = created(json!({"source": "/builds/job-1/site/a.js"}), &[("source", &["path.module"])]);
    assert_eq!(gists(&[&plan, &moved]), gists(&[&moved]));
    assert!(gists(&[&error(".source", "/builds/a.js", "/builds/b.js")])[0].starts_with("Reported Possible"));
}

#[test]
fn a_release_floats_only_upwards_and_is_likely_only_if_it_is_seen_to_be_unpinned() {
    let (newer, after) = (error(".version", "1.2.0", "1.10.0"), json!({"version": "1.2.0"}));
    assert_eq!(gists(&[&newer]), ["Reported Possible floating-version: zed_a.x <- zed_a.x.version"]);
    assert_eq!(
        gists(&[&created(after.clone(), &[]), &newer]),
        ["Reported Likely floating-version: zed_a.x <- zed_a.x.version"]
    );
    assert!(!gists(&[&created(after, &[]), &error(".version", "1.2.0", "1.1.0")])[0].contains("floating"));
}

#[test]
fn having_no_other_explanation_does_not_make_a_file_likely() {
    let plan = created(json!({"size": "a"}), &[("size", &["local.size"])]);
    assert!(gists(&[&plan, &error(".size", "a", "b")])[0].starts_with("Reported Possible"));
}

#[test]
fn an_input_that_was_given_is_not_asked_for() {
    let (plan, error) = (created(json!({"link": "a"}), &[("link", &["local.link"])]), error(".link", "a", "b"));
    let asks = |inputs: &[&str]| {
        let finding = explained(inputs).findings.remove(0);
        let mut phrases = finding.evidence.iter().chain(finding.alternatives.iter().map(|other| &other.decided_by));
        phrases.any(|phrase| phrase.words.contains("The plan as JSON"))
    };
    assert!(asks(&[&error]) && !asks(&[&plan, &error]));
}

/// Two templates with the same link, and a group that has it through a local.
fn look_alikes() -> String {
    let template = |address| {
        let values = |note| json!({"note": note, "link": "store/items/first"});
        change(address, "update", values("a"), values("b"))
    };
    let group = change("zed_a.x", "create", json!(null), json!({"from": "store/items/first"}));
    let note: &[(&str, &[&str])] = &[("note", &["var.note"])];
    let blocks = [block("zed_a.x", &[("from", &["local.link"])]), block("zed_t.a", note), block("zed_t.b", note)];
    plan(&[template("zed_t.a"), template("zed_t.b"), group], &blocks)
}

#[test]
fn of_two_that_fit_alike_neither_is_likely_unless_the_other_never_ran() {
    let error = error(".from", "store/items/first", "store/items/second");
    assert_eq!(gists(&[&look_alikes(), &error]), ["Reported Possible upstream-value-changed: zed_a.x <- zed_t.a.link"]);
    let log = "zed_t.b: Modifying... [id=b]\nzed_t.b: Modifications complete after 1s [id=b]\n\n".to_owned() + &error;
    assert_eq!(gists(&[&look_alikes(), &log]), ["Reported Likely upstream-value-changed: zed_a.x <- zed_t.b.link"]);
}

/// A template whose link feeds `zed_a.x`, which is created, and two resources that have no change.
fn shared_link() -> String {
    let (link, uses): (_, &[&str]) = ("store/items/first", &["zed_t.a.link", "zed_t.a"]);
    let changes = [
        change("zed_t.a", "update", json!({"note": "a", "link": link}), json!({"note": "b", "link": link})),
        change("zed_a.x", "create", json!(null), json!({"from": link})),
        unchanged("local_file.f", json!({"content": link, "id": "1"})),
        unchanged("terraform_data.d", json!({"triggers_replace": "1"})),
        change("zed_other.o", "create", json!(null), json!({})),
    ];
    let blocks = [
        block("zed_t.a", &[("note", &["var.note"])]),
        block("zed_a.x", &[("from", uses)]),
        block("local_file.f", &[("content", uses)]),
        block("terraform_data.d", &[("triggers_replace", &["local_file.f.id", "local_file.f"])]),
    ];
    plan(&changes, &blocks)
}

fn names<'a>(addresses: impl IntoIterator<Item = &'a Address>) -> Vec<&'a str> {
    addresses.into_iter().map(Address::as_str).collect()
}

#[test]
fn every_stale_user_is_named_and_all_that_the_next_apply_replaces() {
    let explanation = explained(&[&shared_link(), &error(".from", "store/items/first", "store/items/second")]);
    assert_eq!(
        names(explanation.findings[0].symptoms.iter().map(|symptom| &symptom.address)),
        ["zed_a.x", "local_file.f"]
    );
    assert_eq!(names(&explanation.aftermath.unwrap().next_destroys), ["local_file.f", "terraform_data.d"]);
}

#[test]
fn a_log_that_lacks_what_must_have_run_calls_nothing_unstarted() {
    let log = "zed_other.o: Creating...\n\n".to_owned() + &error(".from", "store/items/first", "store/items/second");
    let explanation = explained(&[&shared_link(), &log]);
    assert_eq!(explanation.findings[0].cause.as_ref().unwrap().address.as_str(), "zed_t.a");
    assert_eq!(explanation.aftermath.unwrap().not_started, []);
}

#[test]
fn an_error_on_a_resource_that_the_plan_lacks_is_explained_on_its_own() {
    let error = final_plan("zed_b.y", ".flag: was cty.False, but now null");
    let explanation = explained(&[&shared_link(), &error]);
    assert_eq!(gists(&[&shared_link(), &error]), gists(&[&error]));
    assert!(told(&explanation).contains("this error is from another run") && explanation.aftermath.is_none());
}
