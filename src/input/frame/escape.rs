//! Output that another tool has quoted or escaped.

use super::Lines;
use crate::model::quote::{quoted_len, unescape};

/// How the text around a cue is packed into its line.
pub enum Wrapping<'a> {
    Plain,
    /// The line holds escaped text, perhaps of many lines. This is the line with one layer of escapes resolved.
    Escaped(String),
    /// The line is a record, and one of its strings is one line of output.
    Record {
        prefix: &'a str,
        content: String,
    },
}

pub fn wrapping(line: &str, cue: usize) -> Wrapping<'_> {
    if line.contains("%0A") && line[..cue].contains("::") {
        return Wrapping::Escaped(line.replace("%0D", "").replace("%0A", "\n").replace("%25", "%"));
    }
    if let Some((open, close)) = string_around(line, cue) {
        let content = unescape(&line[open + 1..close]);
        let content = content.trim_end_matches(['\r', '\n']);
        if content.contains('\n') || starts_escaped(content) {
            return Wrapping::Escaped(resolve(line));
        }
        let content = Lines::new(content).next().unwrap_or_default().into_owned();
        return Wrapping::Record { prefix: &line[..=open], content };
    }
    if starts_escaped(&line[cue..]) { Wrapping::Escaped(resolve(line)) } else { Wrapping::Plain }
}

/// The offsets of the quotes around `at`, if they are those of a field's value and not just quotes in a sentence.
fn string_around(line: &str, at: usize) -> Option<(usize, usize)> {
    let mut from = 0;
    loop {
        let open = from + line.get(from..at)?.find('"')?;
        from = open + quoted_len(&line[open..])?;
        if from > at {
            let ends_field = line[from..].chars().next().is_none_or(|c| matches!(c, ',' | '}' | ']' | ' ' | '\t'));
            return ends_field.then_some((open, from - 1));
        }
    }
}

/// Outside its quoted strings, the engine's output has no backslashes.
fn starts_escaped(text: &str) -> bool {
    let unquoted = &text[..text.find('"').map_or(text.len(), |quote| quote + 1)];
    let is_break = |(at, _): (usize, &str)| {
        // Not the `\n` of `C:\new`.
        let word = unquoted[..at].rsplit(' ').next().unwrap_or_default();
        !word.contains(":\\") && !word.ends_with(':') || !unquoted[at + 2..].starts_with(char::is_lowercase)
    };
    unquoted.ends_with("\\\"") || unquoted.match_indices("\\n").take(8).any(is_break)
}

/// Go's escapes cover JSON's and Python's, but for these two.
fn resolve(line: &str) -> String {
    let pieces: Vec<_> =
        line.split("\\\\").map(|piece| unescape(&piece.replace("\\/", "/").replace("\\'", "'"))).collect();
    pieces.join("\\")
}
