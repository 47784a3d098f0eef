//! Text or bytes in, evidence out. Every test goes through [`read`].

mod errors;
mod files;
mod framed;
mod framings;
mod logs;
mod outline;
mod plan_text;
mod printer;
mod properties;
mod versions;

use super::{Input, InputError, read};
use crate::model::Evidence;

fn try_evidence(bytes: impl Into<Vec<u8>>) -> Result<Evidence, InputError> {
    match read(bytes.into())? {
        Input::Evidence(reading) => Ok(reading.merged()),
        Input::Report(_) | Input::Link(_) => panic!("taken for a report"),
    }
}

fn evidence(text: &str) -> Evidence {
    try_evidence(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// All that is read from an input, or why it is refused.
fn outcome(bytes: impl Into<Vec<u8>>) -> String {
    try_evidence(bytes).map_or_else(|error| format!("refused: {error:?}"), |evidence| outline::all(&evidence))
}

/// One line for each consistency error.
fn errors_in(text: &str) -> String {
    let lines = |evidence: Evidence| evidence.diagnostics.iter().map(outline::diagnostic).collect::<Vec<_>>();
    try_evidence(text).map_or_else(|error| format!("refused: {error:?}"), |evidence| lines(evidence).join("\n"))
}

/// Compares every row of a table, as (name, found, expected), so that one run shows all that differ.
#[track_caller]
fn assert_rows<Name: AsRef<str>, Expected: AsRef<str>>(rows: impl IntoIterator<Item = (Name, String, Expected)>) {
    let describe = |(name, found, expected): (Name, String, Expected)| {
        let (name, expected) = (name.as_ref(), expected.as_ref());
        let same = found.lines().zip(expected.lines()).take_while(|(found, expected)| found == expected).count();
        let [line, wanted] = [&found, expected].map(|text| text.lines().nth(same).unwrap_or("(nothing)"));
        (found != expected).then(|| format!("{name}\n  line {}\n  found    {line}\n  expected {wanted}", same + 1))
    };
    let wrong: Vec<_> = rows.into_iter().filter_map(describe).collect();
    assert!(wrong.is_empty(), "{} rows differ:\n{}", wrong.len(), wrong.join("\n"));
}
