//! What holds for any input. The seed is fixed, and `PROPTEST_CASES` runs more cases.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::files::SAVINGS;
use super::framings::{self, LOSSLESS, PREFIXES};
use super::printer::{self, STYLES, Style};
use super::{evidence, outline, try_evidence};
use crate::input::{Input, read};
use crate::model::quote::quote;
use crate::model::{ListKind, Number, ObjectKind, Problem, Value};

const SAMPLES: [&str; 4] = [
    include_str!("../../../tests/fixtures/actions/plan.txt"),
    include_str!("../../../tests/fixtures/actions/plan.json"),
    include_str!("../../../tests/fixtures/actions/plan.stream.jsonl"),
    include_str!("../../../tests/fixtures/cases/batch-job-definition-stale-arn/apply.log"),
];

/// Pieces that start, nest or end something in one of the parsers.
const PIECES: [&str; 36] = [
    "When expanding the plan for a.b to include new values learned so far during apply, provider \"p\" ",
    "When applying changes to ",
    "Provider \"p\" planned an invalid value for ",
    "produced an invalid new value for .a: was ",
    "cty.ListVal([]cty.Value{",
    "cty.ObjectVal(map[string]cty.Value{\"a\":",
    "cty.StringVal(\"",
    "Error: ",
    "│ ",
    "a.b: Creating...",
    "a.b: Still creating... [id=",
    "# a.b will be created\n",
    "~ resource \"a\" \"b\" {\n",
    "a = {\n",
    "a = [\n",
    "a {\n",
    "a = jsonencode(\n",
    "a = <<-EOT\n",
    "# (99999999 unchanged elements hidden)\n",
    "Plan: 1 to add, 0 to change, 0 to destroy.\n",
    "Changes to Outputs:\n",
    "{\"format_version\":\"1.2\",\"resource_changes\":[",
    "{\"@level\":",
    "{\"version\":",
    "Terraform v",
    "provider \"a/b\" {",
    "\x1b[",
    "[0m",
    "\\n",
    "\\",
    "\"",
    "&quot;",
    "[",
    "}\n",
    "é",
    "\n",
];

/// Words with single spaces, as wrapping drops a longer run of spaces at a break.
fn text() -> impl Strategy<Value = String> {
    let word = prop_oneof![
        4 => "[a-z0-9]{1,9}",
        2 => r"[!-~é世\n\t]{1,6}",
        1 => select(&["but now", "\"),", "|", ">", "Error:", "12", "cty.True", "\\n", "This is a"][..]).prop_map(String::from),
    ];
    prop::collection::vec(word, 0..5).prop_map(|words| words.join(" "))
}

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        Just(Value::Unknown),
        any::<bool>().prop_map(Value::Bool),
        any::<i64>().prop_map(|number| Value::Number(Number::parse(&number.to_string()).unwrap())),
        text().prop_map(Value::from),
        text().prop_map(|text| Value::from(text).into_sensitive()),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(|items| Value::list(ListKind::Set, items)),
            prop::collection::vec((text(), inner), 0..4).prop_map(|entries| Value::object(ObjectKind::Map, entries)),
        ]
    })
}

/// Reads an input to the end, with the parts that are parsed only on demand.
fn read_fully(bytes: Vec<u8>) {
    if let Ok(Input::Evidence(evidence)) = read(bytes) {
        outline::all(&evidence.merged());
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_error_is_the_same_at_any_width_in_any_frame_and_encoding(
        (key, planned, actual) in (text(), value(), value()),
        (width, style) in (20..200_usize, select(&STYLES[..])),
        (_, prefix) in select(&PREFIXES[..]),
        (_, save) in select(&SAVINGS[..]),
    ) {
        let address = format!("demo_item.a[{}]", quote(&key));
        let problem = format!(".a: was {}, but now {}", printer::cty(&planned), printer::cty(&actual));
        let log = framings::prefixed(prefix, &printer::error(&printer::final_plan(&address, &problem), width, style));
        let found = try_evidence(save(&log)).unwrap().diagnostics;
        let found: Vec<_> = found.iter().map(|it| (it.address.as_str(), &it.problem, it.cut_off)).collect();
        prop_assert_eq!(found, [(&*address, &Problem::ValueChanged { planned, actual }, false)], "{}", log);
    }

    #[test]
    fn an_error_is_the_same_inside_any_wrapper(
        actual in value(),
        width in 20..200_usize,
        (name, frame) in select(&LOSSLESS[..]),
    ) {
        prop_assume!(!name.starts_with("Latin-1") || printer::cty(&actual).is_ascii());
        let problem = format!(".a: was null, but now {}", printer::cty(&actual));
        let log = frame(&printer::error(&printer::after_apply("demo_item.a", &problem), width, Style::Boxed));
        let found = evidence(&log);
        let problems: Vec<_> = found.diagnostics.into_iter().map(|it| it.problem).collect();
        prop_assert_eq!((problems, found.notes), (vec![Problem::WasNull { actual }], vec![]), "{}", log);
    }

    #[test]
    fn no_bytes_panic(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        read_fully(bytes);
    }

    #[test]
    fn no_mix_of_pieces_panics(pieces in prop::collection::vec(select(&PIECES[..]), 0..60)) {
        read_fully(pieces.concat().into());
    }

    #[test]
    fn no_damage_to_a_real_input_panics(
        sample in select(&SAMPLES[..]),
        edits in prop::collection::vec((any::<Index>(), 0..300_usize, select(&PIECES[..])), 1..6),
    ) {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, len, piece) in edits {
            let at = place.index(bytes.len());
            bytes.splice(at..(at + len).min(bytes.len()), piece.bytes());
        }
        read_fully(bytes);
    }
}

/// Quadratic work on this much text takes minutes, and unbounded recursion overflows the test's stack.
#[test]
fn no_piece_repeated_hangs_or_overflows() {
    let openings = ["", &[PIECES[0], PIECES[3]].concat(), &[PIECES[11], PIECES[12]].concat()];
    for (opening, piece) in openings.into_iter().flat_map(|opening| PIECES.map(|piece| (opening, piece))) {
        let start = Instant::now();
        read_fully([opening, &piece.repeat((1 << 17) / piece.len())].concat().into());
        assert!(start.elapsed() < Duration::from_secs(30), "{opening:?} and then {piece:?}");
    }
}
