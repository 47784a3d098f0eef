//! The two ways in which a symptom starts out: from an error, or from a change that will fail.

use super::{Symptom, words};
use crate::model::{Change, Check, Diagnostic, Kind, Path, Value};

impl Symptom {
    /// No more than the error prints.
    pub(super) fn printed(error: &Diagnostic) -> Self {
        let (planned, actual) = error.problem.values();
        Self {
            diagnostic: Some(error.check),
            address: error.address.clone(),
            path: error.path.clone(),
            kind: error.problem.kind(),
            planned,
            actual,
            detail: words::detail_of(error),
            actual_is_prior: false,
            side_effect: false,
        }
    }

    /// An error at `path` that the apply of `change` is expected to raise.
    pub(super) fn expected(change: &Change, path: &Path, kind: Kind) -> Self {
        Self {
            diagnostic: Some(Check::FinalPlan),
            address: change.address.clone(),
            path: path.clone(),
            kind: Some(kind),
            planned: change.after().extract(path).filter(|_| !path.is_empty()).unwrap_or(Value::NotShown),
            actual: Value::NotShown,
            detail: None,
            actual_is_prior: false,
            side_effect: false,
        }
    }
}
