//! Two values side by side, with only the rows near the view in the document. On a narrow screen the style sheet stacks the sides.

mod cell;
mod row;

use leptos::prelude::*;

use self::row::Table;
use super::state::{Page, Pane, ROW_HEIGHT};
use super::widgets::{each, live, when};
use crate::protocol::{Cell, Detail, Row, Shape};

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
    // A side with nothing to read gives its room to the other.
    let is_blank = |side: fn(&Row) -> &Cell| {
        let mut rows = detail.rows.iter().filter(|row| !matches!(row.shape, Shape::Fold { .. }));
        rows.all(|row| *side(row) == Cell::NotShown || (*side(row) == Cell::Absent && detail.item.is_some()))
    };
    let class = match (is_blank(|row| &row.left), is_blank(|row| &row.right)) {
        (true, false) => "diff blank-left",
        (false, true) => "diff blank-right",
        _ => "diff",
    };
    let [left, right] = detail.columns.clone();
    let row = |(row, index): (&Row, usize)| table.row(row, index, detail.focused == Some(index));
    view! {
        <table class=class>
            <thead>
                <tr>
                    <th scope="col" class="name">"Attribute"</th>
                    <th scope="col" class="left">{left}</th>
                    <th scope="col" class="right">{right}</th>
                </tr>
            </thead>
            <tbody>
                {spacer(detail.start)}
                {each(detail.rows.iter().zip(detail.start..), row)}
                {spacer(detail.total_rows.saturating_sub(detail.start + detail.rows.len()))}
            </tbody>
        </table>
    }
    .into_any()
}

/// Takes the room of rows that are not in the document.
fn spacer(rows: usize) -> Option<AnyView> {
    // Browsers lay out nothing taller than some millions of pixels. Scrolling still reaches every row, as the
    // window is placed by its own rows.
    const TALLEST: usize = 8_000_000;
    let height = format!("{}px", (rows * ROW_HEIGHT).min(TALLEST));
    when(rows > 0, || view! { <tr class="spacer" aria-hidden="true"><td colspan="3" style:height=height /></tr> })
}
