//! HCL made from the values in a finding's errors. It covers every error, so that no second run finds the next one.

use super::quoting::{hcl_literal, hcl_path, hcl_string, is_identifier};
use crate::catalogue::{self, KnownSchema};
use crate::explain::Symptom;
use crate::model::{Check, Kind, Step, Value};

/// More lines than this are better copied from the comparison.
const MAX_LINES: usize = 12;

/// The value as the user wrote it, and as the provider gave it.
fn written_and_returned(symptom: &Symptom) -> (&Value, &Value) {
    let Symptom { planned, actual, .. } = symptom;
    if symptom.diagnostic == Some(Check::InvalidPlan) { (actual, planned) } else { (planned, actual) }
}

/// Whether the catalogue knows the attribute as one that only the provider sets.
pub fn is_computed(symptom: &Symptom) -> bool {
    let mut computed = catalogue::facts(symptom.address.resource_type())
        .flat_map(|facts| &facts.changes_on_update)
        .flat_map(|fact| &fact.attributes);
    symptom.path.names().eq(["id"])
        || KnownSchema::of(symptom.address.resource_type()).is_read_only(&symptom.path)
        || computed.any(|attribute| symptom.path.names().eq(attribute.split('.')))
}

/// An error does not say whether an attribute is read-only. One that had a value to begin with is taken to be an argument.
fn is_settable(symptom: &Symptom) -> bool {
    !matches!(written_and_returned(symptom).0, Value::Null | Value::Unknown | Value::NotShown) && !is_computed(symptom)
}

/// The distinct pieces of code for the symptoms, and a comment that counts the symptoms that have none.
fn for_each(symptoms: &[&Symptom], code: impl Fn(&Symptom) -> Option<String>) -> Option<String> {
    let (mut lines, mut left_out) = (Vec::new(), 0);
    for symptom in symptoms {
        match code(symptom) {
            Some(line) if lines.contains(&line) => {}
            Some(line) if lines.len() < MAX_LINES => lines.push(line),
            _ => left_out += 1,
        }
    }
    let rest = if left_out == 0 { String::new() } else { format!("\n# Do the same for {left_out} more.") };
    (!lines.is_empty()).then(|| lines.join("\n") + &rest)
}

/// The lines that set each attribute to the value that the provider gave it.
pub fn assignments(symptoms: &[&Symptom]) -> Option<String> {
    for_each(symptoms, |symptom| {
        // A count is about blocks, which are not assigned.
        let is_argument = symptom.kind != Some(Kind::BlockCountChanged) && is_settable(symptom);
        let (last, parent) =
            symptom.path.split_last().filter(|(last, _)| is_argument && **last != Step::some_element())?;
        let name = match last {
            Step::Attribute(name) if is_identifier(name) => name.to_string(),
            step => hcl_string(step.name()?)?,
        };
        let place = if parent.is_empty() { String::new() } else { format!("# In {}:\n", hcl_path(parent)?) };
        Some(format!("{place}{name} = {}", hcl_literal(written_and_returned(symptom).1)?))
    })
}

/// A diff from each value as it was written to the value that came back. The value may be written anywhere.
pub fn rewrites(symptoms: &[&Symptom]) -> Option<String> {
    for_each(symptoms, |symptom| {
        let (written, returned) = written_and_returned(symptom);
        Some(format!("# For {}:\n- {}\n+ {}", hcl_path(&symptom.path)?, hcl_literal(written)?, hcl_literal(returned)?))
    })
}

/// The quoted paths below the attribute that holds a whole document, as `computed_fields` takes them. Each ends
/// before any key of a map: given a key, the Kubernetes provider leaves that entry out of what it sends.
pub fn fields(symptoms: &[&Symptom]) -> Option<String> {
    // A list of its own takes the place of the provider's default, which is these two.
    let mut fields = vec![r#""metadata.labels""#.to_owned(), r#""metadata.annotations""#.to_owned()];
    for symptom in symptoms {
        let path = symptom.path.get(1..)?.split(|step| matches!(step, Step::Key(_))).next()?;
        let field = hcl_string(&hcl_path(path)?)?;
        if !fields.contains(&field) {
            fields.push(field);
        }
        if fields.len() > MAX_LINES {
            return None;
        }
    }
    Some(fields.join(", "))
}
