//! No secret reaches the screen unasked, or an export at all.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use plandiff::protocol::{DetailQuery, Scope, Secrecy};
use serde_json::{Value, json};

use crate::support::{Page, error, file, plan, update, with};

const SECRET: &str = "Zq9-correct-horse";

fn assert_hidden(page: &mut Page, needles: &[&str]) {
    let everything = page.exports() + &page.screen();
    for needle in needles {
        assert!(!everything.contains(needle), "{needle} in {everything}");
    }
}

/// A plan in which one resource marks the secret, and another has this unmarked `after`.
fn beside_marked(address: &str, after: Value) -> Vec<u8> {
    let marked = json!({"actions": ["no-op"], "before": {"v": SECRET}, "after": {"v": SECRET},
        "before_sensitive": {"v": true}, "after_sensitive": {"v": true}});
    plan(&[("demo_vault.a", marked), (address, update(json!({}), after))])
}

fn reveal_all(page: &mut Page, address: &str) -> Vec<String> {
    let query = page.query(address);
    let rows = page.detail(&query).rows.into_iter().filter(|row| row.secrecy == Secrecy::Revealable);
    page.detail(&DetailQuery { reveal: rows.map(|row| row.id).collect(), ..query }).to_lines().split_off(1)
}

#[test]
fn no_planted_secret_of_a_real_plan_shows() {
    let mut page = Page::open([file("tests/fixtures/secrets/plan.json"), file("tests/fixtures/secrets/plan.txt")]);
    assert_hidden(&mut page, &["CANARY", "Q0FOQVJZ", "NBTkFSW", "DQU5BUl"]);
    assert_hidden(&mut Page::open([file("tests/fixtures/secrets/plan.json")]), &["CANARY", "Q0FOQVJZ"]);
}

#[test]
fn a_secret_is_followed_into_every_copy() {
    let encoded = ["", "x", "xy"].map(|lead| STANDARD.encode(format!("{lead}\u{1}{SECRET}")));
    let after = json!({
        "copy": SECRET, "inside": format!("run --as {SECRET} now"), "map": {SECRET: 1},
        "json": json!({"a": [SECRET]}).to_string(), "script": STANDARD.encode(format!("echo\n{SECRET}\n")),
        "binary": encoded,
    });
    let log = error("demo_item.b", ".inside", &format!("cty.StringVal(\"{SECRET}\")"), "cty.StringVal(\"other\")");
    let mut page = Page::open([log, beside_marked(&format!("demo_item.b[\"{SECRET}\"]"), after)]);
    assert_hidden(&mut page, &[SECRET, &encoded[0][4..16], &encoded[1][4..16], &encoded[2][4..16]]);
    assert!(page.exports().contains("run --as (sensitive) now"));
}

#[test]
fn the_keys_of_a_sensitive_map_are_in_no_path() {
    let change = json!({
        "actions": ["delete", "create"], "replace_paths": [["keys", "big_customer"]],
        "before": {"keys": {"big_customer": 1}}, "after": {"keys": {"big_customer": 2}},
        "before_sensitive": {"keys": true}, "after_sensitive": {"keys": true},
    });
    let other = with(change.clone(), &json!({"after": {"keys": {"big_customer": 3, "new_customer": 1}}}));
    let plans = [change, other].map(|change| plan(&[("demo_item.a", change)]));
    assert_hidden(&mut Page::open(plans), &["big_customer", "new_customer"]);
}

#[test]
fn a_later_input_masks_an_earlier_one() {
    let mut page =
        Page::open([error("demo_item.b", ".v", &format!("cty.StringVal(\"{SECRET}\")"), "cty.StringVal(\"x\")")]);
    assert!(page.screen().contains(SECRET));
    page.add(beside_marked("demo_item.b", json!({})));
    assert_hidden(&mut page, &[SECRET]);
}

#[test]
fn a_short_secret_does_not_blank_the_report() {
    let change = update(json!({"count": 0, "on": false, "pin": "0"}), json!({"count": 1, "on": true, "pin": "1"}));
    let mut page = Page::open([plan(&[("demo_item.a1", with(change, &json!({"after_sensitive": {"pin": true}})))])]);
    let expected =
        ["- count = 0", "+ count = 1", "- on = false", "+ on = true", "- pin = (sensitive)", "+ pin = (sensitive)"];
    assert_eq!(page.lines("demo_item.a1"), expected);
}

