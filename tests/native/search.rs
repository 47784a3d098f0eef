//! What a search finds, and how the rows show it.

use plandiff::protocol::{DetailQuery, Filter, Search, Shape};
use serde_json::{Value, json};

use crate::support::{Page, plan, update};

fn bucket() -> Page {
    let script: Vec<_> = (0..300).map(|line| format!("echo step-{line}")).collect();
    let side = |size: u32| -> Value {
        json!({
            "size": size,
            "policy": r#"{"Statement":[{"Sid":"R\u0026D","Condition":"a\u003eb"}]}"#,
            "rule": [{"port": 443}],
            "tags": {"aws:team": "Blue", "Owner": "bucket-admins"},
            "script": format!("{}\n{size}", script.join("\n")),
        })
    };
    let other = update(json!({"size": 1}), json!({"size": 2}));
    Page::open([plan(&[("demo_bucket.logs", update(side(1), side(2))), ("demo_item.other", other)])])
}

fn searching(page: &mut Page, words: &str) -> DetailQuery {
    DetailQuery { search: Search::new(words), ..page.query("demo_bucket.logs") }
}

fn matching_labels(page: &mut Page, query: &DetailQuery) -> Vec<String> {
    page.detail(query).rows.into_iter().filter(|row| row.is_match).map(|row| row.label).collect()
}

#[test]
fn decoded_values_and_printed_paths_are_found_and_their_rows_unfolded() {
    let mut page = bucket();
    for (words, row) in [
        ("r&d", "Sid"),
        ("a>b", "Condition"),
        (r#""Blue""#, "aws:team"),
        (r#"tags["aws:team"]"#, "aws:team"),
        (r#"tags["Owner"]"#, "Owner"),
        ("tags.aws:team", "aws:team"),
        ("rule[0].port", "port"),
        ("rule.port", "port"),
        ("policy.Statement[0].Sid", "Sid"),
        ("demo_bucket.logs.rule[0].port", "port"),
        ("step-250", "251"),
    ] {
        let found = page.addresses(Filter { search: words.into(), ..Filter::default() });
        assert_eq!(found, ["demo_bucket.logs"], "{words}");
        let query = searching(&mut page, words);
        assert_eq!(matching_labels(&mut page, &query), [row], "{words}");
    }
}

#[test]
fn a_word_of_the_address_unfolds_nothing() {
    let mut page = bucket();
    let (plain, searched) = (searching(&mut page, ""), searching(&mut page, "bucket"));
    assert_eq!(page.detail(&searched), page.detail(&plain));
}

#[test]
fn the_first_match_is_brought_into_the_window() {
    let mut page = bucket();
    let query = DetailQuery { focus_match: true, count: 100, ..searching(&mut page, "step-250") };
    let detail = page.detail(&query);
    assert_eq!(detail.rows[detail.focused.unwrap() - detail.start].label, "251");
}

#[test]
fn one_fold_can_be_closed_while_all_others_are_open() {
    let mut page = bucket();
    let mut query = DetailQuery { open_all: true, ..searching(&mut page, "step-250") };
    let mut folds = |query: &DetailQuery| -> Vec<_> {
        let rows = page.detail(query).rows.into_iter();
        rows.filter_map(|row| if let Shape::Fold { open, .. } = row.shape { Some((row.id, open)) } else { None })
            .collect()
    };
    query.closed.push(folds(&query).remove(0).0);
    let open: Vec<_> = folds(&query).into_iter().map(|(_, open)| open).collect();
    assert_eq!(open, [false, true]);
}
