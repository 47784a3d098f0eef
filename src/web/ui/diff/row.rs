//! One row of a table, with what can be done to it.

use leptos::prelude::*;

use super::cell;
use crate::protocol::{Badge, Cell, Row, RowStatus, Secrecy, Shape};
use crate::web::ui::state::{Page, Pane, Side};
use crate::web::ui::widgets::{aria, button, finding_link, icon_button, span, when};

/// The style sheet indents no deeper.
const DEEPEST: usize = 12;

#[derive(Clone, Copy)]
pub struct Table {
    pub page: &'static Page,
    pub pane: Pane,
    pub in_finding: bool,
}

impl Table {
    pub fn row(&self, row: &Row, index: usize, is_focused: bool) -> AnyView {
        let depth = row.depth.min(DEEPEST);
        let shape = match row.shape {
            Shape::Fold { open, .. } => return self.fold(row, index, depth, open),
            Shape::Heading => "heading",
            Shape::Line if row.status == RowStatus::Same => "line",
            Shape::Line => "line change",
            Shape::Value if row.status == RowStatus::Same => "",
            Shape::Value => "change",
        };
        let (status, sign) = match row.status {
            RowStatus::Same if (row.left == Cell::NotShown) != (row.right == Cell::NotShown) => ("one-sided", ""),
            RowStatus::Same => ("same", ""),
            RowStatus::Added => ("added", "+"),
            RowStatus::Removed => ("removed", "−"),
            RowStatus::Changed => ("changed", "~"),
        };
        let class = format!("{status} {shape} depth-{depth}{}", if is_focused { " focused" } else { "" });
        view! {
            <tr class=class data-row=index.to_string() tabindex="-1">
                <th scope="row" class="name"><div>{self.name(row, sign)}</div></th>
                {self.side(row, Side::Left)}
                {self.side(row, Side::Right)}
            </tr>
        }
        .into_any()
    }

    fn fold(&self, row: &Row, index: usize, depth: usize, open: bool) -> AnyView {
        let (pane, id, label) = (self.pane, row.id.clone(), row.label.clone());
        view! {
            <tr class=format!("fold depth-{depth}") data-row=index.to_string()>
                <td colspan="3">
                    <button type="button" aria-expanded=aria(open) on:click=move |_| pane.set_fold(&id, !open)>{label}</button>
                </td>
            </tr>
        }
        .into_any()
    }

    fn name(&self, row: &Row, sign: &'static str) -> Vec<AnyView> {
        let mut parts = vec![span("sign", sign), span("row-label", &row.label)];
        parts.extend(row.badges.iter().filter_map(|badge| self.badge(badge)));
        parts.extend(self.reveal(row));
        if !self.in_finding && row.status != RowStatus::Same && row.shape != Shape::Line && !row.path.is_empty() {
            let (explorer, toast, path) = (self.page.explorer, self.page.toast, row.path.clone());
            parts.push(icon_button("row-action icon-hide", &format!("Ignore {path}"), move || {
                explorer.set_ignored(&path, true);
                toast.say(format!("Ignoring {path}. Undo it under Noise."));
            }));
        }
        parts
    }

    fn badge(&self, badge: &Badge) -> Option<AnyView> {
        match badge {
            Badge::ForcesReplacement => Some(span("badge forces", "forces replacement")),
            Badge::Violation { rule, certain: true } => Some(span("badge violation", rule)),
            Badge::Violation { rule, certain: false } => {
                Some(span("badge violation guess", format!("perhaps not allowed: {rule}")))
            }
            Badge::Allowed => Some(span("badge allowed", "allowed")),
            Badge::Finding(index) => when(!self.in_finding, || finding_link(*index)),
        }
    }

    fn reveal(&self, row: &Row) -> Option<AnyView> {
        let (label, reveals) = match row.secrecy {
            Secrecy::Plain => return None,
            Secrecy::Revealable => ("Reveal", true),
            Secrecy::Revealed => ("Hide", false),
        };
        let (pane, id) = (self.pane, row.id.clone());
        Some(button("badge reveal", label, move || pane.set_revealed(&id, reveals)))
    }

    fn side(&self, row: &Row, side: Side) -> AnyView {
        let (content, class, label) = match side {
            Side::Left => (&row.left, "left", "Copy the left value"),
            Side::Right => (&row.right, "right", "Copy the right value"),
        };
        // A line that one side lacks is a gap in its text, not an absent value.
        let is_gap = row.shape == Shape::Line && *content == Cell::Absent;
        let mut parts = Vec::from_iter(when(!is_gap, || cell::draw(content)));
        let is_whole_value = match content {
            Cell::Text(_) => row.shape != Shape::Line,
            Cell::Caption(_) => true,
            _ => false,
        };
        if is_whole_value {
            let (pane, toast, id) = (self.pane, self.page.toast, row.id.clone());
            parts.push(icon_button("row-action icon-copy", label, move || pane.copy(&id, side, toast)));
        }
        view! { <td class=class>{parts}</td> }.into_any()
    }
}
