//! Runs of several units: Terragrunt logs, Atlantis comments and streams of plans.

use plandiff::protocol::{Filter, Folding, Scope, Verb};
use plandiff::{Analysis, Format, Gate};
use serde_json::{Value, json};

use crate::support::{Page, error, file, plain, plan, report, update};

const UPDATE: &str = r#"Terraform will perform the following actions:

  # demo_db.main will be updated in-place
  ~ resource "demo_db" "main" {
      ~ size = 1 -> 2
    }

Plan: 0 to add, 1 to change, 0 to destroy.
"#;

const DESTROY: &str = r#"Terraform will perform the following actions:

  # demo_db.main will be destroyed
  - resource "demo_db" "main" {
      - size = 1 -> null
    }

Plan: 0 to add, 0 to change, 1 to destroy.
"#;

/// A log in which the lines of the units take turns.
fn terragrunt(units: &[(&str, &str)]) -> Vec<u8> {
    let longest = units.iter().map(|(_, text)| text.lines().count()).max().unwrap();
    let line = |at, (unit, text): &(&str, &str)| {
        Some(format!("10:00:01.100 STDOUT [{unit}] terraform: {}\n", text.lines().nth(at)?))
    };
    (0..longest).flat_map(|at| units.iter().filter_map(move |unit| line(at, unit))).collect::<String>().into()
}

fn size_error() -> String {
    String::from_utf8(error("demo_db.main", ".size", "cty.NumberIntVal(2)", "cty.NumberIntVal(3)")).unwrap()
}

fn resizing(address: &str, size: u32) -> Vec<u8> {
    plan(&[(address, update(json!({"size": 1}), json!({"size": size})))])
}

