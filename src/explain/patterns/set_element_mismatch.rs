//! Finds a set element whose fields the provider fills in differently, so that it passes for another element.
//!
//! ```text
//! - route { hop = "gw-1", peer = "" }
//! + route { hop = (known after apply) }
//! .route: planned set element … does not correlate with any element in actual
//! ```

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::eval::Origin;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::{self, ConfiguredValue};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{functions, names, shape};
use crate::explain::facts::{Forecast, Ground, Mechanism, Note};
use crate::model::{Change, Kind, Path, Step, Value};

pub const DETECTOR: Detector = Detector { id: "set-element-mismatch", explain, foresee: Some(foresee) };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { address, path, planned, actual, .. } = inconsistency;
    let is_paired = shape::is_shown(planned) && shape::is_shown(actual);
    let (fit, ground) = match () {
        () if inconsistency.is(Kind::LengthChanged) && inconsistency.during_apply() => {
            (Fit::Plausible, Ground::SetGrew)
        }
        () if !inconsistency.is(Kind::SetUncorrelated) || inconsistency.is_builtin() => return None,
        () if planned.as_object().or(actual.as_object()).is_none() => (Fit::Plausible, Ground::FinalElementIsUnseen),
        () if is_paired && !configured_value::really_differ(Some(planned), Some(actual)) => {
            (Fit::Traced, Ground::OnlyBlankFieldsDiffer)
        }
        () if is_paired => (Fit::Plausible, Ground::RealFieldDiffers),
        () if planned.has_unknown() && inconsistency.configured().call(functions::file_read).is_some() => {
            (Fit::Typical, Ground::UnknownFieldAndFile)
        }
        () if planned.has_unknown() && inconsistency.change.is_some() => (Fit::Traced, Ground::UnknownField),
        () => (
            if planned.has_unknown() || inconsistency.after_apply() { Fit::Shaped } else { Fit::Typical },
            Ground::ElementsHaveNoIdentity,
        ),
    };
    let verdict = Mechanism::ElementMismatch;
    let hypothesis = Hypothesis::new(fit, verdict).caused_by(address, path).because(ground);
    Some(Hypothesis { covers: Some((*path).clone()), ..hypothesis })
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let predict =
        |change| configured_value::unknown_inputs(apply, change).iter().find_map(|input| predict(apply, change, input));
    apply.uncertain_updates().filter_map(predict).collect()
}

/// If the unknown field turns out unchanged, the provider answers with the old element, whose blanks are spelt otherwise.
fn predict(apply: &Apply<'_>, change: &Change, input: &Path) -> Option<Prediction> {
    let at = input.iter().rposition(|step| matches!(step, Step::Index(_))).filter(|at| at + 1 < input.len())?;
    let (set, element) = (Path::from(&input[..at]), change.after().at(&input[..=at])?.as_object()?);
    let is_respelt = |old: &Value| {
        let fields = || old.as_object().into_iter().flat_map(|old| old.zip(element));
        fields().any(|(_, old, new)| {
            old.zip(new).is_some_and(|(old, new)| new.is_null() && shape::is_blank(old) && !old.is_null())
        }) && !fields().any(|(_, old, new)| configured_value::really_differ(old, new))
    };
    let configured = ConfiguredValue::of(apply, &change.address, input);
    let Origin::Resource(source, attribute) = &configured.unknown_source(apply)?.origin else { return None };
    let action = apply.change(source)?.action;
    let may_stay = !action.creates() || action.replaces() && !names::is_identifier(names::last(attribute));
    (may_stay && change.before().at(&set)?.as_list()?.iter().any(is_respelt)).then(|| {
        Hypothesis::new(Fit::Plausible, Forecast::ElementMismatch)
            .caused_by(&change.address, &set)
            .because(Ground::EmptyFieldsPlannedAsNull)
            .fed_by_unknown(apply, &change.address, input, Note::MayStayUnchanged)
            .fails(change, &set, Kind::SetUncorrelated)
    })
}
