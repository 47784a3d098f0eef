//! One table of two values side by side: which rows are asked for, and the answer.

use leptos::prelude::*;
use web_sys::Element;

use super::{Lane, Toast, Viewport, Worker};
use crate::protocol::{Detail, DetailQuery, Reply, Request, Shape};
use crate::web::lasting::Lasting;
use crate::web::ui::browser;

/// How many rows are in the document: more than a screen shows, and few enough to draw without holding up the page.
pub const WINDOW_ROWS: usize = 100;
/// The window moves when the view comes within this many rows of its edge.
const MARGIN_ROWS: usize = 14;

#[derive(Clone, Copy)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy)]
pub struct Pane {
    pub detail: Lasting<Option<Detail>>,
    query: Lasting<Option<DetailQuery>>,
    worker: Worker,
    lane: Lane,
}

impl Pane {
    pub fn new(worker: Worker) -> Self {
        Self { detail: Lasting::new(None), query: Lasting::new(None), worker, lane: Lane::new(worker) }
    }

    /// Shows an answer that is already at hand.
    pub fn preset(self, query: DetailQuery, detail: Detail) {
        self.query.set(Some(query));
        self.detail.set(Some(detail));
    }

    pub fn clear(self) {
        self.lane.abandon();
        self.query.set(None);
        self.detail.set(None);
    }

    pub fn open(self, query: DetailQuery, then: Box<dyn FnOnce()>) {
        self.query.set(Some(query.clone()));
        self.lane.ask(Request::Detail(query), move |reply| {
            let detail = if let Reply::Detail(detail) = reply { Some(*detail) } else { None };
            // Folding can leave fewer rows than came before this window.
            if detail.as_ref().is_some_and(|detail| detail.rows.is_empty() && detail.start > 0) {
                return self.turn_to(0, then);
            }
            self.detail.set(detail);
            then();
        });
    }

    /// Asks again, a little differently.
    pub fn amend(self, change: &dyn Fn(&mut DetailQuery)) {
        self.amend_then(change, Box::new(|| ()));
    }

    /// Asks again after a new analysis, which hides what was revealed.
    pub fn reload(self, then: Box<dyn FnOnce()>) {
        self.amend_then(&|query| query.reveal.clear(), then);
    }

    fn amend_then(self, change: &dyn Fn(&mut DetailQuery), then: Box<dyn FnOnce()>) {
        let Some(mut query) = self.query.get_untracked() else { return };
        // The answer to a query with a focus starts where the focus is, which the query may not know.
        query.start = self.detail.read_untracked().as_ref().map_or(0, |detail| detail.start);
        change(&mut query);
        self.open(query, then);
    }

    /// Moves the window to start at a row. `then` runs as its rows arrive, before they are drawn.
    pub fn turn_to(self, start: usize, then: Box<dyn FnOnce()>) {
        let open = self.open_folds();
        let turn = |query: &mut DetailQuery| {
            query.focus = None;
            query.open.extend_from_slice(&open);
            query.start = start;
        };
        self.amend_then(&turn, then);
    }

    /// Moves the window along with the view. `scroller` holds the table, and is its offset parent.
    pub fn follow_scroll(self, scroller: Element) {
        let window = |detail: &Detail| (detail.start, detail.start + detail.rows.len(), detail.total_rows);
        let Some((start, end, total)) = self.detail.try_read_untracked().and_then(|detail| detail.as_ref().map(window))
        else {
            return;
        };
        // A newer question would discard the answer, so steady scrolling would get none. The view is looked at again.
        if end - start == total || self.is_waiting() {
            return;
        }
        let viewport = Viewport(scroller.clone());
        let Some((first, last)) = viewport.rows_in_view() else { return };
        let centred = first.midpoint(last).saturating_sub(WINDOW_ROWS / 2).min(total.saturating_sub(WINDOW_ROWS));
        if centred != start && (first < start + MARGIN_ROWS || last + MARGIN_ROWS > end) {
            let arrive = move || {
                viewport.hold_still();
                browser::after_paint(move || self.follow_scroll(scroller));
            };
            self.turn_to(centred, Box::new(arrive));
        }
    }

    pub fn set_fold(self, id: &str, open: bool) {
        let in_window = self.open_folds();
        self.amend(&|query| {
            // Folds that are open only because of these two stay open by name.
            (query.open_all, query.focus) = (false, None);
            query.open.extend_from_slice(&in_window);
            set_member(&mut query.open, id, open);
        });
    }

    pub fn is_waiting(self) -> bool {
        self.lane.awaits_reply()
    }

    pub fn all_open(self) -> bool {
        self.query.read_untracked().as_ref().is_some_and(|query| query.open_all)
    }

    pub fn toggle_all_folds(self) {
        self.amend(&|query| {
            (query.open_all, query.focus, query.start) = (!query.open_all, None, 0);
            query.open.clear();
        });
    }

    pub fn set_revealed(self, id: &str, revealed: bool) {
        self.amend(&|query| set_member(&mut query.reveal, id, revealed));
    }

    /// Copies a row's whole value, of which the table may show only a part.
    pub fn copy(self, id: &str, side: Side, toast: Toast) {
        let Some(query) = self.query.get_untracked() else { return };
        let query = DetailQuery { copy: Some(id.to_owned()), count: 0, ..query };
        self.worker.ask(Request::Detail(query), move |reply| {
            if let Reply::Detail(detail) = reply
                && let Some(mut values) = detail.copied
            {
                toast.copy("the value", std::mem::take(&mut values[side as usize]));
            }
        });
    }

    /// Those in this window that the query does not name yet.
    fn open_folds(self) -> Vec<String> {
        let (detail, query) = (self.detail.read_untracked(), self.query.read_untracked());
        let named = query.as_ref().map_or(&[][..], |query| &query.open);
        let rows = detail.iter().flat_map(|detail| &detail.rows);
        rows.filter(|row| matches!(row.shape, Shape::Fold { open: true, .. }) && !named.contains(&row.id))
            .map(|row| row.id.clone())
            .collect::<Vec<_>>()
    }
}

pub fn set_member(members: &mut Vec<String>, member: &str, present: bool) {
    members.retain(|other| other != member);
    if present {
        members.push(member.to_owned());
    }
}
