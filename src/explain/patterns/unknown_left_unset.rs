//! Finds a value that the provider promises after apply, and never fills in.
//!
//! ```text
//! + status = (known after apply)
//! Error: Provider returned invalid result object after apply
//! the provider still indicated an unknown value for demo_item.a.status
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::facts::{Ground, Mechanism};
use crate::model::Kind;

pub const DETECTOR: Detector = Detector { id: "unknown-left-unset", explain, foresee: None };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    inconsistency.is(Kind::StillUnknown).then(|| {
        Hypothesis::new(Fit::Proven, Mechanism::LeftUnknown)
            .caused_by(inconsistency.address, inconsistency.path)
            .because(Ground::RestIsSaved)
    })
}
