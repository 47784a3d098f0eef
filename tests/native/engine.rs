//! Plans that OpenTofu and Terraform made of generated edits: their text must give the rows that their JSON gives.
//!
//! The two may pair elements differently, so each is held against the values in the JSON, which are read here without
//! plandiff. `scripts/check-engine plans` makes the plans, and names a larger set in `PLANDIFF_ENGINE_PLANS`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::PathBuf;

use plandiff::Analysis;
use plandiff::protocol::{
    Badge, Cell, DetailQuery, Facet, Filter, Item, Reason, Row, RowStatus, Scope, Segment, Shape, Target,
};
use serde_json::Value;

use crate::support::{Page, path};

/// For each path without its indexes, the leaves there in their order.
type Leaves = BTreeMap<Vec<String>, Vec<String>>;

/// One plan in both forms.
struct Recorded {
    text: Vec<u8>,
    json: Vec<u8>,
    /// The `change` member of each resource.
    changes: BTreeMap<String, Value>,
}

impl Recorded {
    /// The text of each resource that changes.
    fn printed(&self) -> BTreeMap<&str, &str> {
        let resources = std::str::from_utf8(&self.text).unwrap().split("\n  # ");
        resources.filter_map(|text| text.split("\n    }\n").next()?.split_once(' ')).collect()
    }
}

/// Plans A and B of each run of an engine, with its name.
fn runs() -> Vec<(String, [Recorded; 2])> {
    let root = std::env::var_os("PLANDIFF_ENGINE_PLANS").map_or_else(|| path("tests/fixtures/engine"), PathBuf::from);
    let read = |folder: PathBuf| {
        let unpack = |name: String| {
            let mut bytes = Vec::new();
            flate2::read::GzDecoder::new(std::fs::File::open(folder.join(name)).unwrap())
                .read_to_end(&mut bytes)
                .unwrap();
            bytes
        };
        let plans = ["a", "b"].map(|side| {
            let (text, json) = (unpack(format!("{side}.txt.gz")), unpack(format!("{side}.json.gz")));
            let plan: Value = serde_json::from_slice(&json).unwrap();
            let entry = |it: &Value| (it["address"].as_str().unwrap().to_owned(), it["change"].clone());
            Recorded { text, json, changes: plan["resource_changes"].as_array().unwrap().iter().map(entry).collect() }
        });
        (folder.file_name().unwrap().to_string_lossy().into_owned(), plans)
    };
    let runs: Vec<_> = std::fs::read_dir(root).unwrap().map(|entry| read(entry.unwrap().path())).collect();
    assert_eq!(runs.len(), 4, "each of two engines plans with and without a provider");
    runs
}

fn is_idle(change: &Value) -> bool {
    change["actions"][0] == "no-op"
}

/// Collects leaves as far as plan text can show them: without null, empty values and the amount of white space.
fn collect(value: &Value, path: &[String], leaves: &mut Leaves) {
    let mut push = |leaf: String| leaves.entry(path.to_vec()).or_default().push(leaf);
    match value {
        Value::Null => {}
        Value::Array(items) => items.iter().for_each(|item| collect(item, path, leaves)),
        Value::Object(entries) => {
            entries
                .iter()
                .for_each(|(name, value)| collect(value, &[path, std::slice::from_ref(name)].concat(), leaves));
        }
        Value::String(text) => match serde_json::from_str(text) {
            Ok(document @ (Value::Array(_) | Value::Object(_))) => collect(&document, path, leaves),
            _ => text.lines().map(|line| line.replace(' ', "")).filter(|line| !line.is_empty()).for_each(push),
        },
        Value::Bool(_) | Value::Number(_) => push(value.to_string()),
    }
}

/// Leaves out secrets, which no row shows, and `output`, which only repeats the input.
fn is_judged(path: &[String]) -> bool {
    path.first().is_some_and(|name| name != "output") && path.iter().all(|name| name != "closed")
}

fn leaves(value: &Value) -> Leaves {
    let mut leaves = Leaves::new();
    collect(value, &[], &mut leaves);
    leaves
}

fn names(row: &Row) -> Vec<String> {
    let is_name = |step: &&str| !step.is_empty() && step.parse::<usize>().is_err();
    row.path.split(['.', '[', ']', '"']).filter(is_name).map(String::from).collect()
}

fn cell_value(row: &Row, cell: &Cell) -> Value {
    let Cell::Text(segments) = cell else { return Value::Null };
    let spell = |segment: &Segment| match segment {
        Segment::Plain(text) | Segment::Changed(text) => text.clone(),
        Segment::Gap(_) => panic!("no generated value is that long"),
    };
    let text: String = segments.iter().map(spell).collect();
    if row.shape == Shape::Line { text.replace("\\r", "").into() } else { serde_json::from_str(&text).unwrap() }
}

/// The folds that hold changes, and those that hold differences in form.
const CHANGES: [Reason; 3] = [Reason::SideEffect, Reason::Reset, Reason::Former];
const FORM: [Reason; 2] = [Reason::Reordered, Reason::Reformatted];

