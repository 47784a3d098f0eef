//! Finds a resource that planned a value as known, changed it during apply, and so misled the one that uses it.
//!
//! ```text
//! job = demo_job.render.arn
//! demo_job.render: Modifications complete after 0s [id=render:3]
//! .job: was "render:2", but now "render:3"
//! ```

mod copied_nulls;
mod echo;
mod stale_uses;

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::eval::{Origin, Source};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::{self, ConfiguredValue};
use crate::explain::clues::culprit::{self, Connection, Culprit};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{names, shape};
use crate::explain::facts::{Ground, Mechanism, Moved, Note};
use crate::model::{Action, Kind, Step};

pub const DETECTOR: Detector = Detector { id: "upstream-value-changed", explain, foresee: Some(foresee) };

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let mut predictions = stale_uses::foresee(apply);
    predictions.extend(copied_nulls::foresee(apply));
    predictions
}

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    if !inconsistency.during_apply() || !inconsistency.is_about_content() {
        return None;
    }
    match (culprit::find(inconsistency), unnamed(inconsistency)) {
        (Some(culprit), Some(unnamed)) if unnamed.fit > culprit.fit && culprit.fit > Fit::Remote => {
            Some(Hypothesis { fit: unnamed.fit, ..named(inconsistency, &culprit) })
        }
        (Some(culprit), _) => Some(named(inconsistency, &culprit)),
        (None, unnamed) => unnamed.map(|unnamed| echo::trace(inconsistency).unwrap_or(unnamed)),
    }
}

fn named(inconsistency: &Inconsistency<'_>, culprit: &Culprit) -> Hypothesis {
    let Culprit { address, path, was, now, .. } = culprit;
    let action = |address| inconsistency.apply.change(address).map(|change| change.action);
    let is_silent = action(inconsistency.address) == Some(Action::NoOp);
    let moved = Moved { address: address.clone(), path: path.clone(), was: was.clone(), now: now.clone() };
    let became = Note::Moved { moved: moved.clone(), is_new: action(address).is_some_and(Action::creates) };
    let verdict = Mechanism::Upstream { moved, twin: culprit.twin.clone(), is_silent };
    let configured = inconsistency.configured();
    let is_only_way = culprit.fit == Fit::Plausible
        && configured.is_proven()
        && !configured.reads_the_world()
        && configured.unknown_source(inconsistency.apply).is_none()
        && inconsistency.had_only_known_inputs();
    let fit = if is_only_way { Fit::Shaped } else { culprit.fit };
    let hypothesis = Hypothesis::new(fit, verdict)
        .caused_by(address, path)
        .because(is_only_way.then_some(Ground::NoOtherWayIn))
        .because(connection(inconsistency, culprit))
        .because(culprit.twin.as_ref().map(|twin| Ground::TwinAttributes(path.clone(), twin.clone())))
        .because(culprit.witness.map(|witness| Ground::Witnessed(witness, address.clone())))
        .because(inconsistency.is_reported().then(|| Ground::OnlyUsesIt(inconsistency.address.clone())))
        .at(address, path, became);
    // Only the first step is a guess. From the local on, references show the way.
    let mut hypothesis = hypothesis.through(&culprit.via).at(
        inconsistency.address,
        inconsistency.path,
        if is_silent { Note::KeptOldValue } else { Note::PlannedWithOldValue },
    );
    hypothesis.chain[1].inferred = culprit.connection != Connection::Reference;
    match &culprit.rival {
        Some(rival) => hypothesis.doubted(Ground::Rival(rival.clone())),
        None => hypothesis,
    }
}

fn connection(inconsistency: &Inconsistency<'_>, culprit: &Culprit) -> Ground {
    Ground::Connected {
        by: culprit.connection,
        blamed: inconsistency.path.clone(),
        culprit: culprit.address.clone(),
        held: (culprit.carried && shape::is_real(&culprit.was)).then(|| culprit.path.clone()),
    }
}

/// No input shows the value in another resource, so its shape is all there is to go by.
fn unnamed(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, planned, actual, path, .. } = inconsistency;
    let has_references = apply.plan.is_some() && !matches!(inconsistency.configured(), ConfiguredValue::Unseen);
    let is_ruled_out = has_references && !inconsistency.has_untraced_input()
        || inconsistency.configured().is_constant()
        || inconsistency.is_computed();
    if is_ruled_out || !apply.may_have_culprit(inconsistency.may_hold_blank()) {
        return None;
    }
    let are_real = shape::is_real(planned) && shape::is_real(actual);
    // Providers do not make up the entries of a map that the user writes.
    let is_passed_through = inconsistency.is_builtin()
        || matches!(path.last(), Some(Step::Key(_))) && names::merged_from(names::first(path)).is_none();
    let text = shape::scalar_text(planned).unwrap_or_default();
    let is_revision = shape::ends_in_version(text) || names::is_revision(names::last(path)) && shape::is_integer(text);
    let (fit, ground) = match () {
        () if are_real && is_revision && shape::moved_on(planned, actual) => (Fit::Shaped, Ground::OnlyRevisionDiffers),
        () if has_references && apply.plan_is_whole() => (Fit::Remote, Ground::NoHolderFound),
        () if are_real && shape::moved_on(planned, actual) => (Fit::Typical, Ground::OnlyNumberRose),
        () if are_real && names::is_identifier(names::last(path)) => (Fit::Typical, Ground::HoldsIdentifier),
        () if inconsistency.is_builtin() && inconsistency.is(Kind::WasNull) && shape::is_blank(actual) => {
            (Fit::Shaped, Ground::StoresWhatItIsGiven)
        }
        () if are_real || is_passed_through || inconsistency.is(Kind::SensitiveChanged) => {
            (Fit::Plausible, Ground::ProvidersKeepArguments)
        }
        () => (Fit::Remote, Ground::InputMayHaveChanged),
    };
    let hypothesis = Hypothesis::new(fit, Mechanism::UnnamedUpstream).because(ground);
    let mut unseen =
        inconsistency.configured().sources().iter().filter(|source| configured_value::is_unseen(apply, source));
    Some(match (unseen.next(), unseen.next()) {
        (Some(way @ Source { origin: Origin::Resource(source, attribute), .. }), None) => hypothesis
            .caused_by(source, attribute)
            .because(Ground::OnlyFeeder((*path).clone(), source.clone()))
            .at(source, attribute, Note::Supplies)
            .through(&way.via())
            .at(inconsistency.address, path, Note::PlannedWithOldValue),
        _ => hypothesis,
    })
}
