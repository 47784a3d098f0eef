//! From bytes to evidence.
//!
//! [`decode`] makes text of the bytes. [`embedded`] takes the JSON documents out of it, and [`log`] reads the rest line
//! by line: it looks for [`cue`]s, learns the [`frame`] around each, and calls the parser for that kind of text.

mod binary;
mod content;
mod cue;
mod decode;
mod document;
mod embedded;
mod error;
mod frame;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod log;
mod mend;
mod message;
mod plan_text;
mod planned_values;
mod progress;
mod reading;
mod stream;
mod versions;

use std::rc::Rc;

pub use self::content::Content;
pub use self::error::InputError;
pub use self::planned_values::PlannedValuesFilter;
pub use self::reading::Reading;
use crate::model::{Evidence, VersionSource};

/// The largest input, before and after decompression.
pub const MAX_INPUT_BYTES: usize = 1 << 30;

/// How much a person or a chat app may have written in front of a link.
const MAX_LINK_PREAMBLE: usize = 400;

const LEFT_OUT: &str = "A part of this input was left out.";
const UNREAD_JSON: &str = "This input holds plan JSON that could not be read. Save the output of `terraform show -json` to a file of its own.";

pub enum Input {
    Evidence(Reading),
    /// The JSON of a report that plandiff saved.
    Report(Rc<String>),
    /// Text that is, or starts with, a link to a shared report.
    Link(String),
}

/// Recognises an input by its content and reads it.
pub fn read(content: impl Into<Content>) -> Result<Input, InputError> {
    let content = decode::unpacked(content.into(), MAX_INPUT_BYTES)?;
    if let Some(plan) = binary::read(content.as_bytes()) {
        return Ok(Input::Evidence(plan.map_err(InputError::BinaryPlan)?.into()));
    }
    let text = decode::text(content)?;
    let text = Rc::new(embedded::without_html(&text).unwrap_or(text));
    let found = embedded::find(&text);
    if let Some(report) = found.report {
        return Ok(Input::Report(report));
    }
    let has_json_plan = found.reading.plan_count() > 0;
    let mut log = log::Log::new(found.reading, text.len());
    found.between.iter().for_each(|range| log.read(&text[range.clone()]));
    let (mut reading, saw_engine_output) = log.finish();

    let is_substantial = reading.is_substantial();
    let may_hide_plan = !has_json_plan || found.gave_up;
    let hides_plan = may_hide_plan && found.between.iter().any(|range| embedded::has_plan_words(&text[range.clone()]));
    match found.problem {
        // A plan holds its prior state.
        Some(InputError::State) if !is_substantial && error::is_part_of_plan_json(&text) => {
            return Err(InputError::HeadlessJson);
        }
        Some(problem) if !is_substantial => return Err(problem),
        None if hides_plan && !is_substantial => return Err(InputError::HeadlessJson),
        Some(InputError::State) | None if hides_plan => reading.common().gaps.push(UNREAD_JSON.into()),
        Some(state @ InputError::State) => reading.common().notes.push(format!("{LEFT_OUT} {state}")),
        Some(problem) => {
            reading.common().gaps.push(format!("{LEFT_OUT} {problem}"));
            reading.left_out = Some(problem);
        }
        None => {}
    }
    if !is_substantial && let Some(link) = link(&text) {
        return Ok(Input::Link(link.into()));
    }
    if is_substantial || saw_engine_output || tells_versions(reading.common(), &text) {
        Ok(Input::Evidence(reading))
    } else {
        Err(InputError::for_text(&text))
    }
}

/// A `.tf` file may pin a version, but whoever gives one needs to hear that it is no plan.
fn tells_versions(evidence: &Evidence, text: &str) -> bool {
    evidence.versions.iter().any(|sighting| sighting.source != VersionSource::BugReport)
        || !evidence.versions.is_empty() && !error::is_configuration(text)
}

/// The text from the start of the link to a report, if little comes before it.
fn link(text: &str) -> Option<&str> {
    let is_report_fragment = |after: &str| {
        let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.len() < after.len() && rest.starts_with('=')
    };
    let (hash, _) = text.match_indices("#r").find(|(at, _)| is_report_fragment(&text[at + 2..]))?;
    let preamble = text[..hash].trim_end_matches(|c: char| !c.is_whitespace() && !"<(\"'`\u{feff}".contains(c));
    (preamble.trim().len() <= MAX_LINK_PREAMBLE).then(|| text[preamble.len()..].trim_end())
}

#[cfg(test)]
mod tests;
