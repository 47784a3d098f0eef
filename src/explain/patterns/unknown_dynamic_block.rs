//! A `dynamic` block over an unknown collection is planned as one block, and then expands.

use super::{Fit, Hypothesis, Pattern, Prediction};
use crate::explain::clues::scene::Scene;
use crate::explain::clues::trouble::Trouble;
use crate::explain::clues::{feed, glance, shape};
use crate::explain::phrase;
use crate::model::{Change, Kind, Object, Path, Step, Value};

pub const PATTERN: Pattern = Pattern {
    id: "unknown-dynamic-block",
    explain,
    foresee: Some(foresee),
    decided_by: "Look in the configuration for a `dynamic` block here whose `for_each` is known only after apply.",
};

/// Later releases plan the whole collection as unknown.
fn plans_placeholders(scene: &Scene<'_>) -> Option<bool> {
    scene.engine_is_before(0, 15, 2)
}

/// How many fields of a block are unknown, and how many hold a real value.
fn census(block: &Value) -> (usize, usize) {
    let fields = || block.as_object().into_iter().flat_map(Object::iter).map(|(_, field)| field);
    let is_real = |field: &&Value| !field.has_unknown() && !shape::is_hollow(field);
    (fields().filter(|field| field.has_unknown()).count(), fields().filter(is_real).count())
}

/// Whether a block is unknown but for the defaults that a provider adds.
fn is_placeholder(block: &Value) -> bool {
    let (unknown, real) = census(block);
    unknown > 0 && unknown >= real
}

fn is_lone_placeholder(blocks: &Value) -> bool {
    matches!(blocks.as_list(), Some([block]) if is_placeholder(block))
}

fn explain(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    let Trouble { scene, address, path, planned, .. } = trouble;
    if !trouble.during_apply() || trouble.feed().is_constant() || trouble.is_builtin() {
        return None;
    }
    let (is_old, is_dynamic) = (plans_placeholders(scene), trouble.feed().is_unset());
    let in_plan = trouble.change.and_then(|change| change.after().at(path)).filter(|blocks| shape::is_shown(blocks));
    let has_placeholder = in_plan.and_then(Value::as_list).is_some_and(|blocks| blocks.iter().any(is_placeholder));
    let fit = match trouble.counts() {
        Some(_) if has_placeholder && (is_dynamic || is_old == Some(true)) => Fit::Traced,
        Some(_) if has_placeholder => Fit::Shaped,

        Some((1, _)) if in_plan.is_none() && is_old != Some(false) => Fit::Shaped,
        Some((1, _)) if in_plan.is_none() => Fit::Plausible,
        Some(_) if in_plan.is_none() => Fit::Remote,
        None if trouble.is(Kind::SetUncorrelated) && is_placeholder(planned) => match (census(planned), is_old) {
            (_, Some(true)) if is_dynamic => Fit::Traced,
            ((2.., 0), _) if !trouble.feed().is_set() => Fit::Shaped,
            (_, Some(false)) => Fit::Remote,
            _ => Fit::Plausible,
        },
        _ => return None,
    };
    let verdict = phrase!(
        "{} was planned with one stand-in {} block for a collection that was still unknown, and got ",
        *address,
        *path
    ) + trouble.counts().map_or(phrase!("the real ones"), |(_, actual)| phrase!("{}", actual))
        + phrase!(" during apply.");
    let hypothesis = Hypothesis::new(fit, verdict)
        .caused_by(address, path)
        .because(has_placeholder.then(|| phrase!("The plan has a block there in which most fields are unknown.")))
        .because(
            is_dynamic
                .then(|| phrase!("The plan's configuration has no such block, as is the case for `dynamic` ones.")),
        )
        .because(
            (is_old == Some(false))
                .then(|| phrase!("The engine's own bugs of this kind were fixed before your release.")),
        );
    Some(Hypothesis { covers: Some((*path).clone()), ..hypothesis.confirmed_by_replan(trouble) })
}

fn foresee(scene: &Scene<'_>) -> Vec<Prediction> {
    let mut predictions = Vec::new();
    if plans_placeholders(scene) == Some(true) {
        for change in scene.replanned().filter(|change| glance::may_have_unknown(change)) {
            let found = find_placeholder(scene, change, change.after(), &Path::default());
            predictions.extend(found.map(|path| predict(scene, change, &path)));
        }
    }
    predictions
}

fn find_placeholder(scene: &Scene<'_>, change: &Change, block: &Value, at: &Path) -> Option<Path> {
    block.as_object()?.iter().find_map(|(name, blocks)| {
        let (inner, path) = (blocks.as_list()?, at.join(Step::named(name)));
        if is_lone_placeholder(blocks) && feed::is_configured(scene, &change.address, &path) == Some(false) {
            return Some(path);
        }
        inner
            .iter()
            .enumerate()
            .find_map(|(index, block)| find_placeholder(scene, change, block, &path.join(Step::Index(index))))
    })
}

fn predict(scene: &Scene<'_>, change: &Change, path: &Path) -> Prediction {
    let verdict = phrase!(
        "{} has one unknown {} block that may stand for several, which this release of {} rejects during apply.",
        &change.address,
        path,
        scene.engine
    );
    Hypothesis::new(Fit::Plausible, verdict)
        .caused_by(&change.address, path)
        .because(phrase!("The plan's configuration has no such block, as is the case for `dynamic` ones."))
        .fails(change, path, Kind::LengthChanged)
}
