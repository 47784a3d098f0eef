//! Undoes what a log, a terminal or a web page did to JSON, where that can be done exactly.

use std::ops::Range;

use super::embedded::is_blank;
use super::frame::{Frame, Lines};
use crate::json::{self, Fault};

/// A prefix is no longer than this, so the search for the start of a line can stop there.
const MAX_PREFIX: usize = 1024;

/// The frame of the line in which a document starts.
pub fn frame_at(text: &str, start: usize) -> Frame {
    Frame::learn(&Lines::new(prefix_at(text, start)).next().unwrap_or_default())
}

fn prefix_at(text: &str, start: usize) -> &str {
    let near = &text[text.floor_char_boundary(start.saturating_sub(MAX_PREFIX))..start];
    near.rsplit(['\n', '\r']).next().unwrap_or(near)
}

/// Fails if a line of the document ends inside a string, a number or a word.
///
/// The cursor jumps over most of a document, so it would take a wrapped one for sound and misread its names and values.
pub fn check_line_breaks(text: &str, document: Range<usize>) -> Result<(), json::Error> {
    let bytes = &text.as_bytes()[document.clone()];
    if memchr::memchr2(b'\n', b'\r', bytes).is_none() {
        return Ok(());
    }
    let mut strings = Strings::default();
    let is_break_in_string = |byte: &u8| strings.is_inside(char::from(*byte)) && matches!(byte, b'\n' | b'\r');
    match bytes.iter().position(is_break_in_string) {
        Some(at) => Err(json::Error { fault: Fault::Wrapped, offset: document.start + at }),
        None => json::Cursor::at(text, document.start).validate(),
    }
}

/// The object at `start` without a prefix on each line, colours, non-breaking spaces as indentation, and line breaks.
/// Also returns how much of the text it took.
///
/// `None` if it was wrapped between words, which loses the spaces there.
pub fn mend(text: &str, start: usize) -> Option<(String, usize)> {
    let frame = frame_at(text, start);
    let mut lines = Lines::new(&text[start..]).keeping_spaces();
    let (mut mended, mut depth, mut strings) = (String::new(), 0_usize, Strings::default());
    let mut cut_lines = Vec::new();
    while let Some(line) = lines.next() {
        let is_first = mended.is_empty();
        let own = if is_first { None } else { frame.strip(&line) };
        let content = match &own {
            // The space between a prefix and its content is not a part of the string.
            Some(own) if own.len() < line.len() && strings.is_open => own.strip_prefix(' ').unwrap_or(own),
            own => own.as_deref().unwrap_or(&line),
        };
        for c in content.chars() {
            match c {
                _ if strings.is_inside(c) => {}
                '{' => depth += 1,
                '}' => depth = depth.checked_sub(1)?,
                _ if is_blank(c) || matches!(c, '>' | '│') => continue,
                _ => {}
            }
            mended.push(c);
            if depth == 0 {
                return is_hard_wrapped(&cut_lines).then(|| (mended, text.len() - start - lines.remaining()));
            }
        }
        if strings.is_open && !line.ends_with(' ') {
            cut_lines.push(Width::of(if is_first { prefix_at(text, start) } else { "" }, &line));
        }
    }
    None
}

/// The length of a line, as tools measure it.
struct Width {
    bytes: usize,
    chars: usize,
}

impl Width {
    fn of(prefix: &str, line: &str) -> Self {
        Self { bytes: prefix.len() + line.len(), chars: prefix.chars().count() + line.chars().count() }
    }
}

/// Whether the lines that end inside a string were all cut at one column, which loses nothing.
fn is_hard_wrapped(lines: &[Width]) -> bool {
    lines.is_sorted_by(|a, b| a.bytes == b.bytes) || lines.is_sorted_by(|a, b| a.chars == b.chars)
}

/// Follows where the strings of a document open and close.
#[derive(Default)]
struct Strings {
    is_open: bool,
    is_escaped: bool,
}

impl Strings {
    /// Takes the next character, and tells whether it is a part of a string.
    fn is_inside(&mut self, c: char) -> bool {
        match c {
            _ if self.is_escaped => self.is_escaped = false,
            '\\' => self.is_escaped = true,
            '"' => self.is_open = !self.is_open,
            _ => return self.is_open,
        }
        true
    }
}
