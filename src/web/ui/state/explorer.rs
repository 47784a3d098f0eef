//! The side-by-side view: the open section, its filtered list, and the selected item.

use std::time::Duration;

use leptos::prelude::*;

use super::{Lane, Pane, WINDOW_ROWS, Worker};
use crate::protocol::{
    DetailQuery, EntryId, Filter, Folding, ListQuery, Listing, Reply, Request, Review, Search, Section, Target,
};
use crate::web::ui::browser::{self, pixels};

/// In pixels. Every item is as tall, so that a position in the list is a place on the screen.
pub const ITEM_HEIGHT: usize = 48;
/// How many items are kept ready on each side of those in view.
const OVERSCAN: usize = 12;
const LIST: &str = "#resources";
const DETAIL: &str = "#detail";

/// What to do once the answers have come, before they are drawn.
pub type Then = Box<dyn FnOnce()>;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Selection {
    entry: EntryId,
    /// `None` for an item that a link led to, but that the list leaves out.
    position: Option<usize>,
}

/// Enough to show the same again.
#[derive(Clone, PartialEq, Eq)]
pub struct ExplorerView {
    section: Section,
    filter: Filter,
    selected: Option<EntryId>,
}

pub struct Explorer {
    pub filter: RwSignal<Filter>,
    pub folding: RwSignal<Folding>,
    /// The items in and near the view. `None` until the first have come.
    pub listing: RwSignal<Option<Listing>>,
    /// `None` while it is being made.
    pub review: RwSignal<Option<Review>>,
    pub pane: Pane,
    section: RwSignal<Option<Section>>,
    selection: RwSignal<Option<Selection>>,
    list_lane: Lane,
    scroll_lane: Lane,
    review_lane: Lane,
}

impl Explorer {
    pub fn new(worker: Worker) -> Self {
        Self {
            filter: RwSignal::default(),
            folding: RwSignal::default(),
            listing: RwSignal::default(),
            review: RwSignal::default(),
            pane: Pane::new(worker),
            section: RwSignal::default(),
            selection: RwSignal::default(),
            list_lane: Lane::new(worker),
            scroll_lane: Lane::new(worker),
            review_lane: Lane::new(worker),
        }
    }

    pub fn section(&'static self) -> Option<Section> {
        self.section.get()
    }

    pub fn selected(&'static self) -> Option<EntryId> {
        self.selection.get().map(|selection| selection.entry)
    }

    pub fn is_filtered(&'static self) -> bool {
        *self.filter.read() != Filter::default()
    }

    pub fn view(&'static self) -> Option<ExplorerView> {
        let selected = self.selection.get_untracked().map(|selection| selection.entry);
        Some(ExplorerView { section: self.section.get_untracked()?, filter: self.filter.get_untracked(), selected })
    }

    pub fn restore(&'static self, view: ExplorerView, then: Then) {
        if self.view().as_ref() == Some(&view) && !self.list_lane.awaits_reply() {
            return then();
        }
        let ExplorerView { section, mut filter, selected } = view;
        let then = self.enter(section, then);
        filter.without_noise = filter.without_noise.map(|_| self.folding.get_untracked());
        self.filter.set(filter);
        self.selection.set(selected.map(|entry| Selection { entry, position: None }));
        self.list(0, selected, move |listing| match selected {
            Some(entry) => self.select_located(entry, listing, None, then),
            None => self.select_first(listing, then),
        });
    }

    /// Forgets all that came from an analysis.
    pub fn close(&'static self) {
        for lane in [self.list_lane, self.scroll_lane, self.review_lane] {
            lane.abandon();
        }
        self.section.set(None);
        self.filter.set(Filter::default());
        self.listing.set(None);
        self.review.set(None);
        self.deselect();
    }

    /// Opens a section at its first item. `then` runs when that item's rows have come.
    pub fn open_section(&'static self, section: Section, then: Then) {
        let then = self.enter(section, then);
        self.list(0, None, move |listing| self.select_first(listing, then));
    }

    /// Opens an item at a path in it, clearing the filters if they hide it.
    pub fn open_entry(&'static self, entry: EntryId, focus: Option<String>, then: Then) {
        let then = self.enter(entry.section, then);
        self.list(0, Some(entry), move |listing| {
            if listing.located.is_none() && self.is_filtered() {
                self.filter.set(Filter::default());
                return self.open_entry(entry, focus, then);
            }
            self.select_located(entry, listing, focus, then);
        });
    }

