//! Finds a version that is not pinned, and so is looked up again during apply.
//!
//! ```text
//! chart   = "greeter"   # and no version
//! + version = "1.2.0"
//! .version: was "1.2.0", but now "1.3.0"
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::explain::clues::configured_value::ConfiguredValue;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::names;
use crate::explain::facts::{Ground, Mechanism};
use crate::model::{Expression, Value};

pub const DETECTOR: Detector = Detector { id: "floating-version", explain, foresee: None };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, path, ref planned, ref actual, .. } = *inconsistency;
    let is_newer = release(planned)? < release(actual)?;
    if !inconsistency.during_apply() || !is_newer || !names::is_release(names::last(path)) || inconsistency.is_builtin()
    {
        return None;
    }
    let configured = inconsistency.configured();
    let is_range =
        |expression: &Expression| matches!(expression, Expression::Constant(value) if value.differs(planned));
    let (fit, ground) = match configured {
        _ if configured.uses_a_change(apply) => return None,
        // The provider may have kept the old version only because it could not look up the new one yet.
        _ if !inconsistency.unknown_inputs().is_empty() => (Fit::Plausible, None),
        _ if inconsistency.change.is_none() && !configured.is_constant() && !configured.reads_the_world() => {
            (Fit::Typical, None)
        }
        ConfiguredValue::Unset if inconsistency.is_computed() => (Fit::Traced, Some(Ground::NoVersion(path.clone()))),
        ConfiguredValue::Set { arguments, .. } if configured.is_constant() => {
            arguments.iter().find(|argument| is_range(&argument.expression))?;
            (Fit::Traced, Some(Ground::VersionRange(path.clone())))
        }
        _ if configured.is_fixed(apply) => (Fit::Traced, Some(Ground::VersionIsFixed(path.clone()))),
        _ if configured.reads_the_world() => return None,
        _ => (Fit::Typical, None),
    };
    let hypothesis = Hypothesis::new(fit, Mechanism::Unpinned).caused_by(address, path);
    Some(hypothesis.because(ground).because(Ground::PlansDoNotPin).confirmed_by_replan(inconsistency))
}

/// The numbers of a release such as `v1.2.0-rc1`. A bare number is more often a revision.
fn release(value: &Value) -> Option<Vec<u64>> {
    let numbers = value.as_str()?.trim_start_matches('v').split(['-', '+']).next()?;
    numbers.contains('.').then(|| numbers.split('.').map(|number| number.parse().ok()).collect())?
}
