//! Finds the JSON documents in a text, which may hold several, and a log around them.

use std::ops::Range;
use std::rc::Rc;

use super::document::{self, Document};
use super::frame::{Frame, Lines};
use super::{InputError, MAX_PLANS, versions};
use crate::json::{self, Fault};
use crate::model::{Evidence, quote};

/// Members that only the engine's documents start with: if what follows is damaged, the user needs to know.
const TELLING: [&str; 8] = [
    "format_version",
    "plan_format_version",
    "terraform_version",
    "planned_values",
    "resource_changes",
    "provider_schemas",
    "applyable",
    "plandiff",
];
/// Members that come first once a tool has sorted them, or in a state.
const POSSIBLE: [&str; 7] = ["checks", "complete", "configuration", "errored", "format", "variables", "version"];

/// Each failure may cost a pass over the rest of the text.
const MAX_FAILURES: usize = 8;

#[derive(Default)]
pub struct Found {
    pub evidence: Evidence,
    pub report: Option<Rc<String>>,
    /// The first document that could not be used.
    pub problem: Option<InputError>,
    /// The text outside the documents.
    pub between: Vec<Range<usize>>,
}

/// What became of an object of this length.
enum Outcome {
    Taken(usize),
    /// It is some other JSON, such as a line of a log.
    Foreign(usize),
}

pub fn find(text: &Rc<String>) -> Found {
    let mut found = Found::default();
    let first = text.len() - text.trim_start_matches(is_blank).len();
    let (mut at, mut taken, mut failures, mut previous) = (first, 0, 0, "");
    while let Some(start) = memchr::memchr(b'{', &text.as_bytes()[at..]).map(|offset| at + offset) {
        at = start + 1;
        let member = first_member(&text[at..]).unwrap_or_default();
        let is_telling = TELLING.contains(&member);
        if !is_telling && !POSSIBLE.contains(&member) && start != first {
            continue;
        }
        // CI wrappers print a command's output, and then echo it.
        let outcome = if !previous.is_empty() && text[start..].starts_with(previous) {
            Ok(Outcome::Taken(previous.len()))
        } else {
            found.read(text, start)
        };
        match outcome {
            Ok(Outcome::Taken(len)) => {
                found.between.push(taken..start);
                (at, taken, previous) = (start + len, start + len, &text[start..start + len]);
            }
            // The outermost object may be a wrapper around a plan.
            Ok(Outcome::Foreign(_)) if start == first => {}
            Ok(Outcome::Foreign(len)) => at = start + len,
            Err(error) => {
                if is_telling || start == first && !member.is_empty() {
                    found.problem.get_or_insert_with(|| InputError::in_json(text, error));
                    at = text.floor_char_boundary(error.offset).max(at);
                }
                failures += 1;
            }
        }
        if failures >= MAX_FAILURES {
            break;
        }
    }
    found.between.push(taken..text.len());
    if found.evidence.plans.is_empty() && text[first..].starts_with(r#""{\""#) {
        return from_string(&text[first..]).unwrap_or(found);
    }
    found
}

/// A document that was saved as one JSON string, as `jq` without `-r` does.
fn from_string(text: &str) -> Option<Found> {
    let inner = Rc::new(json::Cursor::new(text).string().ok()?.into_owned());
    Some(Found { between: Vec::new(), ..find(&inner) })
}

impl Found {
    fn read(&mut self, text: &Rc<String>, start: usize) -> Result<Outcome, json::Error> {
        let (source, range, len, document) = match document::read(text, start) {
            Ok((document, end)) => (Rc::clone(text), start..end, end - start, document),
            Err(error) if error.fault == Fault::TooDeep => return Err(error),
            Err(error) => {
                let (mended, len) = mend(text, start).ok_or(error)?;
                let mended = Rc::new(mended);
                let (document, end) = document::read(&mended, 0).map_err(|_| error)?;
                (mended, 0..end, len, document)
            }
        };
        match document {
            Document::Evidence(evidence) => self.add(*evidence),
            Document::State => drop(self.problem.get_or_insert(InputError::State)),
            Document::Report if range.len() == source.len() => self.report = Some(source),
            Document::Report => self.report = Some(Rc::new(source[range].into())),
            Document::Other => match versions::from_json(&source[range]) {
                Some(_) if self.evidence.versions.len() >= versions::MAX_SIGHTINGS => {}
                Some(sightings) => self.evidence.versions.extend(sightings),
                None => return Ok(Outcome::Foreign(len)),
            },
        }
        Ok(Outcome::Taken(len))
    }

    fn add(&mut self, more: Evidence) {
        let all = &mut self.evidence;
        if all.plans.len() < MAX_PLANS {
            all.plans.extend(more.plans);
            all.versions.extend(more.versions);
            all.notes.extend(more.notes);
        }
        all.engine = all.engine.or(more.engine);
        match (&mut all.schemas, more.schemas) {
            (Some(schemas), Some(more)) => schemas.0.extend(more.0),
            (schemas @ None, more) => *schemas = more,
            (Some(_), None) => {}
        }
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// The name of an object's first member, given the text after its brace. A log's prefix or a colour may come first.
fn first_member(text: &str) -> Option<&str> {
    let near = &text[..text.floor_char_boundary(160)];
    let (gap, rest) = near.split_at(memchr::memchr(b'"', near.as_bytes())?);
    let is_next = gap.trim_start_matches([' ', '\r']).starts_with(['\n', '\x1b']) || gap.chars().all(is_blank);
    is_next.then(|| quote::quoted_len(rest).map(|len| &rest[1..len - 1]))?
}

/// The object at `start` without what a log or a web page did to it: a prefix on each line, colours, non-breaking
/// spaces as indentation, and line breaks anywhere. Also returns how much of the text it took.
fn mend(text: &str, start: usize) -> Option<(String, usize)> {
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let frame = Frame::learn(&Lines::new(&text[line_start..start]).next().unwrap_or_default());
    let mut lines = Lines::new(&text[start..]).keeping_spaces();
    let (mut mended, mut depth, mut in_string, mut is_escaped) = (String::new(), 0_usize, false, false);
    while let Some(line) = lines.next() {
        let own = if mended.is_empty() { None } else { frame.strip(&line) };
        for c in own.as_deref().unwrap_or(&line).chars() {
            match c {
                _ if is_escaped => is_escaped = false,
                '\\' => is_escaped = true,
                '"' => in_string = !in_string,
                _ if in_string => {}
                '{' => depth += 1,
                '}' => depth = depth.checked_sub(1)?,
                _ if is_blank(c) || matches!(c, '>' | '│') => continue,
                _ => {}
            }
            mended.push(c);
            if depth == 0 {
                return Some((mended, text.len() - start - lines.remaining()));
            }
        }
    }
    None
}
