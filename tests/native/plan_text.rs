//! Whatever plan text marks as changing is shown as changing, alone and against another plan.

use plandiff::protocol::{Filter, Scope};
use plandiff::{Analysis, Format, Gate};
use serde_json::json;

use crate::support::{Page, plan, report, update, with};

const ADDRESS: &str = "demo_item.a";

/// A whole plan that updates one resource with this body.
fn text(body: &str) -> Vec<u8> {
    let resource =
        format!("  # {ADDRESS} will be updated in-place\n  ~ resource \"demo_item\" \"a\" {{{body}\n    }}\n");
    format!("{resource}\nPlan: 0 to add, 1 to change, 0 to destroy.\n").into()
}

/// The lines that are marked as changing, which a saved report must give too.
fn changed(inputs: impl IntoIterator<Item = Vec<u8>>) -> Vec<String> {
    let mut page = Page::open(inputs);
    let lines = page.lines(ADDRESS);
    assert_eq!(Page::open([page.share(Scope::All, false).file.into()]).lines(ADDRESS), lines);
    let unindented = |line: &String| [&line[..2], line[2..].trim_start()].concat();
    lines.iter().filter(|line| !line.starts_with(' ')).map(unindented).collect()
}

const SWAP: &str = r#"
      ~ policy = jsonencode(
          ~ {
              ~ Statement = [
                  ~ {
                      ~ Effect = "Allow" -> "Deny"
                        # (3 unchanged attributes hidden)
                    },
                  ~ {
                      ~ Effect = "Deny" -> "Allow"
                        # (3 unchanged attributes hidden)
                    },
                ]
            }
        )"#;

#[test]
fn elements_that_trade_values_are_not_reordered() {
    let expected = ["- Effect = \"Allow\"", "+ Effect = \"Deny\"", "- Effect = \"Deny\"", "+ Effect = \"Allow\""];
    assert_eq!(changed([text(SWAP)]), expected);

    // The first release saved no edits.
    let mut old = report([text(SWAP)]);
    old["plans"][0]["resources"][0].as_object_mut().unwrap().remove("edits").unwrap();
    assert_eq!(changed([old.to_string().into()]), expected);
}

#[test]
fn a_block_that_is_printed_whole_is_complete() {
    let body = r#"
      - allow {
          - ports    = 443 -> null
          - protocol = "tcp" -> null
        }
      + allow {
          + protocol = "tcp"
        }"#;
    assert_eq!(changed([text(body)]), ["- ports = 443", "+ ports = null"]);
}

#[test]
fn a_block_among_hidden_ones_is_added() {
    let body = "\n      + rule {\n          + port = 22\n        }\n\n        # (2 unchanged blocks hidden)";
    assert_eq!(changed([text(body)]), ["+ [0]", "+ port = 22"]);
}

