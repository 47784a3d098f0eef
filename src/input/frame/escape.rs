//! Output that another tool has quoted or escaped.

use super::{Budget, Lines};
use crate::model::quote::{quoted_len, unescape};

/// How many earlier fields of a record a field is compared with, to see if it repeats one.
const RECENT_FIELDS: usize = 8;

/// How the text around a cue is packed into its line.
pub enum Wrapping<'a> {
    Plain,
    /// The line holds a text, perhaps of many lines. This is that text, with one layer of packing taken off.
    Packed(String),
    /// The line is a record, and one of its strings is one line of output.
    Record {
        prefix: &'a str,
        content: String,
    },
}

pub fn wrapping(line: &str, cue: usize) -> Wrapping<'_> {
    if let Some(lines) = split_joined(line, cue) {
        return Wrapping::Packed(lines);
    }
    if let Some((open, close)) = string_around(line, cue) {
        let content = resolve(&line[open + 1..close]);
        let content = content.trim_end_matches(['\r', '\n']);
        let is_element = is_array_gap(&line[close + 1..])
            || line[close + 1..].starts_with(']') && line[..open].trim_end().ends_with(',');
        if content.contains('\n') || is_element || holds_lines(content, resolve(&line[open + 1..cue]).len()) {
            return Wrapping::Packed(fields(line));
        }
        let content = Lines::new(content).next().unwrap_or_default().into_owned();
        return Wrapping::Record { prefix: &line[..=open], content };
    }
    if starts_escaped(&line[cue..]) {
        // It may be a record that is cut off.
        Wrapping::Packed(if line.starts_with("{\"") { fields(line) } else { resolve(line) })
    } else {
        Wrapping::Plain
    }
}

/// The lines that a tool has joined with some mark of its own.
fn split_joined(line: &str, cue: usize) -> Option<String> {
    let (before, after) = line.split_at(cue);
    if before.contains("::") && line.contains("%0A") {
        Some(line.replace("%0D", "").replace("%0A", "\n").replace("%25", "%"))
    } else if after.matches("#012").nth(1).is_some() {
        Some(line.replace("#012", "\n"))
    } else if before.contains("[{\"") && (after.contains("},{\"") || after.contains("}, {\"")) {
        Some(line.replacen("[{\"", "[\n{\"", 1).replace("},{\"", "},\n{\"").replace("}, {\"", "},\n{\""))
    } else if before.contains("['") && after.split_once("', '").is_some_and(|(first, _)| !first.contains("\\n")) {
        let lines = ["', '", "', \"", "\", '"].iter().fold(line.to_owned(), |text, gap| text.replace(gap, "\n"));
        Some(resolve(&lines))
    } else {
        None
    }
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

/// Whether a field's content has a layer of escapes of its own around the cue at `at`.
fn holds_lines(content: &str, at: usize) -> bool {
    let inner = string_around(content, content.floor_char_boundary(at));
    inner.map_or_else(|| starts_escaped(content), |(open, close)| content[open..close].contains('\\'))
}

/// Whether the text after a string goes on to the next element of an array, and not to the name of a member.
fn is_array_gap(after: &str) -> bool {
    let next = after.strip_prefix(',').unwrap_or_default().trim_start();
    quoted_len(next).is_some_and(|len| !next[len..].trim_start().starts_with(':'))
}

/// The strings of a record as paragraphs, an array of them as lines. Tools give the same output in several fields.
fn fields(mut rest: &str) -> String {
    let mut fields: Vec<String> = Vec::new();
    let mut field = String::new();
    while let Some(open) = rest.find('"') {
        let string = &rest[open..];
        let len = quoted_len(string);
        field += &resolve(&string[1..len.map_or(string.len(), |len| len - 1)]);
        rest = &string[len.unwrap_or(string.len())..];
        if is_array_gap(rest) {
            field.push('\n');
            continue;
        }
        let whole = std::mem::take(&mut field);
        let is_text = whole.trim().contains('\n');
        if !is_text || !fields.iter().rev().take(RECENT_FIELDS).any(|earlier| earlier.contains(whole.trim())) {
            fields.push(whole);
        }
    }
    fields.join("\n\n")
}

/// A quoted string of YAML that starts in `line` and is folded over the next, as one line. It moves `lines` past it.
pub fn unfold(line: &str, lines: &mut Lines<'_>, budget: &Budget) -> Option<String> {
    let open = memchr::memchr(b'"', line.as_bytes())?;
    if !line[..open].ends_with(": ") || quoted_len(&line[open..]).is_some() {
        return None;
    }
    let (mut ahead, mut joined) = (lines.clone(), line.to_owned());
    loop {
        let next = budget.next_line(&mut ahead).filter(|next| next.starts_with(' '))?;
        let backslashes = joined.len() - joined.trim_end_matches('\\').len();
        if backslashes % 2 == 1 {
            joined.pop();
        } else {
            joined.push(' ');
        }
        let piece = next.trim();
        joined.push_str(piece.strip_prefix('\\').filter(|rest| rest.starts_with(' ')).unwrap_or(piece));
        if let Some(len) = quoted_len(&["\"", piece].concat()) {
            (len == piece.len() + 1).then(|| *lines = ahead)?;
            return Some(joined);
        }
    }
}

/// Outside its quoted strings, the engine's output has no backslashes.
fn starts_escaped(text: &str) -> bool {
    let (first, string) = text.split_at(text.find('"').unwrap_or(text.len()));
    let after = quoted_len(string).map(|len| &string[len..]).filter(|after| after.starts_with([' ', '\\']));
    let second = after.and_then(|after| after.split('"').next()).unwrap_or_default();
    first.ends_with('\\') && !string.is_empty() || has_escaped_break(first) || has_escaped_break(second)
}

fn has_escaped_break(unquoted: &str) -> bool {
    let is_break = |(at, _): (usize, &str)| {
        // Not the `\n` of `C:\new`.
        let word = unquoted[..at].rsplit(' ').next().unwrap_or_default();
        !word.contains(":\\") && !word.ends_with(':') || !unquoted[at + 2..].starts_with(char::is_lowercase)
    };
    unquoted.match_indices("\\n").take(8).any(is_break)
}

/// Go's escapes cover JSON's and Python's, but for `\/`, `\'` and the halves of a surrogate pair.
fn resolve(text: &str) -> String {
    if !text.contains('\\') {
        return text.into();
    }
    serde_json::from_str(&format!("\"{text}\"")).unwrap_or_else(|_| {
        let pieces = text.split("\\\\").map(|piece| unescape(&piece.replace("\\/", "/").replace("\\'", "'")));
        let resolved = pieces.collect::<Vec<_>>().join("\\");
        // Python spells each byte of UTF-8 as `\xNN`.
        let bytes: Option<Vec<u8>> = resolved.chars().map(|c| u8::try_from(c).ok()).collect();
        bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or(resolved)
    })
}
