//! Finds a culprit whose stale attribute is hidden, as in plan text, by an edit that shows through in the error.

use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::shape::{self, Haystack};
use crate::explain::clues::{configured_value, names};
use crate::explain::graph::Tracer;
use crate::explain::patterns::{Fit, Hypothesis};
use crate::explain::phrase;
use crate::model::{Action, Change, Path, Value};

/// How many updates are examined.
const MAX_UPDATES: usize = 500;

/// Blames the one update that makes the same exchange of values as the error reports.
pub fn trace(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, planned, actual, .. } = inconsistency;
    let has_references = apply.tracer.is_none_or(Tracer::has_configuration);
    if has_references || !shape::is_real(planned) || !shape::is_real(actual) || !apply.may_search() {
        return None;
    }
    let (planned, actual) = (Haystack::of(planned), Haystack::of(actual));
    let is_suspect = |change: &&Change| change.action == Action::Update && !apply.history.has_failed(&change.address);
    let updates = apply.changes().filter(is_suspect).take(MAX_UPDATES);
    let mut echoes = updates.filter_map(|change| Some((&change.address, echoed_edit(change, &planned, &actual)?)));
    let (source, input) = echoes.next().filter(|_| echoes.next().is_none())?;
    let verdict = inconsistency.subject()
        + phrase!(
            " probably comes from an attribute of {} that was planned as unchanged, and then changed along with {}.",
            source,
            &input
        );
    let hypothesis = Hypothesis::new(Fit::Shaped, verdict)
        .caused_by(source, &Path::default())
        .because(phrase!("The planned value holds the old {} of {}, and the final value the new one.", &input, source))
        .because(phrase!("Plan text hides unchanged attributes. The plan as JSON would name the one at fault."))
        .at(source, &input, phrase!("changed as planned, and took another attribute with it"))
        .at(inconsistency.address, inconsistency.path, phrase!("planned with the old value"));
    Some(hypothesis.inferred(true))
}

/// The attribute whose old value gives way to its new one between the two texts. Numbers do that by chance.
fn echoed_edit(change: &Change, planned: &Haystack, actual: &Haystack) -> Option<Path> {
    let is_echoed = |name: &&str| {
        let [old, new] = [change.before(), change.after()]
            .map(|side| side.get(name).and_then(Value::as_str).filter(|text| !shape::is_integer(text)));
        old.zip(new)
            .is_some_and(|(old, new)| planned.count(old) > actual.count(old) && actual.count(new) > planned.count(new))
    };
    let edits = configured_value::changed_attributes(change);
    edits.into_iter().filter(|name| !names::is_tags(name)).find(is_echoed).map(Path::attribute)
}
