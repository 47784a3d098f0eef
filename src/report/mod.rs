//! The result of an analysis, as it is read, saved and shared.
//!
//! A [`Report`] that was just built holds raw values. The rest of the program meets it only through a [`Reader`],
//! which redacts whatever it hands out. The serialised form is a released format: see `docs/report-format.md`.

mod build;
mod entry;
mod file;
mod link;
mod reader;
mod section;
mod trim;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::entry::{Breach, Difference, Entry, Part};
pub use self::file::{ReportError, SavedReport, from_json};
pub use self::link::{from_link, to_link};
pub use self::reader::{ComparisonOutline, LivePlan, Mention, PlanOutline, Reader, Unredacted};
pub use self::section::{EntryId, Scope, Section, Verb};
use crate::diff::{Relation, Warning};
use crate::explain::{Aftermath, Finding};
use crate::model::{Address, Change, Check, Engine, Kind, Path, PlanForm, Versions, saved};
use crate::redact::redact_fields;

/// The format that this release writes, and the newest that it reads.
const FORMAT: usize = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    format: usize,
    /// The release that wrote it. This member is also what marks a JSON file as a report.
    plandiff: String,
    #[serde(deserialize_with = "saved::known_or_default")]
    scope: Scope,
    #[serde(deserialize_with = "saved::known_or_default")]
    engine: Engine,
    versions: Versions,
    findings: Vec<Finding>,
    aftermath: Option<Aftermath>,
    #[serde(deserialize_with = "saved::known_items")]
    diagnostics: Vec<ReportedError>,
    other_errors: Vec<OtherError>,
    notes: Vec<String>,
    /// A, then B.
    plans: Vec<PlanReport>,
    comparison: Option<ComparisonReport>,
}

/// A consistency error. Its values are in the finding that it is a symptom of.
#[derive(Clone, Serialize, Deserialize)]
struct ReportedError {
    diagnostic: Check,
    address: Address,
    path: Path,
    #[serde(default, deserialize_with = "saved::if_known")]
    kind: Option<Kind>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OtherError {
    pub summary: String,
    pub detail: String,
    pub address: Option<Address>,
    pub place: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct PlanReport {
    form: PlanForm,
    /// Resources without a change that are not listed.
    unchanged: usize,
    /// Changes that are not listed, because only the findings were shared.
    left_out: usize,
    resources: Rc<Vec<Change>>,
    deferred: Vec<Change>,
    drift: Vec<Change>,
    outputs: Vec<Change>,
}

#[derive(Clone, Serialize, Deserialize)]
struct ComparisonReport {
    relation: Relation,
    #[serde(deserialize_with = "saved::known_items")]
    warnings: Vec<Warning>,
    /// Resources that are the same in both plans.
    same: usize,
    /// Differences that are not listed, because only the findings were shared.
    left_out: usize,
    resources: Vec<Difference>,
    outputs: Vec<Difference>,
}

redact_fields!(Report { versions, findings, aftermath, diagnostics, other_errors, notes, plans, comparison }
    harmless { format, plandiff, scope, engine });
redact_fields!(ReportedError { address, path } harmless { diagnostic, kind });
redact_fields!(OtherError { summary, detail, address, place });
redact_fields!(PlanReport { resources, deferred, drift, outputs } harmless { form, unchanged, left_out });
redact_fields!(ComparisonReport { resources, outputs } harmless { relation, warnings, same, left_out });