#[test]
fn a_string_of_json_that_becomes_an_object_is_one_row() {
    let body = "\n      ~ spec = jsonencode(\n{\n- open = true\n}\n) -> {\n+ size = 1\n}";
    assert_eq!(changed([text(body)]), [r#"- spec = "{\"open\":true}""#, r#"+ spec = {"size":1}"#]);
}

#[test]
fn a_block_that_only_one_plan_adds_a_second_time_is_a_difference() {
    let state = |size| json!({"rule": [{"port": 22}], "size": size});
    let body = "\n      ~ size = 1 -> 2\n      + rule {\n          + port = 22\n        }\n        # (1 unchanged block hidden)";
    assert_eq!(changed([plan(&[(ADDRESS, update(state(1), state(2)))]), text(body)]), ["+ [1]", "+ port = 22"]);
}

#[test]
fn a_change_whose_sides_look_alike_is_a_changed_row() {
    let script = |lines: &str| text(&format!("\n      ~ script = <<-EOT\n{lines}            end\n        EOT"));
    let heading = ["- script: 2 lines", "+ script: 2 lines  # white space or line endings change"];
    assert_eq!(changed([script("            start\n")]), heading);
    assert_eq!(
        changed([script("          - start\n          + start\n")]),
        [heading, ["- | start", "+ | start"]].concat()
    );
    assert_eq!(changed([script("          - start\n          + start\r\n")]), ["- | start", "+ | start\\r"]);
    assert_eq!(
        changed([text("\n      ~ id = (known after apply)")]),
        ["- id = (not shown)", "+ id = (known after apply)"]
    );
}

#[test]
fn a_change_of_sensitivity_alone_is_shown() {
    let body = "
      # Warning: this attribute value will no longer be marked as sensitive
      # after applying this change. The value is unchanged.
      ~ pin = (sensitive value)";
    let change = with(
        update(json!({"pin": "swordfish"}), json!({"pin": "swordfish"})),
        &json!({"before_sensitive": {"pin": true}}),
    );
    for input in [text(body), plan(&[(ADDRESS, change)])] {
        assert_eq!(changed([input]), ["- pin = (sensitive)", "+ pin = (sensitive)  # only its sensitivity changes"]);
    }
}

#[test]
fn the_edits_of_a_secret_do_not_name_its_keys() {
    let body = r#"
      ~ settings = {
          + "launch-code" = "x"
            # (1 unchanged element hidden)
        }"#;
    let change = update(json!({"settings": {"a": "b"}}), json!({"settings": {"a": "c"}}));
    let marked = plan(&[(
        ADDRESS,
        with(change, &json!({"before_sensitive": {"settings": true}, "after_sensitive": {"settings": true}})),
    )]);
    assert!(!report([marked, text(body)])["comparison"].to_string().contains("launch-code"));
}

#[test]
fn what_only_one_text_marks_is_a_difference() {
    let size = "\n      ~ size = 1 -> 2";
    let hidden = "\n        # (3 unchanged attributes hidden)\n\n        # (1 unchanged block hidden)";
    let extras = [
        ("\n      ~ protected = true -> false", "protected"),
        ("\n      + public = true", "public"),
        ("\n      ~ pin = (sensitive value)", "pin"),
        ("\n      + pin = (sensitive value)", "pin"),
        ("\n      ~ script = <<-EOT\n            a\n            b\n        EOT", "script"),
        ("\n      + rule {\n          + port = 22\n        }", "port"),
        ("\n      - rule {\n          - port = 22 -> null\n        }", "port"),
        (SWAP, "Effect"),
    ];
    for (extra, name) in extras {
        let (less, more) = (text(&[size, hidden].concat()), text(&[size, extra, hidden].concat()));
        assert!(!Analysis::new([more.clone(), more.clone()]).meets(Gate::Difference), "{extra}");
        for pair in [[less.clone(), more.clone()], [more, less]] {
            assert!(Analysis::new(pair.clone()).meets(Gate::Difference), "{extra}");
            let lines = changed(pair);
            assert!(lines.iter().any(|line| line.contains(name)) && !lines.concat().contains("size"), "{lines:?}");
        }
    }
}

#[test]
fn a_text_that_follows_an_apply_is_not_filled_from_the_old_state() {
    let first = plan(&[(ADDRESS, update(json!({"size": 1, "zone": "a"}), json!({"size": 2, "zone": "b"})))]);
    let second = text("\n      ~ size = 2 -> 3\n        # (1 unchanged attribute hidden)");
    let difference = &report([first, second])["comparison"]["resources"][0];
    assert_eq!((&difference["applied"], &difference["surprises"]), (&json!(true), &json!([])));
}

#[test]
fn a_resource_with_lines_that_cannot_be_read_is_marked_and_passes_no_gate() {
    let stamped = |lines: &str| -> String {
        let plan = String::from_utf8(text(lines)).unwrap();
        plan.lines()
            .map(|line| if line.starts_with("def") { format!("{line}\n") } else { format!("12:00:01 {line}\n") })
            .collect()
    };
    let broken = stamped("\n      ~ arn  = \"abc\" -> \"abc\ndef\"\n      ~ size = 1 -> 2");
    for input in [broken.into(), text("\n      ~ size = 1 -> 2\n        ...")] {
        let analysis = Analysis::new([input]);
        assert!(analysis.gaps()[0].starts_with("The text of 1 change is cut off or has lines that could not be read."));
        assert!(analysis.render(&Format::Text).unwrap().contains("# Not fully read"));
    }
}

#[test]
fn a_wrapped_header_keeps_its_address() {
    let address = r#"module.a_module_with_a_long_name["production"].demo_item.a"#;
    let whole = String::from_utf8(text("\n      ~ size = 1 -> 2")).unwrap().replace(ADDRESS, address);
    let mail: String =
        whole.replace(" updated in", "\nupdated in").lines().flat_map(|line| ["> ", line, "\n"]).collect();
    for wrapped in [whole.replace("updated in-place", "updated i\nn-place"), mail] {
        assert_eq!(Page::open([wrapped.into()]).addresses(Filter::default()), [address]);
    }
}

#[test]
fn a_paste_without_indentation_has_no_wrapped_lines() {
    let long = format!("\n      ~ note = \"{}\" -> \"short\"\n      ~ size = 1 -> 2", "long ".repeat(20));
    let twice = String::from_utf8([text(&long), text(&long)].concat()).unwrap();
    let flat: String =
        twice.lines().filter(|line| !line.starts_with("Plan")).flat_map(|line| [" ", line.trim(), "\n"]).collect();
    assert_eq!(changed([flat.into()]), changed([text(&long)]));
}

#[test]
fn an_import_is_read_with_its_identity() {
    let text = r#"
  # demo_item.a will be imported
  # imported using resource identity: {
  #   "name": "one",
  #   "zones": [
  #     "a"
  #   ]
  # }
    resource "demo_item" "a" {
        id = "1"
    }"#;
    let import = &report([text.into()])["plans"][0]["resources"][0]["import"];
    assert_eq!(import["identity"], json!({"name": "one", "zones": ["a"]}));
}
