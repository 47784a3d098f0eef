//! Joins the lines of a plan that a terminal or a mail client has broken.
//!
//! The engine never wraps a resource's lines, and indents them all. So a line at the margin, after one that had no
//! room for it and before the resource goes on, is the rest of that line.

use std::ops::Range;

use super::header::is_header;
use super::row::{self, Row, Sign};
use crate::input::cue::{self, Cue};
use crate::json::holds;

pub const NOTE: &str =
    "Wrapped lines of the plan text were joined again. A value may have a space more or less where it was broken.";

/// No terminal or mail client that people use is narrower.
const MIN_WIDTH: usize = 40;
/// Mail clients wrap below this width, and terminals at it or above.
const TERMINAL_WIDTH: usize = 80;
/// Every line inside a resource is indented this much.
const BODY_INDENT: usize = 4;
const OUTPUTS: &str = "Changes to Outputs:";

/// The text with its broken lines joined; `None` if it has none.
pub fn join(text: &str) -> Option<String> {
    if !holds(text, " resource \"") && !holds(text, OUTPUTS) {
        return None;
    }
    let Survey { chains, longest, longest_with_spaces } = Survey::of(text);
    // Mail clients let a single long word run over.
    let is_forced = |it: &Break| it.width + 1 + it.next_word > longest_with_spaces.max(MIN_WIDTH);
    let breaks: Vec<_> = chains.into_iter().filter(|chain| chain.iter().all(is_forced)).flatten().collect();
    if breaks.is_empty() {
        return None;
    }
    // A terminal breaks every line at one column, and a mail client in place of a space.
    let at_longest = breaks.iter().filter(|it| it.width == longest).count();
    let is_terminal = 2 * at_longest > breaks.len() && (at_longest > 1 || longest >= TERMINAL_WIDTH);

    let (mut joined, mut done) = (String::with_capacity(text.len()), 0);
    for Break { between, width, .. } in breaks {
        joined.push_str(&text[done..between.start]);
        if !(is_terminal && width == longest || joined.ends_with(' ')) {
            joined.push(' ');
        }
        done = between.end;
    }
    Some(joined + &text[done..])
}

/// A place where a line may have been broken.
struct Break {
    /// The line ending, and the quote marks after it.
    between: Range<usize>,
    /// Of the line before it.
    width: usize,
    next_word: usize,
}

#[derive(Default)]
struct Survey {
    /// For each row with lines at the margin after it, the breaks before those.
    chains: Vec<Vec<Break>>,
    /// The widths of the longest lines in plans.
    longest: usize,
    longest_with_spaces: usize,
}

impl Survey {
    fn of(text: &str) -> Self {
        let (mut survey, mut offset) = (Self::default(), 0);
        let (mut is_inside, mut is_in_outputs) = (false, false);
        let mut previous = Line::of("");
        // The lines at the margin since the last row, and their breaks. They count only if the plan goes on after them.
        let (mut at_margin, mut pending) = (Vec::new(), Vec::new());
        for whole in text.split_inclusive('\n').chain([""]) {
            let line = Line::of(whole);
            let is_row = line.opens() || is_inside && line.is_row();
            // Nothing closes the list of outputs.
            if is_row || line.text.is_empty() && is_in_outputs {
                survey.chains.extend(Some(std::mem::take(&mut pending)).filter(|chain| !chain.is_empty()));
                at_margin.drain(..).chain([line]).for_each(|line| survey.measure(line));
                is_in_outputs = line.text == OUTPUTS || is_in_outputs && is_row && !line.opens();
                is_inside |= is_row;
            } else if is_inside && !line.text.is_empty() && !previous.text.is_empty() && !line.is_foreign() {
                let between = offset - previous.ending.len()..offset + line.quote.len();
                pending.push(Break { between, width: previous.width(), next_word: line.first_word() });
                at_margin.push(line);
                is_inside = previous.width() + 1 + line.first_word() > MIN_WIDTH;
            } else if !line.text.is_empty() {
                is_inside = false;
            }
            if !is_inside {
                pending.clear();
                at_margin.clear();
            }
            (previous, offset) = (line, offset + whole.len());
        }
        survey
    }

    fn measure(&mut self, line: Line<'_>) {
        self.longest = self.longest.max(line.width());
        if line.text.trim().contains(' ') {
            self.longest_with_spaces = self.longest_with_spaces.max(line.width());
        }
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    /// The marks of a quoted mail.
    quote: &'a str,
    text: &'a str,
    ending: &'a str,
}

impl<'a> Line<'a> {
    fn of(line: &'a str) -> Self {
        let (content, ending) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
        let mut text = content;
        while let Some(rest) =
            text.strip_prefix("> ").or_else(|| text.strip_prefix('>').filter(|it| it.is_empty() || it.starts_with('>')))
        {
            text = rest;
        }
        Self { quote: &content[..content.len() - text.len()], text, ending }
    }

    fn width(&self) -> usize {
        self.quote.len() + self.text.chars().count()
    }

    fn first_word(&self) -> usize {
        self.text.split(' ').next().unwrap_or_default().chars().count()
    }

    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start_matches(' ').len()
    }

    /// Whether a resource or the list of outputs may start here.
    fn opens(&self) -> bool {
        let row = Row::of(self.text);
        let is_resource =
            row::opens_resource(row.text) || ["resource \"", "data \""].iter().any(|it| row.text.starts_with(it));
        (1..BODY_INDENT).contains(&self.indent()) && row.text.starts_with("# ") && !row.text.starts_with("# forces")
            || is_header(self.text)
            || is_resource && row.sign != Sign::None
            || self.text == OUTPUTS
    }

    /// Whether it is laid out like a line of a resource or an output, also with its sign moved to the margin.
    fn is_row(&self) -> bool {
        let row = Row::of(self.text);
        // No line starts with `=`: that is a break in the spaces that align the values.
        (row.column >= BODY_INDENT && !row.text.starts_with('='))
            && (row.sign != Sign::None || self.indent() >= BODY_INDENT)
    }

    /// Whether it is a line of a log, or someone's mark that they left something out.
    fn is_foreign(&self) -> bool {
        let is_logged = |(_, cue)| matches!(cue, Cue::Progress(..) | Cue::Activity | Cue::Landmark(_) | Cue::Record);
        let text = self.text.trim();
        text.starts_with("```") || matches!(text, "..." | "…" | "[...]") || cue::find(text).any(is_logged)
    }
}
