//! Finds a value that the provider or the service spells differently.
//!
//! ```text
//! region = "West Europe"
//! Error: Provider produced inconsistent result after apply
//! .region: was "West Europe", but now "westeurope"
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::diff::Spelling;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::shape;
use crate::explain::facts::{Ground, Mechanism};
use crate::model::{Kind, Value};

pub const DETECTOR: Detector = Detector { id: "value-normalised", explain, foresee: None };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { planned, actual, .. } = inconsistency;
    if inconsistency.is_builtin()
        || inconsistency.path.is_empty()
        || shape::is_blank(planned)
        || shape::is_blank(actual)
    {
        return None;
    }
    let respelling = respelling(planned, actual);
    let fit = match respelling {
        Some(_)
            if inconsistency.configured().is_constant()
                || inconsistency.after_apply() && inconsistency.configured().is_set() =>
        {
            Fit::Traced
        }
        Some(_) => Fit::Shaped,
        None if !inconsistency.after_apply() || inconsistency.is_computed() => return None,
        None if inconsistency.is(Kind::ValueChanged) => Fit::Plausible,
        None if inconsistency.is(Kind::SensitiveChanged) || inconsistency.is(Kind::TypeChanged) => Fit::Remote,
        None => return None,
    };
    let hypothesis = Hypothesis::new(fit, Mechanism::Respelt(inconsistency.error.check));
    Some(hypothesis.caused_by(inconsistency.address, inconsistency.path).because(respelling.map(Ground::DiffersOnlyIn)))
}

/// How two values that mean the same differ.
fn respelling(left: &Value, right: &Value) -> Option<Spelling> {
    match (left.unmarked(), right.unmarked()) {
        (Value::Object(left), Value::Object(right)) => {
            all_respelt(left.zip(right).map(|(_, left, right)| left.zip(right)))
        }
        (Value::List(left), Value::List(right)) if left.items.len() == right.items.len() => {
            all_respelt(left.items.iter().zip(&right.items).map(Some))
        }
        _ => Spelling::between(shape::scalar_text(left)?, shape::scalar_text(right)?),
    }
}

fn all_respelt<'v>(pairs: impl Iterator<Item = Option<(&'v Value, &'v Value)>>) -> Option<Spelling> {
    let mut found = None;
    for pair in pairs {
        let (left, right) = pair?;
        if left.differs(right) && !left.is_unknown() {
            found = Some(respelling(left, right)?);
        }
    }
    found
}
