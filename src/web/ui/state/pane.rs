//! One table of two values side by side: which rows are asked for, and the answer.

use leptos::prelude::*;
use web_sys::Element;

use super::viewport::Viewport;
use super::{Lane, Toast, Worker};
use crate::protocol::{Detail, DetailQuery, Reply, Request, Search};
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
    pub detail: RwSignal<Option<Detail>>,
    query: RwSignal<Option<DetailQuery>>,
    worker: Worker,
    lane: Lane,
}

impl Pane {
    pub fn new(worker: Worker) -> Self {
        Self { detail: RwSignal::new(None), query: RwSignal::new(None), worker, lane: Lane::new(worker) }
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
            browser::keep_focus(".diff", "#detail, .finding");
            self.detail.set(detail);
            then();
        });
    }

    /// Asks again, a little differently.
    pub fn amend(self, change: impl FnOnce(&mut DetailQuery)) {
        self.amend_then(change, Box::new(|| ()));
    }

    /// Asks again after a new analysis, which hides what was revealed.
    pub fn reload(self, then: Box<dyn FnOnce()>) {
        self.amend_then(|query| query.reveal.clear(), then);
    }

    fn amend_then(self, change: impl FnOnce(&mut DetailQuery), then: Box<dyn FnOnce()>) {
        let Some(mut query) = self.query.get_untracked() else { return then() };
        // The worker may have moved the window to the focused row.
        query.start = self.detail.read_untracked().as_ref().map_or(0, |detail| detail.start);
        change(&mut query);
        self.open(query, then);
    }

    /// Moves the window to start at a row. `then` runs as its rows arrive, before they are drawn.
    pub fn turn_to(self, start: usize, then: Box<dyn FnOnce()>) {
        self.amend_then(|query| (query.focus, query.focus_match, query.start) = (None, false, start), then);
    }

    /// Opens the folds that hold the words, and moves the window to the first of them.
    pub fn search(self, search: Search, then: Box<dyn FnOnce()>) {
        let change = |query: &mut DetailQuery| {
            (query.search, query.focus, query.focus_match, query.start) = (search, None, true, 0);
            query.closed.clear();
        };
        self.amend_then(change, then);
    }

    /// The words that the rows were asked to match.
    pub fn words(self) -> Search {
        self.query.read_untracked().as_ref().map(|query| query.search.clone()).unwrap_or_default()
    }

    /// Moves the window along with the view. `scroller` holds the table, and is its offset parent.
    pub fn follow_scroll(self, scroller: Element) {
        let window = |detail: &Detail| (detail.start, detail.start + detail.rows.len(), detail.total_rows);
        let Some((start, end, total)) = self.detail.try_read_untracked().and_then(|detail| detail.as_ref().map(window))
        else {
            return;
        };
        // Asking again would discard the answer that is on its way. This runs again once it has come.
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
        self.amend(|query| {
            query.focus_match = false;
            set_member(&mut query.open, id, open);
            set_member(&mut query.closed, id, !open);
        });
    }

    pub fn is_waiting(self) -> bool {
        self.lane.awaits_reply()
    }

    pub fn all_open(self) -> bool {
        self.query.read().as_ref().is_some_and(|query| query.open_all)
    }

    pub fn toggle_all_folds(self) {
        self.amend(|query| {
            (query.open_all, query.focus, query.start) = (!query.open_all, None, 0);
            query.focus_match = false;
            query.open.clear();
            query.closed.clear();
        });
    }

    pub fn set_revealed(self, id: &str, revealed: bool) {
        self.amend(|query| set_member(&mut query.reveal, id, revealed));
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
}

fn set_member(members: &mut Vec<String>, member: &str, present: bool) {
    members.retain(|other| other != member);
    if present {
        members.push(member.to_owned());
    }
}
