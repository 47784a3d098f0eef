//! A report as JSON: the file, and what a link carries.

use serde::Deserialize;

use super::{FORMAT, Report};
use crate::ask::Answer;
use crate::catalogue;
use crate::model::quote::is_invisible;
use crate::model::{Value, saved};
use crate::redact::Safe;

const PARTLY_NEWER: &str = "Some of this report is from a newer plandiff, and is not shown. Update plandiff to see it.";

/// Why a link or a report file cannot be opened.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReportError {
    #[error(
        "This link is cut off, as chat apps do with long ones. Ask for the whole link, or for the report as a file."
    )]
    CutOff,
    #[error("This link was altered on its way, and cannot be read. Ask for it again, or for the report as a file.")]
    Altered,
    #[error("This report is in format {0}, from a newer plandiff. This one reads format {FORMAT}: update it.")]
    Newer(usize),
    #[error("This link unpacks to more than {0} MiB, the most that plandiff opens. Ask for the report as a file.")]
    TooLarge(usize),
    #[error("This report is damaged at line {line}, column {column}. Ask for it again.")]
    Damaged { line: usize, column: usize },
}

/// The JSON of a report that has been redacted.
pub struct SavedReport(pub(super) String);

impl SavedReport {
    pub fn of(report: &Safe<Report>) -> Self {
        Self(escape_invisible(to_json(report)))
    }

    pub fn into_json(self) -> String {
        self.0
    }
}

/// The value of an answer, spelt as in a report.
pub fn value_json(answer: &Safe<Answer>) -> Option<String> {
    serde_json::to_string(&answer.value.as_ref()?.value).ok().map(escape_invisible)
}

/// JSON lets a string hold characters that rearrange the text around them, which a terminal would obey.
fn escape_invisible(json: String) -> String {
    if !json.contains(is_invisible) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_invisible(c) {
            escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn to_json(report: &Report) -> String {
    serde_json::to_string(report).expect("a report has only text for keys")
}

pub fn from_json(json: &str) -> Result<Report, ReportError> {
    #[derive(Deserialize)]
    struct Heading {
        format: usize,
    }

    let damaged = |error: serde_json::Error| ReportError::Damaged { line: error.line(), column: error.column() };
    let Heading { format } = serde_json::from_str(json).map_err(damaged)?;
    if format > FORMAT {
        return Err(ReportError::Newer(format));
    }
    let mut report: Report = serde_json::from_str(json).map_err(damaged)?;
    if !is_understood(json, &report) && !report.notes.iter().any(|note| note == PARTLY_NEWER) {
        report.notes.push(PARTLY_NEWER.into());
    }
    Ok(with_trusted_links(report))
}

/// Whether writing `report` again gives all that `json` holds. Members and words that we do not know get lost.
fn is_understood(json: &str, report: &Report) -> bool {
    let again = to_json(report);
    json == again
        || saved::parse(json).zip(saved::parse(&again)).is_some_and(|(given, again)| is_within(&given, &again))
}

fn is_within(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(part), Value::Object(whole)) => {
            part.iter().all(|(name, part)| whole.get(name).map_or(part.is_unset(), |whole| is_within(part, whole)))
        }
        (Value::List(part), Value::List(whole)) => {
            part.items.len() == whole.items.len()
                && part.items.iter().zip(&whole.items).all(|(part, whole)| is_within(part, whole))
        }
        _ => part == whole,
    }
}

/// A report is a stranger's text. Only the catalogue says where a known issue is, also when the report is passed on.
fn with_trusted_links(mut report: Report) -> Report {
    for found in report.findings.iter_mut().flat_map(|finding| &mut finding.known_issues) {
        let urls = catalogue::issue(&found.id).map_or(&[][..], |issue| &issue.urls);
        if !urls.contains(&found.url.as_str()) {
            found.url = urls.first().copied().unwrap_or_default().into();
        }
    }
    report
}
