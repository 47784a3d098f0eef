//! Foresees the copying of a new resource's nulls, which older providers turn into `""`, `0` or `false` on create.

use crate::eval::{Origin, Role, Source};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::{configured_value, names, prefilter};
use crate::explain::facts::{Forecast, Ground, Note};
use crate::explain::patterns::{Fit, Hypothesis, Prediction};
use crate::model::{Argument, Change, Expression, Kind, Path, Value};

pub fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let Some(tracer) = apply.tracer else { return Vec::new() };
    let predict = |user: &Change| {
        let block = tracer.block(&user.address).filter(|block| prefilter::may_set(block, user, has_null))?;
        let mut arguments = block.arguments.iter().filter(|argument| {
            !matches!(argument.expression, Expression::Constant(_))
                && prefilter::may_be_planned(user, &argument.path, has_null)
        });
        arguments.find_map(|argument| {
            tracer
                .sources(&user.address, &argument.expression)
                .iter()
                .find_map(|source| predict(apply, user, argument, source))
        })
    };
    apply.replanned().filter(|user| prefilter::may_mention(user, "null")).filter_map(predict).collect()
}

fn has_null(json: &str) -> bool {
    json.contains("null")
}

fn predict(apply: &Apply<'_>, user: &Change, argument: &Argument, source: &Source) -> Option<Prediction> {
    let Origin::Resource(address, attribute) = &source.origin else { return None };
    if source.role != Role::Supplies || configured_value::is_ignored(apply, user, &argument.path) {
        return None;
    }
    // The engine's own resources keep their nulls.
    let created =
        apply.change(address).filter(|change| change.action.creates() && change.provider_name() != "terraform")?;
    let planned = user.after().at(&argument.path)?;
    let (null, copy) = if attribute.is_empty() {
        copied_object(created.after(), planned)?
    } else {
        (attribute.clone(), copied_value(user, planned)?)
    };
    if !created.after().at(&null)?.is_null() || configured_value::is_configured(apply, address, &null)? {
        return None;
    }
    let path: Path = argument.path.iter().chain(copy.iter()).cloned().collect();
    let verdict = Forecast::CopiedNull { source: address.clone(), null: null.clone() };
    let hypothesis = Hypothesis::new(Fit::Plausible, verdict)
        .caused_by(address, &null)
        .because(Ground::LegacyFillsNulls)
        .at(address, &null, Note::PlannedAsNull)
        .through(&source.via())
        .at(&user.address, &path, Note::CopiesNull);
    Some(hypothesis.fails(user, &path, Kind::WasNull))
}

/// A null attribute of `object`, and where `planned` has it in a copy of the whole object.
fn copied_object(object: &Value, planned: &Value) -> Option<(Path, Path)> {
    let attributes = object.as_object()?;
    let mut found = None;
    planned.for_each_leaf(&mut |path, leaf| {
        let name = names::last(path);
        if found.is_none() && leaf.is_null() && name != "timeouts" && attributes.get(name).is_some_and(Value::is_null) {
            let copy = path.split_last().and_then(|(_, parent)| planned.at(parent)).and_then(Value::as_object);
            found = copy.filter(|copy| copy.len() == attributes.len()).map(|_| (Path::attribute(name), path.clone()));
        }
    });
    found
}

/// Where a null is kept as it is. Most providers do not tell an attribute that is null from one that is empty.
fn copied_value(user: &Change, planned: &Value) -> Option<Path> {
    let mut found = None;
    planned.for_each_leaf(&mut |path, leaf| {
        let is_in_json = leaf.as_str().and_then(Value::embedded_in).is_some_and(|json| json.any(&Value::is_null));
        if found.is_none() && (is_in_json || leaf.is_null() && user.provider_name() == "terraform") {
            found = Some(path.clone());
        }
    });
    found
}
