//! Finds a culprit whose stale attribute is hidden, as in plan text, by an edit that shows through in the error.

use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::names;
use crate::explain::clues::shape::{self, Haystack};
use crate::explain::clues::suspects::Edit;
use crate::explain::facts::{Ground, Mechanism, Note};
use crate::explain::patterns::{Fit, Hypothesis};
use crate::graph::Tracer;
use crate::model::Path;

/// Blames the one update that makes the same exchange of values as the error reports.
pub fn trace(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, planned, actual, .. } = inconsistency;
    let has_references = apply.tracer.is_none_or(Tracer::has_configuration);
    if has_references || !shape::is_real(planned) || !shape::is_real(actual) {
        return None;
    }
    let (planned, actual) = (Haystack::of(planned), Haystack::of(actual));
    let edits = inconsistency.suspects.by_edit().found_in(&planned);
    let lost = edits.iter().filter(|(old, _)| planned.count(old) > actual.count(old)).flat_map(|(_, edits)| *edits);
    let is_echoed =
        |edit: &&Edit| !names::is_tags(&edit.attribute) && actual.count(&edit.new) > planned.count(&edit.new);
    let mut echoes = lost.take_while(|_| apply.may_go_on()).filter(is_echoed);
    let first = echoes.next().filter(|first| echoes.all(|other| other.address == first.address))?;
    let (source, input) = (&first.address, Path::attribute(&first.attribute));
    let verdict = Mechanism::HiddenUpstream { source: source.clone(), edited: input.clone() };
    let hypothesis = Hypothesis::new(Fit::Shaped, verdict)
        .caused_by(source, &Path::default())
        .because(Ground::EditShowsThrough(input.clone(), source.clone()))
        .because(Ground::TextHidesAttribute)
        .at(source, &input, Note::TookAnotherAlong)
        .at(inconsistency.address, inconsistency.path, Note::PlannedWithOldValue);
    Some(hypothesis.inferred(true))
}
