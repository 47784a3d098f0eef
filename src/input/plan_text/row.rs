//! One line of a resource's body.

use super::sides::Hidden;
use crate::input::frame::is_gutter;
pub use crate::model::Sign;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub symbol: &'a str,
    pub sign: Sign,
    /// All that follows the symbol.
    pub text: &'a str,
    /// Where `text` starts. Tools that move the symbol to the margin for Markdown's sake keep this.
    pub column: usize,
}

impl<'a> Row<'a> {
    pub fn of(line: &'a str) -> Self {
        let start = line.trim_start_matches(is_gutter);
        let (word, rest) = start.split_once([' ', '\t']).unwrap_or((start, ""));
        let (symbol, sign) = match word {
            "+" => (word, Sign::Added),
            "-" => (word, Sign::Removed),
            // `diff` highlighting knows a change as `!`.
            "~" | "!" | "!~" => ("~", Sign::Changed),
            "-/+" | "+/-" | "<=" | "." | "+/." | "./+" => (word, Sign::Changed),
            // Markdown makes the same bullet of `+` and `-`.
            "•" | "*" => ("", Sign::Changed),
            _ => ("", Sign::None),
        };
        let text = if sign == Sign::None { start } else { rest.trim_start() };
        Self { symbol, sign, text: text.trim_end(), column: line[..line.len() - text.len()].chars().count() }
    }
}

pub fn opens_resource(text: &str) -> bool {
    ["resource \"", "data \"", "ephemeral \"", "action \""].iter().any(|start| text.starts_with(start))
        && text.matches('"').count() == 4
        && text.contains('{')
}

/// What `# (3 unchanged attributes hidden)` hides: how many, and of what.
pub fn hidden(text: &str) -> Option<(usize, Hidden)> {
    let (count, what) = text.trim_start_matches(['#', ' ']).strip_prefix('(')?.split_once(" unchanged ")?;
    Some((count.parse().ok()?, if what.starts_with("block") { Hidden::Blocks } else { Hidden::Entries }))
}
