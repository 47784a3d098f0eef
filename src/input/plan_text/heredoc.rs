//! Strings of several lines. Their text may look like a diff, so only the column tells a symbol from content.

use super::header::is_header;
use super::row::{Row, Sign};
use super::sides::Pair;
use crate::input::frame::{Block, is_gutter};
use crate::model::Value;

/// How much further in the text stands than the attribute's name.
const INDENT: usize = 4;

/// Reads up to `EOT`, and also returns what follows that. `column` is that of the attribute's name.
pub fn read(column: usize, block: &mut Block<'_>) -> (Pair, String) {
    let (mut before, mut after) = (String::new(), String::new());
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
                // The engine trims the string. Most that have several lines end with a line break.
                return (
                    Pair { before: Some(Value::String(before)), after: Some(Value::String(after)) },
                    row.text[3..].into(),
                );
            }
            _ if is_header(row.text) || row.text.starts_with("Plan: ") => break,
            // The paste has lost its indentation.
            _ => (row.sign, row.text),
        };
        let (old, new) = text.split_once(" -> ").filter(|_| sign == Sign::Changed).unwrap_or((text, text));
        for (side, text, has_line) in
            [(&mut before, old, sign != Sign::Added), (&mut after, new, sign != Sign::Removed)]
        {
            if has_line {
                side.push_str(text);
                side.push('\n');
            }
        }
    }
    block.leave_line();
    (Pair::same(Value::NotShown), String::new())
}
