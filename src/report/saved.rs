//! A report as JSON: the file, and what a link carries.

use super::format::{Members, Stored};
use super::{FORMAT, Report};
use crate::catalogue;
use crate::json::{self, Cursor};
use crate::redact::Safe;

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
        let mut json = String::new();
        report.store(&mut json);
        Self(json)
    }

    pub fn into_json(self) -> String {
        self.0
    }
}

pub fn from_json(json: &str) -> Result<Report, ReportError> {
    let damaged = |error: json::Error| {
        let (line, column) = error.place_in(json);
        ReportError::Damaged { line, column }
    };
    match Members::load(&mut Cursor::new(json)).and_then(|members| members.always("format")).map_err(damaged)? {
        newer if newer > FORMAT => Err(ReportError::Newer(newer)),
        _ => Report::load(&mut Cursor::new(json)).map(with_trusted_links).map_err(damaged),
    }
}

/// A report is a stranger's text. Only the catalogue says where a known issue is, also when the report is passed on.
fn with_trusted_links(mut report: Report) -> Report {
    for found in report.findings.iter_mut().flat_map(|finding| &mut finding.known_issues) {
        let urls = catalogue::issue(&found.id).map_or(&[][..], |issue| &issue.urls);
        if !urls.contains(&found.url) {
            found.url = urls.first().cloned().unwrap_or_default();
        }
    }
    report
}
