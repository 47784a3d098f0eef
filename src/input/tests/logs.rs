//! What a log says besides its consistency errors.

use insta::assert_snapshot;

use super::{outcome, printer};
use crate::json::quote;

#[test]
fn progress_lines_become_events() {
    let log = r#"
data.demo_zone.z: Reading...
data.demo_zone.z: Read complete after 0s [id=z-1]
module.a["x: y"].demo_item.b[0]: Modifying... [id=arn:demo:item/b[1]]
module.a["x: y"].demo_item.b[0]: Still modifying... [id=arn:demo:item/b[1], 10s elapsed]
module.a["x: y"].demo_item.b[0]: Modifications complete after 12s [id=arn:demo:item/b[2]]
demo_item.late: Still creating... [00m20s elapsed]
demo_item.c (deposed object 1a2b3c4d): Destroying... [id=c-1]
demo_item.c: Destruction complete after 1s
2024-05-01T10:00:00.000Z [DEBUG] provider.demo: Creating the bucket

Apply complete! Resources: 1 added, 1 changed, 1 destroyed.
"#;
    assert_snapshot!(outcome(log), @r#"
    Read Started data.demo_zone.z
    Read Complete data.demo_zone.z id=z-1
    Modify Started module.a["x: y"].demo_item.b[0] id=arn:demo:item/b[1]
    Modify Complete module.a["x: y"].demo_item.b[0] id=arn:demo:item/b[2]
    Create Started demo_item.late
    Destroy Started demo_item.c (deposed) id=c-1
    Destroy Complete demo_item.c
    apply completed
    "#);
}

#[test]
fn tolerated_inconsistencies_are_kept_and_drift_is_not() {
    let log = r#"
2024-05-01T10:00:00.100Z [WARN]  Provider "registry.terraform.io/acme/demo" produced an invalid plan for demo_job.a, but we are tolerating it because it is using the legacy plugin SDK.
    The following problems may be the cause of any confusing errors from downstream operations:
      - .retry: planned value cty.False for a non-computed attribute
      - .rule: attribute representing nested block must not be unknown itself; set nested attribute values to unknown instead
2024-05-01T10:00:01.200Z [WARN]  Provider "provider[\"registry.terraform.io/acme/demo\"]" produced an unexpected new value for demo_job.a, but we are tolerating it because it is using the legacy plugin SDK.
    The following problems may be the cause of any confusing errors from downstream operations:
      - .arn: was cty.StringVal("job:1"), but now cty.StringVal("job:2")
      - .tags: was null, but now cty.MapValEmpty(cty.String)
2024-05-01T10:00:02.300Z [WARN]  Provider "registry.terraform.io/acme/demo" produced an unexpected new value for demo_job.b during refresh.
      - .size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2)
2024-05-01T10:00:03.400Z [ERROR] vertex "demo_job.c" error: Provider produced inconsistent final plan
"#;
    assert_snapshot!(outcome(log), @r#"
    tolerated InvalidPlan demo_job.a [.retry: PlanInvalid(planned value for a non-computed attribute; false); .rule: PlanInvalid(attribute representing nested block must not be unknown itself; set nested attribute values to unknown instead)]
    tolerated ResultAfterApply demo_job.a [.arn: "job:1" -> "job:2"; .tags: WasNull({})]
    note: The engine tolerated an inconsistency in `demo_job.a`, because the provider uses the legacy plugin SDK. That is a warning and no error, and such providers give it all the time. It matters only if a resource that uses one of the listed values fails: add that error and the plan.
    "#);
}

#[test]
fn other_errors_keep_their_place_and_detail() {
    let log = r#"
╷
│ Error: creating item (a): access denied
│ 
│   with module.m.demo_item.a["k"],
│   on m/main.tf line 3, in resource "demo_item" "a":
│    3: resource "demo_item" "a" {
│ 
│ The caller may not
│ create items.
╵
╷
│ Error: Resource deferred during apply, but not during plan
│ 
│ Terraform has encountered a bug where a provider would mark the resource
│ "demo_item.c" as deferred during apply, but not during plan.
╵
Error: Process completed with exit code 1.
"#;
    assert_snapshot!(outcome(log), @r#"
    error "creating item (a): access denied" | with module.m.demo_item.a["k"] | on m/main.tf line 3 | "The caller may not create items."
    error "Resource deferred during apply, but not during plan" | "Terraform has encountered a bug where a provider would mark the resource \"demo_item.c\" as deferred during apply, but not during plan."
    "#);
}

#[test]
fn an_inconsistent_function_is_named_with_its_results() {
    let boxed = r#"
╷
│ Error: Error in function call
│ 
│   on main.tf line 7, in resource "demo_item" "a":
│    7:   input = file("a.txt")
│     ├────────────────
│     │ while calling file(path)
│ 
│ Call to function "file" failed: function returned an inconsistent result,
│ was: cty.StringVal("one"),
│ now: cty.StringVal("two").
╵
"#;
    assert_snapshot!(outcome(boxed), @r#"error "Error in function call" | with demo_item.a | on main.tf line 7 | function file | "one" -> "two" | "Call to function \"file\" failed: function returned an inconsistent result.""#);
    let plain = r#"
Error: Error in function call

  on main.tf line 2, in locals:
   2:   id = provider::demo::id()
    ├────────────────
    │ while calling provider::demo::id()

Call to function "provider::demo::id" failed: provider function returned an
inconsistent result.
"#;
    assert_snapshot!(outcome(plain), @r#"error "Error in function call" | on main.tf line 2 | function provider::demo::id | "Call to function \"provider::demo::id\" failed: provider function returned an inconsistent result.""#);
}

#[test]
fn the_json_stream_is_read_behind_a_prefix() {
    let detail = quote(&printer::final_plan("demo_item.b", r#".a: was cty.StringVal("x  y"), but now null"#));
    let records = [
        r#""type":"version","tofu":"1.9.1","ui":"1.2""#,
        r#""type":"planned_change","change":{"resource":{"addr":"demo_item.a"},"action":"replace","reason":"tainted"}"#,
        r#""type":"change_summary","changes":{"operation":"plan"}"#,
        r#""type":"apply_complete","hook":{"resource":{"addr":"demo_item.a"},"action":"create","id_value":"a-2"}"#,
        r#""type":"diagnostic","diagnostic":{"severity":"warning","summary":"Deprecated"}"#,
        &format!(r#""type":"diagnostic","diagnostic":{{"severity":"error","summary":"","detail":{detail}}}"#),
        r#""type":"diagnostic","diagnostic":{"severity":"error","summary":"Denied","address":"demo_item.c","range":{"filename":"a.tf","start":{"line":4}}}"#,
    ];
    let stream = records.map(|record| format!("{{\"@level\":\"info\",\"@message\":\"…\",{record}}}\n")).concat();
    assert_snapshot!(outcome(&*stream), @r#"
    engine OpenTofu
    core 1.9.1 VersionOutput
    plan Stream
      DeleteThenCreate demo_item.a, replace_because_tainted
        …
        …
    Create Complete demo_item.a id=a-2
    FinalPlan demo_item.b .a: BecameNull("x  y")
    error "Denied" | with demo_item.c | on a.tf line 4
    "#);
    assert_eq!(outcome(super::framings::prefixed("2024-05-01T10:00:~Z ", &stream)), outcome(stream));
}

#[test]
fn a_log_without_errors_is_usable() {
    assert_eq!(outcome("Initializing the backend...\n"), "");
}

#[test]
fn a_thread_gives_all_that_it_quotes() {
    let error = printer::final_plan("demo_item.a", ".size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2)");
    let error = printer::error(&error, 76, printer::Style::Boxed);
    let quoted = super::framings::prefixed("> ", &error);
    let thread = format!(
        r#"[Bug]: Error: Provider produced inconsistent final plan

### Terraform Core Version

1.5.7

### Demo Provider Version

4.2.0

### Configuration

```hcl
resource "demo_item" "a" {{
  size = demo_item.b.size
}}
```

### Output

```
  # demo_item.b will be updated in-place
  ~ resource "demo_item" "b" {{
      ~ name = "x" -> "y"
    }}
{error}```

{quoted}
Same here. It will be fixed in provider version 4.3.0, I hear.
"#
    );
    assert_snapshot!(outcome(thread), @r#"
    core 1.5.7 BugReport
    demo 4.2.0 BugReport
    plan Fragment
      Update demo_item.b
        {name: "x", …}
        {name: "y", …}
    FinalPlan demo_item.a .size: 1 -> 2
    FinalPlan demo_item.a .size: 1 -> 2
    "#);
}