/// The given members of each item in a list.
fn rows(list: &Value, members: &[&str]) -> Value {
    let row = |item: &Value| members.iter().map(|member| item[member].clone()).collect::<Value>();
    list.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn equal_addresses_do_not_collide_and_the_most_drastic_unit_leads() {
    let mut page = Page::open([terragrunt(&[("staging/db", UPDATE), ("prod/db", DESTROY)])]);
    let items = page.items(Filter::default());
    let listed: Vec<_> = items.iter().map(|item| (item.unit.as_deref().unwrap(), item.verb)).collect();
    assert_eq!(listed, [("prod/db", Verb::Destroy), ("staging/db", Verb::Update)]);
    assert_eq!(page.summary.sections[0].counts, [(Verb::Destroy, 1), (Verb::Update, 1)]);
    assert_eq!(page.review(Folding::default()).units[0].counts, [(Verb::Destroy, 1)]);
    assert_eq!(page.items(Filter { unit: Some("staging/db".into()), ..Filter::default() }), items[1..]);

    let mut shared = Page::open([page.share(Scope::All, false).link.into()]);
    assert_eq!(shared.items(Filter::default()), items);
}

#[test]
fn atlantis_projects_are_named_by_project_or_by_folder_and_workspace() {
    let headings = [
        "### 1. dir: `db` workspace: `default`",
        "### 2. dir: `db` workspace: `blue`",
        "### 3. project: `billing` dir: `db` workspace: `default`",
    ];
    let comment = headings.map(|heading| format!("{heading}\n```diff\n{UPDATE}```\n---\n")).concat();
    let report = report([comment.into()]);
    assert_eq!((&report["units"], &report["runner"]), (&json!(["db", "db (blue)", "billing"]), &json!("atlantis")));
    assert_eq!(report["plans"][0]["resources"].as_array().unwrap().len(), 3);
}

#[test]
fn three_hundred_units_are_all_kept() {
    let names: Vec<_> = (0..300).map(|at| format!("team{at}/db")).collect();
    let units: Vec<_> =
        names.iter().map(|it| (it.as_str(), if it == "team299/db" { DESTROY } else { UPDATE })).collect();
    let stream = (0..300).map(|at| resizing(&format!("demo_db.n{at}"), 2)).collect::<Vec<_>>().join(&b'\n');
    for input in [terragrunt(&units), stream] {
        let report = report([input]);
        assert_eq!(report["plans"][0]["resources"].as_array().unwrap().len(), 300);
        assert_eq!(report["units"].as_array().unwrap().len(), 300);
        assert_eq!((&report["comparison"], &report["notes"]), (&Value::Null, &json!([])));
    }
}

#[test]
fn plans_in_one_input_that_share_an_address_are_a_and_b() {
    let report = report([[resizing("demo_db.main", 2), resizing("demo_db.main", 3)].join(&b'\n')]);
    assert_eq!(rows(&report["comparison"]["resources"], &["address", "unit"]), json!([["demo_db.main", null]]));
}

#[test]
fn an_error_attaches_to_its_own_unit_also_where_the_log_repeats_it() {
    let failing = [UPDATE, &size_error()].concat();
    let log = [terragrunt(&[("staging", UPDATE), ("prod", &failing)]), size_error().into()].concat();
    assert_eq!(rows(&report([log.clone()])["findings"], &["unit", "basis"]), json!([["prod", "reported"]]));
    let items = Page::open([log]).items(Filter { with_finding: true, ..Filter::default() });
    assert_eq!(items.iter().map(|item| item.unit.as_deref()).collect::<Vec<_>>(), [Some("prod")]);
}

#[test]
fn an_error_without_a_unit_goes_by_its_address_and_is_not_guessed() {
    let stream = [resizing("demo_db.other", 2), resizing("demo_db.main", 2)].join(&b'\n');
    assert_eq!(report([stream, size_error().into()])["findings"][0]["unit"], "plan 2");

    let ambiguous = report([terragrunt(&[("staging", UPDATE), ("prod", UPDATE)]), size_error().into()]);
    assert_eq!(rows(&ambiguous["findings"], &["unit"]), json!([[null]]));
    assert!(ambiguous["notes"][0].as_str().unwrap().starts_with("Some errors name no unit"));
}

#[test]
fn the_stages_of_a_pipeline_are_no_units() {
    let stage =
        |name: &str, text: &str| text.lines().map(|line| ["[", name, "] ", line, "\n"].concat()).collect::<String>();
    let log = stage("plan", UPDATE) + &stage("apply", &size_error());
    assert_eq!(report([log.clone().into()])["units"], Value::Null);
    assert_eq!(Page::open([log.into()]).items(Filter::default())[0].finding, Some(0));
}

#[test]
fn the_json_of_one_unit_takes_the_place_of_its_text() {
    let log = terragrunt(&[("staging", DESTROY), ("prod", &[UPDATE, &size_error()].concat())]);
    let json = plan(&[("demo_db.main", update(json!({"size": 1, "zone": "a"}), json!({"size": 2, "zone": "a"})))]);
    for inputs in [[log.clone(), json.clone()], [json, log]] {
        let report = report(inputs);
        let prod = report["plans"][0]["resources"].as_array().unwrap().iter().find(|it| it["unit"] == "prod").unwrap();
        assert_eq!((&prod["values"]["after"]["zone"], &report["comparison"]), (&json!("a"), &Value::Null));
    }
}

#[test]
fn two_runs_are_compared_unit_by_unit() {
    let a = terragrunt(&[("dev", UPDATE), ("staging", UPDATE), ("prod", UPDATE)]);
    let b = terragrunt(&[("prod", DESTROY), ("staging", UPDATE), ("qa", UPDATE)]);
    let differences = rows(&report([a.clone(), b])["comparison"]["resources"], &["unit", "status"]);
    assert_eq!(differences, json!([["dev", "removed"], ["prod", "changed"], ["qa", "added"]]));
    assert!(!Analysis::new([a.clone(), a]).meets(Gate::Difference));
}

#[test]
fn a_real_terragrunt_run_is_summed_up() {
    let log = file("tests/fixtures/actions/terragrunt-1.0.6-run-all.color.txt");
    assert_eq!(plain(&Page::open([log.clone()]).summary.sections[0].about[0]), "Of 2 units, 2 have changes.");
    let text = Analysis::new([log]).render(&Format::Text).unwrap();
    assert!(text.contains("# [network] terraform_data.vpc: create"), "{text}");
}

#[test]
fn the_text_and_the_json_of_a_plan_in_one_log_are_one_plan() {
    let report =
        report([["plan.txt", "plan.json"].map(|name| file(&format!("tests/fixtures/actions/{name}"))).concat()]);
    assert_eq!((rows(&report["plans"], &["form"]), &report["units"]), (json!([["json"]]), &Value::Null));
}

#[test]
fn terragrunts_other_log_formats_name_their_units_too() {
    let units = [("prod", DESTROY), ("staging", UPDATE)];
    // A record ends wherever a write of the engine did.
    let record = |(unit, msg)| json!({"time": "10:00", "level": "stdout", "working-dir": unit, "msg": msg}).to_string();
    let halves = [units.map(|(unit, text)| (unit, &text[..70])), units.map(|(unit, text)| (unit, &text[70..]))];
    let as_json = halves.concat().into_iter().map(record).collect::<Vec<_>>().join("\n");
    let with_keys = |(unit, text): (&str, &str)| {
        let prefix = format!("time=2026-01-01T10:00:00Z level=stdout prefix={unit} tf-path=tofu msg=");
        text.lines().map(|line| [&prefix, line, "\n"].concat()).collect::<String>()
    };
    for log in [as_json, units.map(with_keys).concat()] {
        let resources = rows(&report([log.into()])["plans"][0]["resources"], &["unit", "actions"]);
        assert_eq!(resources, json!([["prod", ["delete"]], ["staging", ["update"]]]));
    }
}
