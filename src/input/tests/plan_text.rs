//! Plan text, into the model that plan JSON fills.

use insta::assert_snapshot;

use super::{assert_rows, evidence, outcome, outline};
use crate::model::{Action, Change, Plan, Value};

const JSON: &str = include_str!("../../../tests/fixtures/actions/plan.json");
const TEXT: &str = include_str!("../../../tests/fixtures/actions/plan.txt");

fn plan(text: &str) -> Plan {
    let mut plans = evidence(text).plans;
    assert_eq!(plans.len(), 1);
    plans.remove(0)
}

fn update(body: &str) -> Change {
    let text = format!("  # demo_item.a will be updated in-place\n  ~ resource \"demo_item\" \"a\" {{{body}\n    }}\n");
    plan(&text).changes[0].clone()
}

/// The two sides of an update with this body.
fn sides(body: &str) -> String {
    let change = update(body);
    format!("{}\n{}", outline::value(change.before()), outline::value(change.after()))
}

fn actions(plan: &Plan) -> Vec<String> {
    let changes = plan.changes.iter().filter(|change| change.action != Action::NoOp);
    let mut lines: Vec<_> = changes.map(|change| format!("{} {:?}", change.address, change.action)).collect();
    lines.sort();
    lines
}

#[test]
fn text_says_nothing_that_its_json_contradicts() {
    let (text, json) = (plan(TEXT), plan(JSON));
    assert_eq!(actions(&text), actions(&json));
    for (ours, theirs) in [(&*text.changes, &*json.changes), (&text.outputs, &json.outputs), (&text.drift, &json.drift)]
    {
        assert!(!ours.is_empty());
        for change in ours {
            let twin = theirs.iter().find(|twin| twin.key() == change.key()).unwrap();
            assert!(
                !change.before().differs(twin.before()) && !change.after().differs(twin.after()),
                "{}",
                twin.address
            );
            assert_eq!((&change.replace_paths, &change.moved_from), (&twin.replace_paths, &twin.moved_from));
            assert_eq!(change.import.is_some(), twin.import.is_some());
            assert!(change.reason == twin.reason || change.action == Action::Forget, "{}", twin.address);
        }
    }
}

#[test]
fn colours_and_terragrunt_give_the_same_actions() {
    let expected = actions(&plan(JSON));
    assert_eq!(actions(&plan(include_str!("../../../tests/fixtures/actions/plan.color.txt"))), expected);
    assert_eq!(actions(&plan(include_str!("../../../tests/fixtures/actions/terragrunt-0.67.16.txt"))), expected);

    // This run has a second unit, and was made without `-replace`.
    let run = evidence(include_str!("../../../tests/fixtures/actions/terragrunt-1.0.6-run-all.color.txt"));
    let all_units: Vec<_> = run.plans.iter().flat_map(actions).collect();
    let only_in = |one: &[String], other: &[String]| one.iter().filter(|it| !other.contains(it)).cloned().collect();
    let differences: [Vec<_>; 2] = [only_in(&all_units, &expected), only_in(&expected, &all_units)];
    assert_eq!(differences, [["terraform_data.vpc Create"], ["null_resource.requested DeleteThenCreate"]]);
}

#[test]
fn the_stream_gives_the_same_actions_but_for_the_order_of_a_replacement() {
    let unordered = |line: &String| line.replace("CreateThenDelete", "DeleteThenCreate");
    let mut expected: Vec<_> = actions(&plan(JSON)).iter().map(unordered).collect();
    expected.sort();
    assert_eq!(actions(&plan(include_str!("../../../tests/fixtures/actions/plan.stream.jsonl"))), expected);
}

#[test]
fn rarer_headers_are_read() {
    let rows = [
        ("is tainted, so it must be replaced", "-/+", "DeleteThenCreate a.b, replace_because_tainted"),
        ("will be removed from the OpenTofu state but will not be destroyed", ".", "Forget a.b"),
        ("must be replaced, but the existing object will not be destroyed", "+/.", "CreateThenForget a.b"),
        (
            "must be replaced - older instance will not be destroyed",
            "./+",
            "ForgetThenCreate a.b, replace_because_cannot_update",
        ),
        (
            "will be destroyed\n  # (because module.m is not in configuration)",
            "-",
            "Delete a.b, delete_because_no_module",
        ),
        (
            "will be destroyed\n  # (because resource uses count or for_each)",
            "-",
            "Delete a.b, delete_because_wrong_repetition",
        ),
        ("will be destroyed\n  # (because enabled is false)", "-", "Delete a.b, delete_because_enabled_false"),
        ("will be imported\n  # (config will be generated)", "", "NoOp a.b, import …"),
        ("must be replaced", "!", "DeleteThenCreate a.b, replace_because_cannot_update"),
    ];
    assert_rows(rows.map(|(words, symbol, expected)| {
        let text = format!("  # a.b {words}\n{symbol:>3} resource \"a\" \"b\" {{\n    }}\n");
        (words, outline::heading(&plan(&text).changes[0]), expected)
    }));
}

