//! One side of a row. What is not a value is named in words and has its own shape, so colour is never the only sign.

use leptos::prelude::*;

use crate::protocol::{Cell, Segment};
use crate::web::ui::widgets::{counted, each, span};

pub fn draw(cell: &Cell) -> AnyView {
    match cell {
        Cell::Absent => span("token absent", "absent"),
        Cell::Null => span("token null", "null"),
        Cell::Unknown => span("token unknown", "known after apply"),
        Cell::Sensitive => span("token sensitive", "sensitive"),
        Cell::NotShown => span("token not-shown", "not shown"),
        Cell::Caption(caption) => span("caption", caption),
        Cell::Text(segments) => match segments.as_slice() {
            [Segment::Plain(text)] => span("value", text),
            _ => view! { <span class="value">{each(segments, segment)}</span> }.into_any(),
        },
    }
}

fn segment(segment: &Segment) -> AnyView {
    match segment.clone() {
        Segment::Plain(text) => text.into_any(),
        Segment::Changed(text) => view! { <mark>{text}</mark> }.into_any(),
        Segment::Gap(length) => span("gap", format!("… {} …", counted(length, "character"))),
    }
}