/// The rows of an item, with the folds of these reasons open.
fn rows(page: &mut Page, item: &Item, facet: Facet, opened: &[Reason]) -> Vec<Row> {
    let mut query = DetailQuery::new(Target::Entry(item.id, Some(facet)), usize::MAX);
    loop {
        let rows = page.detail(&query).rows;
        let is_wanted =
            |row: &&Row| matches!(row.shape, Shape::Fold { reason, open: false } if opened.contains(&reason));
        let closed: Vec<_> = rows.iter().filter(is_wanted).map(|row| row.id.clone()).collect();
        if closed.is_empty() {
            return rows;
        }
        query.open.extend(closed);
    }
}

/// What is left of `items` when each of `others` has taken away one equal item.
fn without(items: &[String], others: &[String]) -> Vec<String> {
    let mut left = items.to_vec();
    for other in others {
        left.iter().position(|item| item == other).map(|at| left.remove(at));
    }
    left.sort();
    left
}

/// The length of the longest common subsequence.
fn in_common(left: &[String], right: &[String]) -> usize {
    let mut lengths = vec![0; right.len() + 1];
    for item in left {
        let above = lengths.clone();
        for (at, other) in right.iter().enumerate() {
            lengths[at + 1] = if item == other { above[at] + 1 } else { above[at + 1].max(lengths[at]) };
        }
    }
    lengths[right.len()]
}

/// Says how the changed rows fail to lead from one value to the other.
fn fault(address: &str, rows: &[Row], values: [&Value; 2]) -> Option<String> {
    let truth = values.map(leaves);
    let mut shown = [Leaves::new(), Leaves::new()];
    for row in rows.iter().filter(|row| row.status != RowStatus::Same) {
        for (cell, leaves) in [&row.left, &row.right].into_iter().zip(&mut shown) {
            collect(&cell_value(row, cell), &names(row), leaves);
        }
    }
    let is_moved =
        |row: &&Row| row.badges.iter().any(|it| matches!(it, Badge::Unseen(words) if words.starts_with("moved")));
    let moved: Vec<_> = rows.iter().filter(is_moved).map(names).collect();
    let paths: BTreeSet<_> = truth.iter().chain(&shown).flat_map(Leaves::keys).filter(|path| is_judged(path)).collect();
    paths.into_iter().find_map(|path| {
        let [before, after, removed, added] =
            [&truth[0], &truth[1], &shown[0], &shown[1]].map(|leaves| leaves.get(path).cloned().unwrap_or_default());
        let net = |before, after| [without(before, after), without(after, before)];
        // The generator names a resource by whether it has sets. In all others, leaves that trade places have changed.
        let is_ordered = address.contains(".lists_") && !moved.iter().any(|moved| path.starts_with(moved));
        let hides_order = is_ordered && removed.len() < before.len() - in_common(&before, &after);
        (hides_order || net(&before, &after) != net(&removed, &added))
            .then(|| format!("at {}, {before:?} -> {after:?} is shown as {removed:?} -> {added:?}", path.join(".")))
    })
}

/// The attributes that have a changed row, or a fold that admits to a difference in form.
fn marked_attributes(page: &mut Page, item: &Item) -> BTreeSet<String> {
    let is_set = |row: &Row| [&row.left, &row.right].into_iter().any(|cell| !leaves(&cell_value(row, cell)).is_empty());
    let is_marked =
        |row: &Row| row.depth == 0 && row.status != RowStatus::Same && (row.shape == Shape::Heading || is_set(row));
    rows(page, item, Facet::Change, &FORM).into_iter().filter(is_marked).map(|row| row.label).collect()
}

fn conclude(judged: usize, faults: &[String]) {
    println!("{judged} judged, {} disagreements", faults.len());
    assert!(judged >= 50, "the recorded plans have lost their resources");
    assert!(faults.is_empty(), "{}", faults[..faults.len().min(40)].join("\n"));
}

/// Judges each resource of one plan, and returns how many there were.
fn judge_alone(name: &str, input: Vec<u8>, plan: &Recorded, faults: &mut Vec<String>) -> usize {
    let mut page = Page::open([input]);
    let items = page.items(Filter::default());
    if items.len() != plan.changes.values().filter(|change| !is_idle(change)).count() {
        faults.push(format!("{name}: {} resources are listed", items.len()));
    }
    for item in &items {
        let (rows, change) = (rows(&mut page, item, Facet::Change, &CHANGES), &plan.changes[&item.address]);
        let fault = fault(&item.address, &rows, [&change["before"], &change["after"]]);
        faults.extend(fault.map(|fault| format!("{name} {}: {fault}", item.address)));
    }
    items.len()
}

#[test]
fn text_and_json_show_what_changes() {
    let (mut judged, mut faults) = (0, Vec::new());
    for (run, [a, b]) in runs() {
        for (side, plan) in [("a", a), ("b", b)] {
            judged += judge_alone(&format!("{run}/{side}.json"), plan.json.clone(), &plan, &mut faults);
            judged += judge_alone(&format!("{run}/{side}.txt"), plan.text.clone(), &plan, &mut faults);
            // A change of white space or of order has no leaves to count, but is marked in both.
            let [mut text, mut json] = [plan.text, plan.json].map(|input| Page::open([input]));
            for (ours, theirs) in text.items(Filter::default()).iter().zip(json.items(Filter::default())) {
                let marked = [marked_attributes(&mut text, ours), marked_attributes(&mut json, &theirs)];
                if ours.address != theirs.address || marked[0] != marked[1] {
                    faults.push(format!("{run}/{side} {}: text and JSON mark {marked:?}", ours.address));
                }
            }
        }
    }
    conclude(judged, &faults);
}