    /// Asks again for all that is open, after a new analysis of the same plans. The filters and the selection stay.
    pub fn refresh(&'static self, then: Then) {
        let Some(section) = self.section.get_untracked() else { return then() };
        let then: Then = Box::new(move || {
            then();
            browser::after_paint(move || self.fetch_review());
        });
        let start = self.listing.read_untracked().as_ref().map_or(0, |listing| listing.start);
        let selected = self.selection.get_untracked().map(|selection| selection.entry);
        self.list(start, selected, move |listing| {
            let (Some(entry), position @ Some(_)) = (selected, listing.located) else {
                return self.open_section(section, then);
            };
            self.pane.reload(Box::new(move || {
                self.listing.set(Some(listing));
                self.selection.set(Some(Selection { entry, position }));
                then();
            }));
        });
    }

    /// Changes the filter. The selected item stays selected if it still passes.
    pub fn refine(&'static self, change: impl FnOnce(&mut Filter)) {
        change(&mut self.filter.write());
        let selected = self.selected();
        self.list(0, selected, move |listing| {
            if let (Some(entry), Some(position)) = (selected, listing.located) {
                self.listing.set(Some(listing));
                self.selection.set(Some(Selection { entry, position: Some(position) }));
                browser::after_render(move || self.scroll_to(position));
                if self.pane.words() != self.search() {
                    self.pane.search(self.search(), Box::new(|| browser::after_render(scroll_to_focused_row)));
                }
            } else {
                self.select_first(listing, Box::new(|| ()));
            }
        });
    }

    pub fn clear_filter(&'static self) {
        self.refine(|filter| *filter = Filter::default());
    }

    pub fn refold(&'static self, change: impl FnOnce(&mut Folding)) {
        change(&mut self.folding.write());
        let folding = self.folding.get_untracked();
        self.pane.amend(|query| query.folding = folding.clone());
        if self.filter.read_untracked().without_noise.is_some() {
            self.refine(|filter| filter.without_noise = Some(folding.clone()));
        }
        self.fetch_review();
    }

    pub(super) fn set_ignored(&'static self, paths: Vec<String>) {
        if self.folding.read_untracked().ignore != paths {
            self.refold(|folding| folding.ignore = paths);
        }
    }

    pub(super) fn choose(&'static self, entry: EntryId, position: usize) {
        self.select(Selection { entry, position: Some(position) }, None, Box::new(|| ()));
    }

    /// Moves the selection along the list, as far as its ends. Nothing is called unless it moves.
    pub(super) fn step(&'static self, by: isize, on_move: impl FnOnce(EntryId) + 'static, then: Then) {
        let total = self.listing.read_untracked().as_ref().map_or(0, |listing| listing.total);
        let from = self.selection.get_untracked().and_then(|selection| selection.position);
        let to = from.map_or(0, |from| from.saturating_add_signed(by)).min(total.saturating_sub(1));
        if total == 0 || from == Some(to) {
            return;
        }
        let arrive = move || {
            let Some(entry) = self.entry_at(to) else { return };
            on_move(entry);
            self.select(Selection { entry, position: Some(to) }, None, then);
        };
        if self.entry_at(to).is_some() { arrive() } else { self.fetch_around(to, self.list_lane, Box::new(arrive)) }
    }

    /// Fetches the items that scrolling has brought near.
    pub fn follow_scroll(&'static self) {
        let Some(list) = browser::find(LIST) else { return };
        let top = pixels(list.scroll_top()) / ITEM_HEIGHT;
        let bottom = top + pixels(list.client_height()) / ITEM_HEIGHT;
        let is_ready = self.listing.read_untracked().as_ref().is_none_or(|listing| {
            listing.start <= top.saturating_sub(OVERSCAN / 2)
                && listing.start + listing.items.len() >= listing.total.min(bottom + OVERSCAN / 2)
        });
        // Asking again would discard the answer that is on its way. This runs again once it has come.
        if !is_ready && !self.scroll_lane.awaits_reply() {
            self.fetch_around(
                top,
                self.scroll_lane,
                Box::new(move || browser::after_render(move || self.follow_scroll())),
            );
        }
    }

    /// Asks for the review, unless it is here or on its way.
    pub fn want_review(&'static self) {
        if self.review.read_untracked().is_none() && !self.review_lane.awaits_reply() {
            self.fetch_review();
        }
    }