#[test]
fn a_port_in_a_parameter_store_is_masked_there_only_but_a_pin_everywhere() {
    let stored =
        |name: &str, text| json!({"actions": ["create"], "after": {name: text}, "after_sensitive": {name: true}});
    let copies =
        json!({"actions": ["create"], "after": {"port": 8080, "code": "4821", "encoded": STANDARD.encode("4821")}});
    let changes =
        [("demo_store.a", stored("value", "8080")), ("demo_lock.a", stored("pin", "4821")), ("demo_item.a", copies)];
    let mut page = Page::open([plan(&changes)]);
    assert_eq!(page.lines("demo_store.a"), ["+ value = (sensitive)"]);
    assert_eq!(page.lines("demo_item.a"), ["+ code = (sensitive)", "+ encoded = (sensitive)", "+ port = 8080"]);
}

#[test]
fn unmarked_secrets_are_caught_by_name_and_shape() {
    let after = json!({
        "db_password": "tr0ub4dor", "url": "postgres://app:s3cr3t-pw@db/app", "note": "key AKIAIOSFODNN7EXAMPLE",
        "env": [{"name": "API_TOKEN", "value": "abcdef123456"}],
        "pem": "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADAN\n-----END PRIVATE KEY-----",
    });
    let mut page = Page::open([plan(&[("demo_item.a", json!({"actions": ["create"], "after": after}))])]);
    assert_hidden(&mut page, &["tr0ub4dor", "s3cr3t-pw", "AKIAIOSFODNN7EXAMPLE", "abcdef123456", "MIIEvQIBADAN"]);
}

#[test]
fn a_providers_hash_of_a_secret_is_masked_too() {
    let after = json!({"content": SECRET, "content_sha1": "5baa61e4c9b9", "id": "5baa61e4c9b9", "mode": "0600"});
    let change = json!({"actions": ["create"], "after": after, "after_sensitive": {"content": true}});
    let mut page = Page::open([plan(&[("demo_file.a", change)])]);
    assert_hidden(&mut page, &["5baa61e4c9b9"]);
    assert!(page.exports().contains("0600"));
}

#[test]
fn a_changed_secret_shows_as_changed_and_an_unchanged_one_does_not() {
    let masks = json!({"before_sensitive": {"a": true, "b": true}, "after_sensitive": {"a": true, "b": true}});
    let change =
        with(update(json!({"a": "first-secret", "b": SECRET}), json!({"a": "second-secret", "b": SECRET})), &masks);
    let mut page = Page::open([plan(&[("demo_item.a", change)])]);
    let expected = ["- a = (sensitive)", "+ a = (sensitive)", "  … 1 unchanged"];
    assert_eq!(page.lines("demo_item.a"), expected);
    assert_eq!(Page::open([page.share(Scope::All, false).link.into()]).lines("demo_item.a"), expected);
}

#[test]
fn a_reveal_is_diffed_to_the_leaf_and_stays_local() {
    let document = |image: &str| json!({"spec": json!({"image": image, "cpu": 1}).to_string()});
    let masks = json!({"before_sensitive": {"spec": true}, "after_sensitive": {"spec": true}});
    let mut page = Page::open([plan(&[("demo_item.a", with(update(document("app:v1"), document("app:v2")), &masks))])]);
    let expected = ["  spec: JSON", "    cpu = 1", "-   image = \"app:v1\"", "+   image = \"app:v2\""];
    assert_eq!(reveal_all(&mut page, "demo_item.a"), expected);
    assert_hidden(&mut page, &["app:v"]);

    let mut shared = Page::open([page.share(Scope::All, false).link.into()]);
    assert_eq!(reveal_all(&mut shared, "demo_item.a"), ["- spec = (sensitive)", "+ spec = (sensitive)"]);
}

#[test]
fn a_secret_inside_embedded_json_is_revealed_alone() {
    let document = |password: &str| json!({"spec": json!({"password": password, "token": "stays-hidden"}).to_string()});
    let mut page = Page::open([plan(&[("demo_item.a", update(document("old-secret"), document("new-secret")))])]);
    assert_eq!(
        reveal_all(&mut page, "demo_item.a"),
        ["  spec: JSON", "-   password = \"old-secret\"", "+   password = \"new-secret\"", "    … 1 unchanged"]
    );
}

#[test]
fn stand_ins_are_consistent_across_the_report() {
    let arn = |account: &str| json!({"role": format!("arn:aws:iam::{account}:role/a"), "ip": "10.1.2.3"});
    let mut page =
        Page::open([plan(&[("demo_item.a[\"10.1.2.3\"]", update(arn("111122223333"), arn("444455556666")))])]);
    let share = page.share(Scope::All, true);
    let everything = share.file.clone() + &share.markdown;
    assert!(["111122223333", "444455556666", "10.1.2.3"].iter().all(|real| !everything.contains(real)));
    assert_eq!(share.file.matches("198.18.0.1").count(), 3);
    assert!(share.markdown.contains("::000000000002:") && share.markdown.contains("::000000000003:"));
}