#[test]
fn a_text_does_not_differ_from_its_own_json() {
    let (mut judged, mut faults) = (0, Vec::new());
    for (run, [plan, _]) in runs() {
        for pair in [[&plan.text, &plan.json], [&plan.json, &plan.text]] {
            let mut page = Page::open(pair.map(Vec::clone));
            let is_compared = page.summary.sections.len() == 3;
            assert!(is_compared, "{run}");
            faults.extend(page.addresses(Filter::default()).iter().map(|address| format!("{run} {address}")));
            judged += plan.changes.len();
        }
    }
    conclude(judged, &faults);
}

#[test]
fn two_plans_differ_alike_in_every_mix_of_forms() {
    let (mut judged, mut faults) = (0, Vec::new());
    for (run, [a, b]) in runs() {
        let printed = [a.printed(), b.printed()];
        let mixes = [
            ("json json", &a.json, &b.json),
            ("json text", &a.json, &b.text),
            ("text json", &a.text, &b.json),
            ("text text", &a.text, &b.text),
        ];
        for (mix, ours, theirs) in mixes {
            let mut page = Page::open([ours.clone(), theirs.clone()]);
            let items: BTreeMap<_, _> =
                page.items(Filter::default()).into_iter().map(|it| (it.address.clone(), it)).collect();
            for ((address, ours), theirs) in a.changes.iter().zip(b.changes.values()) {
                let results = [&ours["after"], &theirs["after"]];
                let texts = printed.each_ref().map(|texts| texts.get(address.as_str()).copied().unwrap_or_default());
                // Text does not say which of several blocks that look alike it changes, and two texts may both hide a
                // value that moves. Then only the difference itself can be required.
                let hides_positions =
                    address.contains(".lists_") && texts.iter().any(|it| it.contains("unchanged block"));
                let is_ambiguous = mix == "text text" || mix != "json json" && hides_positions;
                let fault = match items.get(address) {
                    Some(_) if ours == theirs => Some("a difference is invented".into()),
                    // Text does not list a resource without changes, so there is no pair of results.
                    Some(_) if is_idle(ours) || is_idle(theirs) => None,
                    Some(_) if is_ambiguous => None,
                    None if is_ambiguous && texts[0] == texts[1] => None,
                    Some(item) => fault(address, &rows(&mut page, item, Facet::PlannedResult, &CHANGES), results),
                    None => fault(address, &[], results),
                };
                faults.extend(fault.map(|fault| format!("{run}, {mix}, {address}: {fault}")));
                judged += 1;
            }
        }
    }
    conclude(judged, &faults);
}

#[test]
fn a_link_keeps_the_rows_of_a_text() {
    for (run, [a, b]) in runs() {
        for inputs in [vec![a.text.clone()], vec![a.text, b.text]] {
            let mut page = Page::open(inputs);
            let mut opened = Page::open([page.share(Scope::All, false).file.into()]);
            let cells = |page: &mut Page| -> Vec<_> {
                let rows = page.all_rows().into_iter().flat_map(|(_, rows)| rows);
                rows.map(|row| (row.label, row.status, row.left, row.right, row.badges)).collect()
            };
            assert!(cells(&mut page) == cells(&mut opened), "{run}");
        }
    }
}

/// Breaks each line at `width`: anywhere as a terminal does, or in place of a space as a mail client does.
fn wrapped(text: &[u8], width: usize, at_spaces: bool) -> Vec<u8> {
    let mut out = String::new();
    for mut rest in std::str::from_utf8(text).unwrap().split('\n') {
        while let Some((end, _)) = rest.trim_end_matches('\r').char_indices().nth(width) {
            let space = rest[..end].rfind(' ').filter(|&at| !rest[..at].trim().is_empty());
            let (line, more) = match (at_spaces, space) {
                (false, _) => rest.split_at(end),
                (true, Some(at)) => (rest[..at].trim_end(), &rest[at + 1..]),
                (true, None) => break,
            };
            out.extend([line, "\n"]);
            rest = more;
        }
        out.extend([rest, "\n"]);
    }
    out.into()
}

#[test]
fn wrapped_lines_are_joined_again() {
    let (mut judged, mut faults) = (0, Vec::new());
    for (run, [plan, _]) in runs() {
        for (width, at_spaces) in [(80, false), (72, true)] {
            let (name, text) = (format!("{run}/a.txt at {width}"), wrapped(&plan.text, width, at_spaces));
            faults.extend(Analysis::new([text.clone()]).gaps().iter().map(|gap| format!("{name}: {gap}")));
            judged += judge_alone(&name, text, &plan, &mut faults);
        }
    }
    conclude(judged, &faults);
}
