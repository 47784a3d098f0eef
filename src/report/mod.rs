//! The result of an analysis, as it is read, saved and shared.
//!
//! A [`Report`] that was just built holds raw values. The rest of the program meets it only through a [`Reader`],
//! which redacts whatever it hands out. The serialised form is a released format: see `docs/reference/report-format.md`.

mod build;
mod entry;
mod file;
mod link;
mod mentions;
mod other_error;
mod reader;
mod section;
mod trim;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::build::{Notes, Standing, UnitAnalysis};
pub use self::entry::{Breach, Difference, Entry, Part};
pub use self::file::{ReportError, SavedReport, from_json, value_json};
pub use self::link::{from_link, to_link};
pub use self::other_error::OtherError;
pub use self::reader::{
    AffectedItem, Audience, CauseOutline, ComparisonOutline, EditOutlines, Extras, PlanOutline, Reader, Unredacted,
    loses_data,
};
pub use self::section::{EntryId, Scope, Section, Verb};
use crate::baseline::SourceEdit;
use crate::diff::{Relation, Warning};
use crate::explain::{Aftermath, Finding};
use crate::model::{Address, Change, Check, Engine, Kind, Path, PlanForm, Runner, Unit, Versions, saved};
use crate::redact::redact_fields;
use crate::why::{Cause, Rename};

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
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "saved::if_known")]
    runner: Option<Runner>,
    /// Empty unless the inputs have units.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    units: Vec<Unit>,
    /// Those of the units that have no plan: they failed, were locked or did not run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unplanned: Vec<Unit>,
    versions: Versions,
    findings: Vec<Finding>,
    /// That of the first unit that failed.
    aftermath: Option<Aftermath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more_aftermaths: Vec<Aftermath>,
    /// The log shows that the one plan of each unit was applied, and has no error.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    apply_completed: bool,
    #[serde(deserialize_with = "saved::known_items")]
    diagnostics: Vec<ReportedError>,
    other_errors: Vec<OtherError>,
    notes: Vec<String>,
    /// What was not read or examined. Each is also a note, unless it is evident.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gaps: Vec<String>,
    /// A, then B.
    plans: Vec<PlanReport>,
    comparison: Option<ComparisonReport>,
}

/// A consistency error. Its values are in the finding that it is a symptom of.
#[derive(Clone, Serialize, Deserialize)]
struct ReportedError {
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<Unit>,
    diagnostic: Check,
    address: Address,
    path: Path,
    #[serde(default, deserialize_with = "saved::if_known")]
    kind: Option<Kind>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct PlanReport {
    form: PlanForm,
    /// Planning failed, in at least one unit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    errored: bool,
    /// Resources without a change that are not listed.
    unchanged: usize,
    /// Changes that are not listed, because only the findings were shared.
    left_out: usize,
    resources: Rc<Vec<Change>>,
    /// In an export: the resources without a change that a finding names. `resources` is then the plan's alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    involved: Vec<Change>,
    deferred: Vec<Change>,
    drift: Vec<Change>,
    /// Changes made outside that the engine does not report, and that are not listed.
    #[serde(default)]
    minor_drift: usize,
    outputs: Vec<Change>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    invocations: Vec<Change>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failed_checks: Vec<Change>,
    /// These three are filled in when the report is exported. Until then, the [`Reader`] works them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    causes: Vec<Cause>,
    #[serde(default)]
    moves: Vec<Rename>,
    /// A limit cut the search for causes short.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lacks_causes: bool,
    /// `None` without a baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source_edits: Option<Vec<SourceEdit>>,
    /// The changes that none of those edits explains, or not wholly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unexplained: Vec<Cause>,
}

#[derive(Clone, Serialize, Deserialize)]
struct ComparisonReport {
    relation: Relation,
    #[serde(deserialize_with = "saved::known_items")]
    warnings: Vec<Warning>,
    /// Plan A destroys what B does not, and nothing shows that B takes its place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    a_still_destroys: bool,
    /// Resources that are the same in both plans.
    same: usize,
    /// Differences that are not listed, because only the findings were shared.
    left_out: usize,
    resources: Vec<Difference>,
    outputs: Vec<Difference>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    invocations: Vec<Difference>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failed_checks: Vec<Difference>,
}

impl PlanReport {
    fn parts(&self) -> [(Part, &[Change]); 7] {
        [
            (Part::Resources, &self.resources),
            (Part::Resources, &self.involved),
            (Part::Deferred, &self.deferred),
            (Part::Drift, &self.drift),
            (Part::Outputs, &self.outputs),
            (Part::Invocations, &self.invocations),
            (Part::FailedChecks, &self.failed_checks),
        ]
    }

    fn lists_mut(&mut self) -> [&mut Vec<Change>; 7] {
        let Self { resources, involved, deferred, drift, outputs, invocations, failed_checks, .. } = self;
        [Rc::make_mut(resources), involved, deferred, drift, outputs, invocations, failed_checks]
    }
}

impl ComparisonReport {
    fn parts(&self) -> [(Part, &[Difference]); 4] {
        [
            (Part::Resources, &self.resources),
            (Part::Outputs, &self.outputs),
            (Part::Invocations, &self.invocations),
            (Part::FailedChecks, &self.failed_checks),
        ]
    }

    fn lists_mut(&mut self) -> [&mut Vec<Difference>; 4] {
        [&mut self.resources, &mut self.outputs, &mut self.invocations, &mut self.failed_checks]
    }
}

redact_fields!(Report { units, unplanned, versions, findings, aftermath, more_aftermaths, diagnostics, other_errors, notes, gaps, plans,
    comparison }
    harmless { apply_completed, format, plandiff, scope, engine, runner });
redact_fields!(ReportedError { unit, address, path } harmless { diagnostic, kind });
redact_fields!(PlanReport { resources, involved, deferred, drift, outputs, invocations, failed_checks, causes, moves,
    source_edits, unexplained }
    harmless { lacks_causes, form, errored, minor_drift, unchanged, left_out });
redact_fields!(ComparisonReport { resources, outputs, invocations, failed_checks }
    harmless { relation, warnings, a_still_destroys, same, left_out });
