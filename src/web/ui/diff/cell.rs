//! One side of a row. What is not a value is named in words and has its own shape, so colour is never the only sign.

use std::ops::Range;

use leptos::prelude::*;

use crate::protocol::{Cell, Search, Segment};
use crate::web::ui::widgets::{counted, span};

pub fn draw(cell: &Cell, search: &Search) -> AnyView {
    match cell {
        Cell::Absent => span("token absent", "absent"),
        Cell::Null => span("token null", "null"),
        Cell::Unknown => span("token unknown", "known after apply"),
        Cell::Sensitive => span("token sensitive", "sensitive"),
        Cell::NotShown => span("token not-shown", "not shown"),
        Cell::Caption(caption) => span("caption", caption),
        Cell::Text(segments) => view! { <span class="value">{value(segments, search)}</span> }.into_any(),
    }
}

/// A text with the words of a search marked.
pub fn searched(text: &str, search: &Search) -> AnyView {
    marked(text, 0, &search.ranges_in(text))
}

/// A word may reach from one segment into the next, so it is looked for in the whole text.
fn value(segments: &[Segment], search: &Search) -> Vec<AnyView> {
    fn text_of(segment: &Segment) -> &str {
        match segment {
            Segment::Plain(text) | Segment::Changed(text) => text,
            Segment::Gap(_) => " ",
        }
    }
    let matches = search.ranges_in(&segments.iter().map(text_of).collect::<String>());
    let mut start = 0;
    let draw = |segment: &Segment| {
        let view = match segment {
            Segment::Plain(text) => marked(text, start, &matches),
            Segment::Changed(text) => view! { <mark>{marked(text, start, &matches)}</mark> }.into_any(),
            Segment::Gap(length) => span("gap", format!("… {} …", counted(*length, "character"))),
        };
        start += text_of(segment).len();
        view
    };
    segments.iter().map(draw).collect()
}

/// `text` starts at `offset` of the text that `matches` are in.
fn marked(text: &str, offset: usize, matches: &[Range<usize>]) -> AnyView {
    if matches.is_empty() {
        return text.to_owned().into_any();
    }
    let within = |at: usize| at.saturating_sub(offset).min(text.len());
    let (mut pieces, mut done) = (Vec::new(), 0);
    for range in matches.iter().map(|range| within(range.start)..within(range.end)).filter(|range| !range.is_empty()) {
        pieces.push((text[done..range.start].to_owned(), span("match", &text[range.clone()])));
        done = range.end;
    }
    (pieces, text[done..].to_owned()).into_any()
}
