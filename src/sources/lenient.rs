//! Valid HCL that `hcl-edit` 0.10 refuses: line breaks inside the result of `{ for … }`, and repeated keys in an object.
//!
//! Where it stops at one of those, the text is respelt at the same length and parsed again. So all offsets still hold.

use std::borrow::Cow;

use hcl_edit::parser::{Error, parse_body};
use hcl_edit::structure::Body;

/// Each takes a parse of the whole file.
const MAX_RESPELLINGS: usize = 100;

/// The keys of objects may be respelt, so take them from `text`.
pub fn parse(text: &str) -> Result<Body, Error> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_RESPELLINGS {
        let error = match parse_body(&text) {
            Ok(body) => return Ok(body),
            Err(error) => error,
        };
        let at = text.floor_char_boundary(error.location().offset());
        let is_repeated_key = error.message().contains("redefined object key");
        let respelt = if is_repeated_key { with_other_key(&text, at) } else { with_lines_joined(&text, at) };
        text = Cow::Owned(respelt.ok_or(error)?);
    }
    parse_body(&text)
}

/// Moves the first letter of the key at `at` on by one.
fn with_other_key(text: &str, at: usize) -> Option<String> {
    let at = at + usize::from(text[at..].starts_with('"'));
    let letter = text[at..].chars().next().filter(char::is_ascii_alphanumeric)?;
    let next = ('A'..='Z').find(|next| *next > letter).unwrap_or('A');
    Some(format!("{}{next}{}", &text[..at], &text[at + 1..]))
}

/// Blanks the line break at `at`, and the lines of comment there, if an operator stands on either side.
fn with_lines_joined(text: &str, at: usize) -> Option<String> {
    const OPERATORS: [char; 14] = ['?', ':', '&', '|', '=', '!', '<', '>', '+', '-', '*', '/', '%', '.'];
    let is_comment = |line: &str| ["#", "//"].iter().any(|start| line.trim_start().starts_with(start));
    let (mut before, mut after) = (text[..at].trim_end(), text[at..].trim_start());
    while let Some((rest, _)) = before.rsplit_once('\n').filter(|(_, line)| is_comment(line)) {
        before = rest.trim_end();
    }
    while is_comment(after) {
        after = after.split_once('\n')?.1.trim_start();
    }
    let gap = text.get(before.len()..text.len() - after.len())?;
    // A comment at the end of the line would swallow the next.
    let last_line = before.rsplit(['\n', '"']).next().unwrap_or_default();
    let may_join = gap.contains('\n') && !last_line.contains('#') && !last_line.contains("//");
    (may_join && (before.ends_with(OPERATORS) || after.starts_with(OPERATORS)))
        .then(|| [before, &" ".repeat(gap.len()), after].concat())
}
