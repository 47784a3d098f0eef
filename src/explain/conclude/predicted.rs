//! Findings from a plan that is yet to be applied, and what is left of them once it has been.

use super::draft::{Draft, Drafts};
use super::reproduced;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::{Fit, names};
use crate::explain::facts::{Detail, Ground, Mechanism, Moved, Note, Verdict};
use crate::explain::patterns::{self, Prediction};
use crate::explain::{Basis, Confidence, Finding, Symptom};
use crate::hash::{HashMap, HashSet};
use crate::model::Value;
use crate::model::instances::block_of;

pub fn collect(apply: &Apply<'_>, drafts: &mut Drafts) {
    let mut predictions = Vec::new();
    for pattern in patterns::ALL {
        let foreseen = pattern.foresee.map(|foresee| foresee(apply)).unwrap_or_default();
        predictions.extend(foreseen.into_iter().map(|prediction| (pattern, prediction)));
    }
    // A resource fails once, so of a pattern's sign and a reproduced fault in the same attribute the surer is told.
    let place = |it: &Prediction| (it.symptom.address.clone(), names::first(&it.symptom.path).to_owned());
    let places: HashMap<_, _> = predictions.iter().enumerate().map(|(at, (_, it))| (place(it), at)).collect();
    for found in reproduced::foresee(apply) {
        match places.get(&place(&found.1)) {
            Some(&at) if predictions[at].1.hypothesis.fit >= found.1.hypothesis.fit => {}
            Some(&at) => predictions[at] = found,
            None => predictions.push(found),
        }
    }
    for (pattern, Prediction { hypothesis, symptom }) in predictions {
        drafts.add(Draft { symptoms: vec![symptom], ..Draft::new(Basis::Predicted, Some(pattern), hypothesis) });
    }
}

/// Adds the predictions that events have not overtaken. `is_next`: they are of a plan made after those events.
pub fn with_foreseen(
    mut findings: Vec<Finding>,
    foreseen: &[Finding],
    apply: &Apply<'_>,
    is_next: bool,
) -> Vec<Finding> {
    let told: HashMap<_, _> = findings.iter().enumerate().map(|(at, finding)| (cause_of(finding), at)).collect();
    for prediction in foreseen {
        match told.get(&cause_of(prediction)) {
            Some(&at) if is_next => {
                findings[at].evidence.push(Ground::ReplanShowsSameSigns.words());
            }
            Some(&at) => add_silent_victims(&mut findings[at], prediction),
            None if is_next => findings.push(prediction.clone()),
            None => findings.extend(in_hindsight(prediction, apply)),
        }
    }
    findings.sort_by_key(Finding::rank);
    findings
}

fn cause_of(finding: &Finding) -> (Option<String>, Option<String>) {
    let address = finding.cause.as_ref().map(|cause| &cause.address).or(finding.address.as_ref());
    (finding.pattern.clone(), address.map(block_of))
}

fn is_silent(symptom: &Symptom) -> bool {
    symptom.diagnostic.is_none()
}

/// The resources that use the same stale value, and that no error names because apply passed them over.
fn add_silent_victims(finding: &mut Finding, prediction: &Finding) {
    let named: HashSet<_> = finding.symptoms.iter().map(|symptom| symptom.address.clone()).collect();
    let silent = prediction.symptoms.iter().filter(|symptom| is_silent(symptom) && !named.contains(&symptom.address));
    finding
        .symptoms
        .extend(silent.map(|symptom| Symptom { detail: Some(Detail::KeepsOldValue.words()), ..symptom.clone() }));
}

/// What the log of its own apply leaves of a prediction.
fn in_hindsight(prediction: &Finding, apply: &Apply<'_>) -> Option<Finding> {
    let history = apply.history;
    let is_settled = |symptom: &Symptom| {
        history.has_failed(&symptom.address)
            || history.is_done(&symptom.address)
            || history.succeeded && !is_silent(symptom)
    };
    // The verdict is about the first symptom.
    let first = prediction.symptoms.first().filter(|first| !is_settled(first))?;
    let mut finding = prediction.clone();
    finding.symptoms.retain(|symptom| !is_settled(symptom));
    if let Some(cause) = &prediction.cause
        && let Some(planned) = apply.change(&cause.address).and_then(|change| change.after().at(&cause.attribute))
        && let Some(moved) =
            history.moves_of(&cause.address).into_iter().find(|moved| moved.speaks_for(&cause.attribute, planned))
    {
        let is_guessed = finding.chain.iter().any(|link| link.inferred);
        finding.confidence = if is_guessed { Confidence::Likely } else { Confidence::Confirmed };
        finding.evidence.insert(0, Ground::Witnessed(moved.witness, cause.address.clone()).words());
        if is_silent(first) {
            let moved = Moved {
                address: cause.address.clone(),
                path: cause.attribute.clone(),
                was: Value::NotShown,
                now: Value::NotShown,
            };
            let verdict = Verdict::from(Mechanism::Upstream { moved, twin: None, is_silent: true });
            finding.verdict = verdict.words(Fit::Proven, Some(first), apply.engine);
            if let Some(last) = finding.chain.last_mut() {
                last.note = Note::KeptOldValue.words(&last.path);
            }
        }
    }
    Some(finding)
}
