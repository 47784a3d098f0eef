//! Finds a `dynamic` block over an unknown collection, which is planned as one block and then expands.
//!
//! ```text
//! dynamic "rule" { for_each = demo_list.new.items }
//! + rule { port = (known after apply) }
//! .rule: block count changed from 1 to 3
//! ```

use semver::Version;

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{configured_value, knowledge, names, prefilter, shape};
use crate::explain::facts::{Forecast, Ground, Mechanism};
use crate::model::{Address, Change, Kind, Object, Path, Step, Value};

pub const DETECTOR: Detector = Detector { id: "unknown-dynamic-block", explain, foresee: Some(foresee) };

/// One unknown field is any reference to a new resource. From this many, with no real one, a block looks like a stand-in.
const TELLING_UNKNOWN_FIELDS: usize = 2;
/// From this many, that is enough for a warning.
const SURE_UNKNOWN_FIELDS: usize = 4;

/// Later releases plan the whole collection as unknown.
fn plans_placeholders(apply: &Apply<'_>) -> Option<bool> {
    apply.engine_is_before(&Version::new(0, 15, 2))
}

/// How many fields of a block are unknown, and how many hold a real value.
fn count_fields(block: &Value) -> (usize, usize) {
    let fields = || block.as_object().into_iter().flat_map(Object::iter).map(|(_, field)| field);
    let is_real = |field: &&Value| !field.has_unknown() && !shape::is_hollow(field);
    (fields().filter(|field| field.has_unknown()).count(), fields().filter(is_real).count())
}

/// Whether a block is unknown but for the defaults that a provider adds.
fn is_placeholder(block: &Value) -> bool {
    let (unknown, real) = count_fields(block);
    unknown > 0 && unknown >= real
}

/// Newer engines use a placeholder only where an attribute is written as blocks. The provider then fills the fields
/// that are left out with empty values, and even those that are written as constants are unknown.
fn is_sure_placeholder(block: &Value) -> bool {
    let is_filled = |(_, field): (&str, &Value)| field.as_str() == Some("");
    matches!(count_fields(block), (SURE_UNKNOWN_FIELDS.., 0))
        && block.as_object().is_some_and(|block| block.iter().any(is_filled))
}

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, path, planned, .. } = inconsistency;
    if !inconsistency.during_apply() || inconsistency.configured().is_constant() || inconsistency.is_builtin() {
        return None;
    }
    // What the provider computes is not written as blocks of any kind.
    if knowledge::ever_changed_by_update(address.resource_type()).any(|name| name == names::first(path)) {
        return None;
    }
    let has_sources = configured_value::has_sources(apply, address);
    if has_sources && !configured_value::is_unknown_dynamic_block(apply, address, path) {
        return None;
    }
    let (is_old, is_dynamic) = (plans_placeholders(apply), has_sources || inconsistency.configured().is_unset());
    let in_plan =
        inconsistency.change.and_then(|change| change.after().at(path)).filter(|blocks| shape::is_shown(blocks));
    let has_placeholder = in_plan.and_then(Value::as_list).is_some_and(|blocks| blocks.iter().any(is_placeholder));
    let fit = match inconsistency.counts() {
        Some(_) if has_placeholder && (is_dynamic || is_old == Some(true)) => Fit::Traced,
        Some(_) if has_placeholder => Fit::Shaped,
        Some((1, _)) if in_plan.is_none() && is_old == Some(true) => Fit::Shaped,
        Some((1, _)) if in_plan.is_none() && is_old.is_none() => Fit::Typical,
        Some((1, _)) if in_plan.is_none() => Fit::Plausible,
        Some(_) if in_plan.is_none() => Fit::Remote,
        None if inconsistency.is(Kind::SetUncorrelated) && is_placeholder(planned) => {
            match (count_fields(planned), is_old) {
                (_, Some(true)) if is_dynamic => Fit::Traced,
                ((TELLING_UNKNOWN_FIELDS.., 0), _) if !inconsistency.configured().is_set() => Fit::Shaped,
                (_, Some(false)) => Fit::Remote,
                _ => Fit::Plausible,
            }
        }
        _ => return None,
    };
    let verdict = Mechanism::StandInBlock { became: inconsistency.counts().map(|(_, actual)| actual) };
    let hypothesis = Hypothesis::new(fit, verdict)
        .caused_by(address, path)
        .because(has_placeholder.then_some(Ground::MostFieldsUnknown))
        .because(is_dynamic.then(|| sign_of_dynamic(apply, address)))
        .because((is_old == Some(false)).then_some(Ground::OnlyAttributesAsBlocks));
    Some(Hypothesis { covers: Some((*path).clone()), ..hypothesis.confirmed_by_replan(inconsistency) })
}

fn sign_of_dynamic(apply: &Apply<'_>, address: &Address) -> Ground {
    if configured_value::has_sources(apply, address) { Ground::DynamicOverUnknown } else { Ground::BlockIsUnlisted }
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let test = if plans_placeholders(apply) == Some(true) { is_placeholder } else { is_sure_placeholder };
    let predict =
        |change| Some(predict(apply, change, &find_lone(apply, change, change.after(), &Path::default(), test)?));
    apply.replanned().filter(|change| prefilter::may_have_unknown_in_list(change)).filter_map(predict).collect()
}

/// The path of a list of one block that passes `test`, and that is, or may be, `dynamic`.
fn find_lone(apply: &Apply<'_>, change: &Change, block: &Value, at: &Path, test: fn(&Value) -> bool) -> Option<Path> {
    block.as_object()?.iter().find_map(|(name, blocks)| {
        let (inner, path) = (blocks.as_list()?, at.join(Step::named(name)));
        let is_dynamic = || {
            if configured_value::has_sources(apply, &change.address) {
                configured_value::is_unknown_dynamic_block(apply, &change.address, &path)
            } else {
                configured_value::is_configured(apply, &change.address, &path) == Some(false)
            }
        };
        if matches!(inner, [only] if test(only)) && is_dynamic() {
            return Some(path);
        }
        inner
            .iter()
            .enumerate()
            .find_map(|(index, block)| find_lone(apply, change, block, &path.join(Step::Index(index)), test))
    })
}

fn predict(apply: &Apply<'_>, change: &Change, path: &Path) -> Prediction {
    Hypothesis::new(Fit::Plausible, Forecast::StandInBlock)
        .caused_by(&change.address, path)
        .because(sign_of_dynamic(apply, &change.address))
        .fails(change, path, Kind::LengthChanged)
}