    /// Switches section if need be, and has its review follow the first rows onto the screen.
    fn enter(&'static self, section: Section, then: Then) -> Then {
        if self.section.get_untracked() != Some(section) {
            self.close();
            self.section.set(Some(section));
        }
        Box::new(move || {
            then();
            browser::after_paint(move || self.want_review());
        })
    }

    fn search(&'static self) -> Search {
        Search::new(&self.filter.read_untracked().search)
    }

    fn query(&'static self, start: usize, locate: Option<EntryId>) -> Option<ListQuery> {
        let window_height = document().document_element().map_or(0, |root| pixels(root.client_height()));
        // The first paint needs only the items in view.
        let spare = if self.listing.read_untracked().is_some() { start.min(OVERSCAN) + OVERSCAN } else { 0 };
        let count = window_height / ITEM_HEIGHT + spare;
        Some(ListQuery {
            section: self.section.get_untracked()?,
            filter: self.filter.get_untracked(),
            start,
            count,
            locate,
        })
    }

    fn list(&'static self, start: usize, locate: Option<EntryId>, then: impl FnOnce(Listing) + 'static) {
        let Some(query) = self.query(start, locate) else { return };
        self.scroll_lane.abandon();
        self.list_lane.ask(Request::List(query), move |reply| {
            then(if let Reply::List(listing) = reply { listing } else { Listing::default() });
        });
    }

    fn fetch_around(&'static self, position: usize, lane: Lane, then: Then) {
        let Some(query) = self.query(position.saturating_sub(OVERSCAN), None) else { return };
        lane.ask(Request::List(query), move |reply| {
            if let Reply::List(listing) = reply {
                self.listing.set(Some(listing));
                then();
            }
        });
    }

    fn fetch_review(&'static self) {
        let Some(section) = self.section.get_untracked() else { return };
        self.review_lane.ask(Request::Review(section, self.folding.get_untracked()), move |reply| {
            self.review.set(Some(if let Reply::Review(review) = reply { review } else { Review::default() }));
        });
    }

    fn entry_at(&'static self, position: usize) -> Option<EntryId> {
        let listing = self.listing.read_untracked();
        let listing = listing.as_ref()?;
        listing.items.get(position.checked_sub(listing.start)?).map(|item| item.id)
    }

    fn select_first(&'static self, listing: Listing, then: Then) {
        let first = listing.items.first().map(|item| item.id);
        self.listing.set(Some(listing));
        if let Some(entry) = first {
            self.select(Selection { entry, position: Some(0) }, None, then);
        } else {
            self.deselect();
            then();
        }
    }

    fn select_located(&'static self, entry: EntryId, listing: Listing, focus: Option<String>, then: Then) {
        let position = listing.located;
        self.listing.set(Some(listing));
        self.select(Selection { entry, position }, focus, then);
    }

    fn select(&'static self, selection: Selection, focus: Option<String>, then: Then) {
        self.selection.set(Some(selection));
        let query = DetailQuery::new(Target::Entry(selection.entry, None), WINDOW_ROWS);
        let (folding, search, focus_match) = (self.folding.get_untracked(), self.search(), focus.is_none());
        let query = DetailQuery { folding, search, focus_match, focus, ..query };
        let shown = move || {
            browser::after_render(move || {
                scroll_to_focused_row();
                self.scroll_to(selection.position.unwrap_or(0));
            });
            then();
        };
        self.pane.open(query, Box::new(shown));
    }

    fn deselect(&'static self) {
        self.selection.set(None);
        self.pane.clear();
    }

    /// Scrolls the list no further than it takes to show a position.
    fn scroll_to(&'static self, position: usize) {
        let Some(list) = browser::find(LIST) else { return };
        let top = position * ITEM_HEIGHT;
        let least = (top + ITEM_HEIGHT).saturating_sub(pixels(list.client_height()));
        list.set_scroll_top(pixels(list.scroll_top()).max(least).min(top).try_into().unwrap_or(i32::MAX));
        set_timeout(move || self.follow_scroll(), Duration::ZERO);
    }
}

/// Scrolls the selected resource to its top, or as far as it takes to show the focused row. The window stays still.
fn scroll_to_focused_row() {
    let Some(detail) = browser::find(DETAIL) else { return };
    detail.set_scroll_top(0);
    let Some(row) = browser::find(&format!("{DETAIL} .focused")) else { return };
    let (view, row) = (detail.get_bounding_client_rect(), row.get_bounding_client_rect());
    if row.bottom() > view.bottom() {
        detail.scroll_to_with_x_and_y(0.0, row.top() - view.top() - view.height() / 3.0);
    }
}
