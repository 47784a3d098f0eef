//! Where the reader is in a table of which only a window of rows is in the document.
//!
//! Rows wrap, so their heights differ. Those outside the window count as [`ROW_HEIGHT`], and when the window moves,
//! the scroll position is corrected so that the rows in view stay where they are.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use crate::web::ui::browser;

/// In pixels, of a row of one line.
pub const ROW_HEIGHT: usize = 27;
const INDEX: &str = "data-row";

pub struct Viewport(pub Element);

impl Viewport {
    /// The index of the first row in view and of the last, estimated where they are outside the window.
    pub fn rows_in_view(&self) -> Option<(usize, usize)> {
        let (rows, height) = (self.rows(), browser::pixels(self.0.client_height()));
        let at = |depth: usize| {
            let offset = self.0.scroll_top().saturating_add_unsigned(depth.try_into().ok()?);
            let row = rows.iter().rfind(|row| Self::offset_of(row) <= offset).or(rows.first())?;
            let before = browser::pixels(Self::offset_of(row) - offset);
            let after = browser::pixels(offset - Self::offset_of(row) - row.offset_height());
            Some((index_of(row)? + after.div_ceil(ROW_HEIGHT)).saturating_sub(before.div_ceil(ROW_HEIGHT)))
        };
        Some((at(0)?, at(height)?))
    }

    /// Call this just before the window moves, to keep the view still.
    pub fn hold_still(self) {
        let Some((first, _)) = self.rows_in_view() else { return };
        let offset = self.row(first).map_or(0, |row| Self::offset_of(&row) - self.0.scroll_top());
        browser::after_render(move || {
            if let Some(row) = self.row(first) {
                self.0.set_scroll_top(Self::offset_of(&row) - offset);
            }
        });
    }

    fn rows(&self) -> Vec<HtmlElement> {
        browser::find_all_in(&self.0, &format!("[{INDEX}]"))
    }

    fn row(&self, index: usize) -> Option<HtmlElement> {
        browser::find_all_in(&self.0, &format!("[{INDEX}='{index}']")).pop()
    }

    /// From the top of what scrolls. A row's own offset is from the top of its table.
    fn offset_of(row: &HtmlElement) -> i32 {
        row.offset_top() + row.offset_parent().map_or(0, |table| table.unchecked_into::<HtmlElement>().offset_top())
    }
}

fn index_of(row: &HtmlElement) -> Option<usize> {
    row.get_attribute(INDEX)?.parse().ok()
}
