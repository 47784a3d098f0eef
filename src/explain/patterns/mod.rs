//! The mechanisms behind consistency errors, one to a file. Each is known by the shape of the evidence alone.

mod computed_not_unknown;
mod core_bug;
mod core_replace_order;
mod environment_differs;
mod floating_version;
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
pub use input_changed_mid_run::{DETECTOR as INPUT_CHANGED, from_function_error};
pub use upstream_value_changed::DETECTOR as UPSTREAM_CHANGED;

use crate::explain::Symptom;
use crate::explain::clues::Fit;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::model::{Change, Kind, Path};

/// Of patterns that fit equally well, the earlier wins.
pub const ALL: [&Detector; 20] = [
    &core_replace_order::DETECTOR,
    &missing_after_create::DETECTOR,
    &unknown_left_unset::DETECTOR,
    &floating_version::DETECTOR,
    &upstream_value_changed::DETECTOR,
    &merged_tags_unknown::DETECTOR,
    &environment_differs::DETECTOR,
    &unknown_forces_replace::DETECTOR,
    &unknown_dynamic_block::DETECTOR,
    &unknown_planned_as_empty::DETECTOR,
    &new_attribute_default::DETECTOR,
    &list_reordered::DETECTOR,
    &null_vs_empty::DETECTOR,
    &value_normalised::DETECTOR,
    &input_changed_mid_run::DETECTOR,
    &computed_not_unknown::DETECTOR,
    &set_element_mismatch::DETECTOR,
    &not_read_back::DETECTOR,
    &server_filled_value::DETECTOR,
    &core_bug::DETECTOR,
];

pub fn by_id(id: &str) -> Option<&'static Detector> {
    ALL.into_iter().find(|pattern| pattern.id == id)
}

/// Recognises one pattern.
pub struct Detector {
    /// Its id in the catalogue, which holds its description and remedies.
    pub id: &'static str,
    /// What it makes of an inconsistency; `None` if it cannot be the reason.
    pub explain: fn(&Inconsistency<'_>) -> Option<Hypothesis>,
    /// Finds its signs in a plan that is yet to be applied.
    pub foresee: Option<fn(&Apply<'_>) -> Vec<Prediction>>,
}

/// A failure that a plan foretells.
///
/// A fit of `Traced` is a proof from the plan and the catalogue, and makes it likely. `Shaped` does so only on a release
/// that is known to have the bug, and `Plausible` never.
pub struct Prediction {
    pub hypothesis: Hypothesis,
    pub symptom: Symptom,
}

impl Hypothesis {
    /// The prediction that apply will stop with that kind of error at `path`.
    pub(in crate::explain) fn fails(self, change: &Change, path: &Path, kind: Kind) -> Prediction {
        Prediction { hypothesis: self, symptom: Symptom::expected(change, path, kind) }
    }
}
