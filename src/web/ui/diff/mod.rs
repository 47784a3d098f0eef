//! Two values side by side, a page of rows at a time. On a narrow screen the style sheet stacks the sides.

mod cell;
mod row;

use leptos::prelude::*;

use self::row::Table;
use super::browser;
use super::state::{PAGE_ROWS, Page, Pane};
use super::widgets::{button, each, live, number, span, when};
use crate::view::{Cell, Detail, Row, Shape};

#[component]
pub fn DiffTable(
    pane: Pane,
    /// In a finding, rows neither link to findings nor offer to be ignored.
    in_finding: bool,
) -> impl IntoView {
    let table = Table { page: Page::current(), pane, in_finding };
    live(move || pane.detail.read().as_ref().filter(|detail| detail.total_rows > 0).map(|detail| draw(table, detail)))
}

fn draw(table: Table, detail: &Detail) -> AnyView {
    let is_blank = |side: fn(&Row) -> &Cell| {
        detail.item.is_some()
            && detail.rows.iter().all(|row| matches!(row.shape, Shape::Fold { .. }) || *side(row) == Cell::Absent)
    };
    let class = match (is_blank(|row| &row.left), is_blank(|row| &row.right)) {
        (true, false) => "diff blank-left",
        (false, true) => "diff blank-right",
        _ => "diff",
    };
    let [left, right] = detail.columns.clone();
    let row = |(row, index): (&Row, usize)| table.row(row, detail.focused == Some(index));
    view! {
        <table class=class>
            <thead>
                <tr>
                    <th scope="col" class="name">"Attribute"</th>
                    <th scope="col" class="left">{left}</th>
                    <th scope="col" class="right">{right}</th>
                </tr>
            </thead>
            <tbody>{each(detail.rows.iter().zip(detail.start..), row)}</tbody>
        </table>
        {when(detail.rows.len() < detail.total_rows, || pager(table, detail))}
    }
    .into_any()
}

fn pager(table: Table, detail: &Detail) -> AnyView {
    let (start, end, total) = (detail.start, detail.start + detail.rows.len(), detail.total_rows);
    let turn = |label, to: Option<usize>| {
        let show_top = move || {
            if !table.in_finding {
                browser::find("#detail").inspect(|detail| detail.set_scroll_top(0));
            }
        };
        match to {
            Some(to) => button("", label, move || table.pane.turn_to(to, Box::new(show_top))),
            None => button("inert", label, || ()),
        }
    };
    view! {
        <div class="pager">
            {span("muted", format!("Rows {} to {} of {}", number(start + 1), number(end), number(total)))}
            {turn("First", (start > 0).then_some(0))}
            {turn("Previous", (start > 0).then(|| start.saturating_sub(PAGE_ROWS)))}
            {turn("Next", (end < total).then_some(end))}
            {turn("Last", (end < total).then(|| (total - 1) / PAGE_ROWS * PAGE_ROWS))}
        </div>
    }
    .into_any()
}
