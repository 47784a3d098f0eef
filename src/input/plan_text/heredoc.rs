//! Strings of several lines. Their text may look like a diff, so only the column tells a symbol from content.

use super::header::is_header;
use super::row::{Row, Sign};
use crate::input::frame::{Block, is_gutter};
use crate::model::{Edited, Edits, Value};

/// How much further in the text stands than the attribute's name.
const INDENT: usize = 4;

pub struct Heredoc {
    pub text: Edited,
    /// What follows `EOT`.
    pub rest: String,
    /// Some line stood further out than the attribute, so it may be a piece of the line before it.
    pub has_stray_lines: bool,
}

/// Reads up to `EOT`; `None` if that never comes. `column` is that of the attribute's name.
pub fn read(column: usize, block: &mut Block<'_>) -> Option<Heredoc> {
    let (mut sides, mut edits, mut has_stray_lines) = ([String::new(), String::new()], Edits::default(), false);
    let usual_ending = block.ending();
    while let Some(line) = block.next_line() {
        let row = Row::of(&line);
        let (margin, text) = line.split_at(line.char_indices().nth(column + INDENT).map_or(line.len(), |(at, _)| at));
        let (sign, text) = match margin.trim_matches(is_gutter) {
            "" => (Sign::None, text),
            "+" => (Sign::Added, text),
            "-" => (Sign::Removed, text),
            "~" | "!" => (Sign::Changed, text),
            _ if row.text.starts_with("EOT") => {
                block.take_lines();
                if edits.signs.iter().all(|sign| *sign == Sign::None) {
                    edits.signs.clear();
                }
                let text = Edited::new(sides.map(Value::from), edits);
                return Some(Heredoc { text, rest: row.text[3..].into(), has_stray_lines });
            }
            _ if is_header(row.text) || row.text.starts_with("Plan: ") => break,
            // The paste has lost its indentation, or this is the rest of a long line.
            _ => {
                has_stray_lines |= column > INDENT;
                (row.sign, row.text)
            }
        };
        let (old, new) = text.split_once(" -> ").filter(|_| sign == Sign::Changed).unwrap_or((text, text));
        // The engine trims the string. Most that have several lines end with a line break.
        let [before, after] = &mut sides;
        // A carriage return that the plan's other lines lack is part of the string.
        let carriage_return = block.ending().strip_suffix(usual_ending).unwrap_or_default();
        for (side, text, has_line) in [(before, old, sign != Sign::Added), (after, new, sign != Sign::Removed)] {
            if has_line {
                side.extend([text, carriage_return, "\n"]);
            }
        }
        edits.signs.push(sign);
    }
    block.leave_line();
    None
}
