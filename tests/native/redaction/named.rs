//! What any part of an input names as a secret or an id is hidden in all its copies.

use plandiff::protocol::Scope;
use serde_json::json;

use super::{assert_hidden, created};
use crate::support::{Page, plan, update, with};

const SECRET: &str = "8f3a61xq77zk";

fn rejected(value: &str) -> String {
    format!("╷\n│ Error: creating instance: bad value {value}\n│ \n│   with demo_item.a,\n╵\n")
}

#[test]
fn a_line_that_is_not_shown_names_a_secret() {
    for line in [
        "$ terraform apply -var db_password=SECRET",
        "$ terraform apply -var='api_token=SECRET' -auto-approve",
        "2031-01-02T03:04:05Z \u{1b}[36mexport TF_VAR_db_password=SECRET\u{1b}[0m",
        "  DB_PASSWORD: SECRET",
        "+ docker login -u ci -p SECRET registry.example",
        "git clone https://ci:SECRET@example.com/repo",
        "$ tofu import 'module.db.random_password.main[0]' SECRET",
        "random_password.main: Refreshing state... [id=SECRET]",
    ] {
        let log = format!("{}\n{}", line.replace("SECRET", SECRET), rejected(SECRET));
        let mut page = Page::open([log.into()]);
        assert!(!page.exports().contains(SECRET) && page.exports().contains("bad value"), "{line}");
    }
}

#[test]
fn a_progress_line_or_a_plans_row_names_no_secret() {
    let log = "random_password.db: Creating...\n  + credentials = jsonencode(\n  + token = (known after apply)\n";
    let shown = "Creating... jsonencode( (known after apply)";
    assert!(Page::open([format!("{log}{}", rejected(shown)).into()]).exports().contains(shown));
}

#[test]
fn the_sources_name_a_secret() {
    for source in [
        r#"resource "demo_db" "b" { password = "SECRET" }"#,
        r#"locals { x = sensitive("SECRET") }"#,
        r#"provider "demo" { token = trimspace("SECRET") }"#,
        "resource \"demo_vm\" \"b\" {\n connection {\n password = \"SECRET\"\n }\n}",
        "variable \"join\" {\n default = \"SECRET\"\n sensitive = true\n}",
    ] {
        let mut page = Page::open([rejected(SECRET).into(), format!("{}\n", source.replace("SECRET", SECRET)).into()]);
        assert!(!page.exports().contains(SECRET), "{source}");
    }
}

#[test]
fn one_input_sets_a_variable_that_another_calls_sensitive() {
    let log = format!("$ terraform apply -var join={SECRET}\n{}", rejected(SECRET));
    assert!(Page::open([log.clone().into()]).exports().contains(SECRET));
    assert_hidden(&mut Page::open([log.into(), "variable \"join\" {\n sensitive = true\n}\n".into()]), &[SECRET]);
}

#[test]
fn a_commands_password_is_masked_in_a_list_and_in_its_copies() {
    let changes = [
        ("demo_task.a", created(&json!({"command": ["redis-cli", "-h", "cache", "-a", SECRET]}))),
        ("demo_task.b", created(&json!({"note": format!("uses {SECRET}"), "authorization": "AWS_IAM"}))),
    ];
    let mut page = Page::open([plan(&changes)]);
    assert_hidden(&mut page, &[SECRET]);
    assert!(page.exports().contains("AWS_IAM"));
}

#[test]
fn the_import_id_of_a_random_password_is_masked_however_plain() {
    let import = with(update(json!({}), json!({"length": 3})), &json!({"importing": {"id": "xyz"}}));
    assert_hidden(&mut Page::open([plan(&[("random_password.a", import)])]), &["xyz"]);
}

#[test]
fn an_id_in_the_sources_or_opposite_one_gets_a_stand_in() {
    let ids = ["481516234299", "714849567599", "592627345399", "shop-prod-7", "shop-test-3"];
    let names = |account: &str, project: &str| json!({"a": format!("state-{account}"), "b": format!("peer-{}", ids[1]), "c": format!("{project}-logs")});
    let changes = [("demo_bucket.a", update(names(ids[2], ids[4]), names(ids[0], ids[3])))];
    let source = format!(
        "locals {{\n accounts = {{ prod = \"{}\" }}\n project_id = \"{}\"\n}}\nvariable \"peer_account_id\" {{\n default = \"{}\"\n}}\n",
        ids[0], ids[3], ids[1]
    );
    let shared = Page::open([plan(&changes), source.into()]).share(Scope::All, true).file;
    assert!(ids.iter().all(|id| !shared.contains(id)), "{shared}");
}

#[test]
fn an_error_loses_what_its_snippet_feeds_to_a_secret_and_the_headers_that_it_prints() {
    let log = format!(
        "Error: Invalid operand\n\n  on main.tf line 3, in resource \"demo_db\" \"a\":\n   3:   password = \"${{local.x}}!\"\n    \
         ├────────────────\n    │ local.x is \"{SECRET}\"\n\nSent map[Authorization:[Bearer first] X-Api-Key:[second]].\n"
    );
    assert_hidden(&mut Page::open([log.into()]), &[SECRET, "Bearer first", "[second]"]);
}

#[test]
fn the_encoded_script_of_an_unchanged_resource_names_a_secret() {
    use base64::Engine;
    for (script, padding) in
        ["DB_PASSWORD=SECRET", "#!/bin/sh\n# größe\nexport API_TOKEN=SECRET\n"].into_iter().zip([0, 5])
    {
        let encoded = base64::engine::general_purpose::STANDARD.encode(script.replace("SECRET", SECRET));
        let idle = json!({"a": "-".repeat(padding), "start": encoded});
        let changes = [
            ("demo_vm.a", with(update(idle.clone(), idle), &json!({"actions": ["no-op"]}))),
            ("demo_item.b", created(&json!({"note": format!("use {SECRET} here")}))),
        ];
        assert_hidden(&mut Page::open([plan(&changes)]), &[SECRET]);
    }
}

#[test]
fn the_schema_in_the_catalogue_names_a_secret_that_the_engine_has_not_marked() {
    let destroyed = json!({"actions": ["delete"], "before": {"value": SECRET}, "before_sensitive": {}});
    assert_hidden(&mut Page::open([plan(&[("aws_ssm_parameter.a", destroyed)])]), &[SECRET]);
}
