//! A report as JSON: the file, and what a link carries.

use serde::Deserialize;

use super::{FORMAT, Report};
use crate::catalogue;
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
    Newer(u64),
    #[error("This link unpacks to more than {0} MiB, the most that plandiff opens. Ask for the report as a file.")]
    TooLarge(u64),
    #[error("This report is damaged at line {line}, column {column}. Ask for it again.")]
    Damaged { line: usize, column: usize },
}

/// The JSON of a report that has been redacted.
pub struct SavedReport(pub(super) String);

impl SavedReport {
    pub fn of(report: &Safe<Report>) -> Self {
        Self(serde_json::to_string(&**report).expect("a report holds only what JSON can express"))
    }

    pub fn into_json(self) -> String {
        self.0
    }
}

pub fn from_json(json: &str) -> Result<Report, ReportError> {
    #[derive(Deserialize)]
    struct AnyFormat {
        format: u64,
    }

    // Serde's own message would quote the input.
    let damaged = |error: serde_json::Error| ReportError::Damaged { line: error.line(), column: error.column() };
    match serde_json::from_str::<AnyFormat>(json).map_err(damaged)?.format {
        newer if newer > FORMAT => Err(ReportError::Newer(newer)),
        _ => serde_json::from_str(json).map(with_trusted_links).map_err(damaged),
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
