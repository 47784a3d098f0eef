//! The mechanisms behind consistency errors, one to a file. Each is known by the shape of the evidence alone.

mod computed_not_unknown;
mod core_bug;
mod core_replace_order;
mod hypothesis;
mod input_changed_mid_run;
mod list_reordered;
mod merged_tags_unknown;
mod missing_after_create;
mod new_attribute_default;
mod not_read_back;
mod null_vs_empty;
mod server_filled_value;
mod set_element_mismatch;
mod unknown_dynamic_block;
mod unknown_forces_replace;
mod unknown_left_unset;
mod unknown_planned_as_empty;
mod upstream_value_changed;
mod value_normalised;

pub use hypothesis::Hypothesis;
pub use input_changed_mid_run::{PATTERN as INPUT_CHANGED, from_function_error};
pub use upstream_value_changed::PATTERN as UPSTREAM_CHANGED;

use crate::explain::Symptom;
use crate::explain::clues::Fit;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::model::{Change, Check, Kind, Path, Value};

/// Of patterns that fit equally well, the earlier wins.
pub const ALL: [&Pattern; 18] = [
    &core_replace_order::PATTERN,
    &missing_after_create::PATTERN,
    &unknown_left_unset::PATTERN,
    &upstream_value_changed::PATTERN,
    &merged_tags_unknown::PATTERN,
    &unknown_forces_replace::PATTERN,
    &unknown_dynamic_block::PATTERN,
    &unknown_planned_as_empty::PATTERN,
    &new_attribute_default::PATTERN,
    &list_reordered::PATTERN,
    &null_vs_empty::PATTERN,
    &value_normalised::PATTERN,
    &input_changed_mid_run::PATTERN,
    &computed_not_unknown::PATTERN,
    &set_element_mismatch::PATTERN,
    &not_read_back::PATTERN,
    &server_filled_value::PATTERN,
    &core_bug::PATTERN,
];

pub struct Pattern {
    /// Its id in the catalogue, which holds its description and remedies.
    pub id: &'static str,
    /// What it makes of an inconsistency; `None` if it cannot be the reason.
    pub explain: fn(&Inconsistency<'_>) -> Option<Hypothesis>,
    /// Finds its signs in a plan that is yet to be applied.
    pub foresee: Option<fn(&Apply<'_>) -> Vec<Prediction>>,
    /// What would tell it from other patterns.
    pub decided_by: &'static str,
}

/// A failure that a plan foretells.
///
/// A fit of `Traced` is a proof from the structure of the plan, and makes it likely. `Shaped` does so only on a release
/// that is known to have the bug, and `Plausible` never.
pub struct Prediction {
    pub hypothesis: Hypothesis,
    pub symptom: Symptom,
}

impl Hypothesis {
    /// The prediction that apply will stop with that kind of error at `path`.
    fn fails(self, change: &Change, path: &Path, kind: Kind) -> Prediction {
        let planned = change.after().extract(path).filter(|_| !path.is_empty()).unwrap_or(Value::NotShown);
        let symptom = Symptom {
            diagnostic: Some(Check::FinalPlan),
            address: change.address.clone(),
            path: path.clone(),
            kind: Some(kind),
            planned,
            actual: Value::NotShown,
            detail: None,
            actual_is_prior: false,
            side_effect: false,
        };
        Prediction { hypothesis: self, symptom }
    }
}
