//! Another resource planned a value as known, changed it during apply, and so misled the one that uses it.

mod copied_nulls;
mod echo;
mod stale_uses;

use super::{Fit, Hypothesis, Pattern, Prediction};
use crate::explain::clues::culprit::{self, Culprit, Tie};
use crate::explain::clues::feed::Feed;
use crate::explain::clues::scene::Scene;
use crate::explain::clues::trouble::{self, Trouble};
use crate::explain::clues::{names, shape};
use crate::explain::{Phrase, phrase};
use crate::lists::PushAll;
use crate::model::{Action, Kind, Step};

pub const PATTERN: Pattern = Pattern {
    id: "upstream-value-changed",
    explain,
    foresee: Some(foresee),
    decided_by: "The plan as JSON would show which resource this value comes from, and a second plan whether it changed there.",
};

fn foresee(scene: &Scene<'_>) -> Vec<Prediction> {
    let mut predictions = stale_uses::foresee(scene);
    predictions.push_all(copied_nulls::foresee(scene));
    predictions
}

fn explain(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    if !trouble.during_apply() || !trouble.is_about_content() {
        return None;
    }
    match (culprit::find(trouble), unnamed(trouble)) {
        (Some(culprit), Some(unnamed)) if unnamed.fit > culprit.fit => {
            Some(Hypothesis { fit: unnamed.fit, ..named(trouble, &culprit) })
        }
        (Some(culprit), _) => Some(named(trouble, &culprit)),
        (None, unnamed) => unnamed.map(|unnamed| echo::trace(trouble).unwrap_or(unnamed)),
    }
}

fn named(trouble: &Trouble<'_>, culprit: &Culprit) -> Hypothesis {
    let Culprit { address, path, was, now, .. } = culprit;
    let action = |address| trouble.scene.change(address).map(|change| change.action);
    let is_silent = action(trouble.address) == Some(Action::NoOp);
    let outcome = if is_silent {
        "so {} kept the old value without any error."
    } else {
        "and {} was planned with the old value."
    };
    let values = trouble::old_and_new(path, was, now);
    let verdict = phrase!("{} changed its {}", address, path)
        + values.clone()
        + phrase!(" during apply without having planned to, ")
        + phrase!(outcome, trouble.address);
    let became = match () {
        () if !values.terms.is_empty() => phrase!("changed") + values,
        () if action(address).is_some_and(Action::creates) => {
            phrase!("planned as ") + trouble::quote_or(path, was, "known") + phrase!(", but changed")
        }
        () => phrase!("planned as unchanged, but changed"),
    };
    let hypothesis = Hypothesis::new(culprit.fit, verdict)
        .caused_by(address, path)
        .because(tie_evidence(trouble, culprit))
        .because(culprit.witness.map(|witness| witness.evidence(address)))
        .because(
            trouble
                .is_reported()
                .then(|| phrase!("The error names {}, but that only uses the value.", trouble.address)),
        )
        .at(address, path, became);
    // The guess is the step out of the culprit: a local is known to feed the blamed attribute.
    let mut hypothesis = hypothesis.through(&culprit.via).at(
        trouble.address,
        trouble.path,
        phrase!(if is_silent { "kept the old value" } else { "planned with the old value" }),
    );
    hypothesis.chain[1].inferred = culprit.tie != Tie::Reference;
    hypothesis
}

fn tie_evidence(trouble: &Trouble<'_>, culprit: &Culprit) -> Phrase {
    let Culprit { address, path, .. } = culprit;
    let link = match culprit.tie {
        Tie::Reference => phrase!("The configuration feeds {} from {}", trouble.path, address),
        Tie::State => phrase!("No input shows a reference, but state records a dependency on {}", address),
        Tie::Relevant => {
            phrase!("No input shows a reference, but the plan lists {} among what its changes depend on", address)
        }
        Tie::Values => phrase!("No input shows a reference, but {} changed in the same run", address),
    };
    let holds = culprit.carried && shape::is_real(&culprit.was);
    link + if holds { phrase!(", and the planned value holds its {}.", path) } else { phrase!(".") }
}

/// No input shows where the value comes from, so its shape is all there is to go by.
fn unnamed(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    let Trouble { scene, planned, actual, path, .. } = trouble;
    let has_references = scene.plan.is_some() && !matches!(trouble.feed(), Feed::Unseen);
    let is_ruled_out = has_references && !trouble.feed_has_gap() || trouble.feed().is_constant();
    if is_ruled_out || !scene.may_have_culprit(trouble.may_hold_blank()) {
        return None;
    }
    let are_real = shape::is_real(planned) && shape::is_real(actual);
    // Providers do not make up the entries of a map that the user writes.
    let is_passed_through = trouble.is_builtin()
        || matches!(path.last(), Some(Step::Key(_))) && names::merged_from(names::first(path)).is_none();
    let (fit, evidence) = match () {
        () if are_real && shape::moved_on(planned, actual) => {
            (Fit::Shaped, "Only a version in the value differs, as after an update of what it names.")
        }
        () if has_references => (Fit::Remote, "No resource in the plan was found to hold the old value."),
        () if are_real && names::is_identifier(names::last(path)) => {
            (Fit::Typical, "The attribute holds the identifier of another object.")
        }
        () if trouble.is_builtin() && trouble.is(Kind::WasNull) && shape::is_blank(actual) => (
            Fit::Shaped,
            "This resource only stores what it is given, and older providers turn null into an empty value on create.",
        ),
        () if are_real || is_passed_through || trouble.is(Kind::SensitiveChanged) => (
            Fit::Plausible,
            "A provider seldom changes a configured value by itself, so it was probably given another.",
        ),
        () => (Fit::Remote, "An input may have changed."),
    };
    let verdict = trouble.subject()
        + phrase!(" changed")
        + trouble.old_and_new()
        + phrase!(
            " during apply, probably because it comes from another resource, which changed it without having planned to."
        );
    Some(Hypothesis::new(fit, verdict).because(phrase!(evidence)))
}
