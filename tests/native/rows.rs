//! One change, side by side.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use plandiff::protocol::{Cell, DetailQuery, Filter, Folding, Item, Segment, Shape, Target};
use serde_json::{Value, json};

use crate::support::{Page, error, file, plain, plan, update, with};

fn lines(change: Value) -> Vec<String> {
    Page::open([plan(&[("demo_item.a", change)])]).lines("demo_item.a")
}

#[test]
fn every_action_is_listed_with_the_most_drastic_first() {
    let mut page = Page::open([file("tests/fixtures/actions/plan.json")]);
    let mut describe = |item: Item| {
        let remarks = page.detail(&DetailQuery::new(Target::Entry(item.id, None), 0)).remarks;
        let remarks: Vec<_> = remarks.iter().map(|remark| plain(remark)).collect();
        format!("{:>3} {}: {}. {}", item.symbol, item.address, item.action, remarks.join(" ")).trim_end().to_owned()
    };
    let items = Page::open([file("tests/fixtures/actions/plan.json")]).items(Filter::default());
    insta::assert_snapshot!(items.into_iter().map(&mut describe).collect::<Vec<_>>().join("\n"));
}

#[test]
fn values_of_every_kind() {
    let analysis = plandiff::Analysis::new([file("tests/fixtures/values/plan.json")]);
    insta::assert_snapshot!(analysis.render(&plandiff::Format::Text).unwrap());
}

#[test]
fn one_inserted_element_is_one_row() {
    let change = update(json!({"list": ["a", "b", "c", "d"]}), json!({"list": ["a", "b", "new", "c", "d"]}));
    assert_eq!(
        lines(change),
        ["  list: 4 elements -> 5 elements", "    … 2 unchanged", "+   [2] = \"new\"", "    … 2 unchanged"]
    );
}

#[test]
fn policy_statements_are_matched_by_sid() {
    let policy = |statements: Value| json!({"policy": json!({"Statement": statements}).to_string()});
    let (read, write) = (json!({"Sid": "Read", "Action": "get"}), json!({"Sid": "Write", "Action": "put"}));
    let change = update(policy(json!([read, write])), policy(json!([{"Sid": "Write", "Action": "*"}, read])));
    let changed: Vec<_> = lines(change).into_iter().filter(|line| !line.starts_with(' ')).collect();
    assert_eq!(changed, ["-       Action = \"put\"", "+       Action = \"*\""]);
}

#[test]
fn encoded_scripts_are_diffed_by_line_with_context() {
    let script = |last: &str| json!({"user_data": STANDARD.encode(format!("1\n2\n3\n4\n5\n{last}\n"))});
    assert_eq!(
        lines(update(script("old"), script("new"))),
        ["  user_data: base64, 6 lines", "    … 3 unchanged lines", "    | 4", "    | 5", "-   | old", "+   | new"]
    );
}

#[test]
fn numbers_stay_exact() {
    let text = String::from_utf8(plan(&[("demo_item.a", update(json!({"n": 1}), json!({"n": 2})))])).unwrap();
    let text = text.replace(r#""n":1"#, r#""n":9007199254740992"#).replace(r#""n":2"#, r#""n":9007199254740993"#);
    assert_eq!(Page::open([text.into()]).lines("demo_item.a"), ["- n = 9007199254740992", "+ n = 9007199254740993"]);
}

#[test]
fn side_effects_fold_under_what_forces_the_replacement() {
    let change = json!({
        "actions": ["delete", "create"], "replace_paths": [["image"]],
        "before": {"arn": "a", "id": "i", "image": "v1", "size": 1}, "after": {"image": "v2", "size": 2},
        "after_unknown": {"arn": true, "id": true},
    });
    let expected =
        ["- image = \"v1\"", "+ image = \"v2\"  # forces replacement", "    … 2 known only after the replacement"];
    assert_eq!(lines(change), [&expected[..], &["- size = 1", "+ size = 2"]].concat());
}

#[test]
fn noise_and_ignored_paths_are_folded_and_counted() {
    let policy = |actions: [&str; 2]| json!({"Statement": [{"Action": actions}]}).to_string();
    let change = update(
        json!({"empty": null, "json": "{\"a\":1}", "policy": policy(["a", "b"]), "stamp": 1}),
        json!({"empty": [], "json": "{ \"a\": 1 }", "policy": policy(["b", "a"]), "stamp": 2, "new": false}),
    );
    let mut page = Page::open([plan(&[("demo_item.a", change)])]);
    let mut query = page.query("demo_item.a");
    query.folding.ignore.push("stamp".into());
    let labels = |page: &mut Page, query: &DetailQuery| {
        page.detail(query).rows.into_iter().filter(|row| row.depth == 0).map(|row| row.label).collect::<Vec<_>>()
    };
    assert_eq!(
        labels(&mut page, &query),
        [
            "1 null against empty",
            "1 only reordered",
            "1 in one provider version only",
            "1 only reformatted",
            "1 ignored"
        ]
    );
    query.folding = Folding { noise: false, ignore: Vec::new() };
    assert_eq!(labels(&mut page, &query), ["empty", "json", "new", "policy", "stamp"]);
}

#[test]
fn null_absent_unknown_and_sensitive_are_four_things() {
    let change = update(json!({"m": {"a": 1, "b": 1, "c": 1, "d": 1}}), json!({"m": {"a": null, "d": "hunter2"}}));
    let masks = json!({"after_unknown": {"m": {"c": true}}, "after_sensitive": {"m": {"d": true}}});
    let mut page = Page::open([plan(&[("demo_item.a", with(change, &masks))])]);
    let query = page.query("demo_item.a");
    let cells: Vec<_> = page.detail(&query).rows.into_iter().skip(1).map(|row| row.right).collect();
    assert_eq!(cells, [Cell::Null, Cell::Absent, Cell::Unknown, Cell::Sensitive]);
}

#[test]
fn an_error_alone_marks_the_characters_that_differ() {
    let arn = |revision| format!("cty.StringVal(\"arn:aws:batch:eu-west-1:1:job/render:{revision}\")");
    let page = Page::open([error("demo_item.a", ".job", &arn(7), &arn(8))]);
    let Cell::Text(segments) = &page.summary.findings[0].symptoms[0].rows[0].right else { panic!("no text") };
    let marked: Vec<_> = segments.iter().filter(|segment| matches!(segment, Segment::Changed(_))).collect();
    assert_eq!(marked, [&Segment::Changed("8".into())]);
}

#[test]
fn a_fold_opens_and_a_focused_row_is_found_on_its_page() {
    let list: Vec<_> = (0..500).collect();
    let mut page =
        Page::open([plan(&[("demo_item.a", update(json!({"a": 1, "list": list}), json!({"a": 2, "list": list})))])]);
    let mut query = page.query("demo_item.a");
    let fold = page.detail(&query).rows.into_iter().find(|row| matches!(row.shape, Shape::Fold { .. })).unwrap();
    query.open.push(fold.id);
    assert_eq!(page.detail(&query).total_rows, 503);

    for start in [200, 400] {
        let window = page.detail(&DetailQuery { start, count: 2, ..query.clone() });
        assert_eq!((window.rows.len(), &window.rows[0].label), (2, &format!("[{}]", start - 3)));
    }

    let detail = page.detail(&DetailQuery { focus: Some(".list[321]".into()), open_all: true, count: 100, ..query });
    assert_eq!((detail.start, detail.rows[detail.focused.unwrap() - detail.start].label.as_str()), (300, "[321]"));
}
