//! The provider promises a value after apply and never fills it in.

use super::{Fit, Hypothesis, Pattern};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::phrase;
use crate::model::Kind;

pub const PATTERN: Pattern = Pattern {
    id: "unknown-left-unset",
    explain,
    foresee: None,
    decided_by: "The error would say that a value is still unknown after apply.",
};

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    inconsistency.is(Kind::StillUnknown).then(|| {
        let verdict = phrase!("The provider applied the change, but never filled in ")
            + inconsistency.subject()
            + phrase!(", which it had planned as known after apply.");
        Hypothesis::new(Fit::Proven, verdict)
            .caused_by(inconsistency.address, inconsistency.path)
            .because(phrase!("The values that it did return are saved in state."))
    })
}