#[test]
fn what_is_hidden_is_not_shown_rather_than_removed() {
    assert_snapshot!(sides(r#"
      + added   = 1.50
      - removed = "x" -> null
        id      = "a"
      ~ list    = [
            # (2 unchanged elements hidden)
            "c",
          - "d",
          ~ "e" -> "f",
          + (known after apply),
        ]
      ~ set     = [
          + "z",
            # (3 unchanged elements hidden)
        ]
      ~ tags    = {
          - "Old Name" = "a" -> null
            # (1 unchanged element hidden)
        }
      ~ whole   = {
          + "k" = true
        }
        # (4 unchanged attributes hidden)"#), @r#"
    {added: null, id: "a", list: […, …, "c", "d", "e"], removed: "x", set: […], tags: {Old Name: "a", …}, whole: {}, …}
    {added: 1.5, id: "a", list: […, …, "c", "f", ?], removed: null, set: ["z", …], tags: {Old Name: null, …}, whole: {k: true}, …}
    "#);
}

#[test]
fn blocks_take_the_shape_that_json_gives_them() {
    assert_snapshot!(sides(r#"
      - rule {
          - port = 80 -> null
        }
      + rule {
          + port = 443
        }
      ~ origin "eu" {
          ~ on = false -> true
        }
      ~ status (known after apply)
      - timeouts {}"#), @"
    {origin: {eu: {on: false, …}}, rule: [{port: 80, …}], status: [], timeouts: {…}, …}
    {origin: {eu: {on: true, …}}, rule: [{port: 443, …}], status: ?, timeouts: null, …}
    ");
    assert_snapshot!(sides("
      ~ rule {
          ~ port = 80 -> 81
        }
        # (2 unchanged blocks hidden)"), @"
    {rule: [{port: 80, …}, …], …}
    {rule: [{port: 81, …}, …], …}
    ");
}

#[test]
fn only_the_column_tells_a_heredoc_from_a_diff() {
    assert_snapshot!(sides("
      ~ script = <<-EOT
            - item
          - old
          + new

            }
            EOT
            # a.b will be created
            42
        EOT
      ~ gone   = <<~EOT
            one
        EOT -> (known after apply)"), @r#"
    {gone: "one\n", script: "- item\nold\n\n}\nEOT\n# a.b will be created\n42\n", …}
    {gone: ?, script: "- item\nnew\n\n}\nEOT\n# a.b will be created\n42\n", …}
    "#);
}

#[test]
fn jsonencode_becomes_its_string_unless_a_part_is_hidden() {
    assert_snapshot!(sides(r#"
      ~ policy = jsonencode(
          ~ {
              ~ Action  = "get" -> "<put>"
                Version = 1
            }
        )
      ~ task   = jsonencode(
          ~ [
              ~ {
                  ~ image = "a" -> "b"
                    # (2 unchanged attributes hidden)
                },
            ]
        )
      ~ later  = jsonencode(
            {
              - a = 1
            }
        ) -> (known after apply)"#), @r#"
    {later: "{\"a\":1}", policy: "{\"Action\":\"get\",\"Version\":1}", task: [{image: "a", …}], …}
    {later: ?, policy: "{\"Action\":\"\\u003cput\\u003e\",\"Version\":1}", task: [{image: "b", …}], …}
    "#);
}

#[test]
fn a_secret_changes_only_where_its_line_says_so() {
    let change = update(
        "
      ~ changed  = (sensitive value)
      ~ old_form = (sensitive)
        kept     = (sensitive value)
      + added    = (sensitive value)
      # Warning: this attribute value will be marked as sensitive and will not
      # display in UI output after applying this change. The value is unchanged.
      ~ marked   = (sensitive value)
        key_wo   = (write-only attribute)
      ~ login {
          # At least one attribute in this block is (or was) sensitive,
          # so its contents will not be displayed.
        }",
    );
    let sides = |name: &str| {
        let path = crate::model::Path::parse(name).unwrap();
        (change.before().at(&path).unwrap().clone(), change.after().at(&path).unwrap().clone())
    };
    let hidden = || Value::NotShown.into_sensitive();
    for name in ["changed", "old_form", "login[0]"] {
        assert_eq!(sides(name), Value::changed_secret(), "{name}");
    }
    assert_eq!([sides("kept"), sides("marked")], [(hidden(), hidden()), (hidden(), hidden())]);
    assert_eq!([sides("added"), sides("key_wo")], [(Value::Null, hidden()), (Value::Null, Value::Null)]);
}

#[test]
fn every_place_of_forces_replacement_gives_a_path() {
    let text = r#"
  # demo_item.a must be replaced
-/+ resource "demo_item" "a" {
      ~ zone   = "a" -> (known after apply) # forces replacement
      ~ note   = "a" -> "b # forces replacement"
      ~ script = <<-EOT # forces replacement
          + x
        EOT
      ~ policy = jsonencode(
          ~ {
              ~ a = 1 -> 2
            } # forces replacement
        )
      ~ disk {
          ~ size = 1 -> 2 # forces replacement
        }
    }"#;
    assert_snapshot!(outline::heading(&plan(text).changes[0]), @"DeleteThenCreate demo_item.a, replace_because_cannot_update, forced by .zone, forced by .script, forced by .policy, forced by .disk[0].size");
}

#[test]
fn a_fragment_is_read_as_far_as_it_goes() {
    assert_snapshot!(outcome("  ~ resource \"demo_item\" \"a\" {\n      ~ size = 1 -> 2\n      ~ name = \"cut of"), @"
    plan Fragment
      Update demo_item.a
        {name: …, size: 1, …}
        {name: …, size: 2, …}
    gap: The text of 1 change is cut off or has lines that could not be read. It is marked so.
    ");
    assert_snapshot!(outcome("# module.m.demo_item.a[0] will be updated in-place\n~ resource \"demo_item\" \"a\" {\n~ size=1 -> 2\n}"), @"
    plan Fragment
      Update module.m.demo_item.a[0]
        {size: 1, …}
        {size: 2, …}
    ");
    assert_snapshot!(outcome("  # demo_item.a will be destroyed\n\nPlan: 0 to add, 0 to change, 2 to destroy."), @"
    plan Fragment
      Delete demo_item.a
        {…}
        null
    gap: The plan counts 2 to destroy, but plandiff read 1 to destroy.
    gap: The text of 1 change is cut off or has lines that could not be read. It is marked so.
    ");
}

#[test]
fn symbols_may_stand_in_the_margin() {
    let text = r#"
# demo_item.a will be updated in-place
! resource "demo_item" "a" {
!       size = 1 -> 2
+       tags = {
+           "k" = "v"
        }
    }"#;
    assert_snapshot!(outcome(text), @r#"
    plan Fragment
      Update demo_item.a
        {size: 1, tags: null, …}
        {size: 2, tags: {k: "v"}, …}
    "#);
}

#[test]
fn plans_without_changes_or_with_deferred_ones_are_read() {
    assert_snapshot!(outcome("No changes. Your infrastructure matches the configuration.\n"), @"plan Text");
    let text = r#"
Note: This is a partial plan, parts can only be known in the next plan / apply cycle.

  # demo_item.a was deferred
  # (because the provider configuration is unknown)
  + resource "demo_item" "a" {
      + id = (known after apply)
    }
"#;
    assert_snapshot!(outcome(text), @"
    plan Fragment
      deferred Create demo_item.a
        null
        {id: ?, …}
    ");
}

#[test]
fn a_move_in_a_refresh_only_plan_is_drift() {
    let plan =
        plan("  # a.old has moved to a.new\n\nThis is a refresh-only plan, so Terraform will not take any actions");
    assert_eq!((plan.changes.len(), outline::heading(&plan.drift[0])), (0, "NoOp a.new, from a.old".into()));
}

#[test]
fn a_log_holds_each_plan_once() {
    let count = |parts: &[&str]| evidence(&parts.concat()).plans.len();
    assert_eq!(count(&[TEXT, TEXT]), 1, "apply prints the plan again");
    assert_eq!(count(&[TEXT, &TEXT.replace("4 -> 8", "4 -> 9")]), 2, "a later plan differs");
}

#[test]
fn a_diff_of_configuration_is_no_plan() {
    assert!(outcome("+ resource \"demo_item\" \"a\" {\n+   size = 1\n+ }\n").starts_with("refused"));
}
