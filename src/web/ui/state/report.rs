//! The latest analysis, and how it gets onto the screen.

use std::time::Duration;

use leptos::prelude::*;

use super::{Destination, Page};
use crate::protocol::{Causes, EditList, PlanSource, Summary};
use crate::web::ui::browser;

const SCROLL_PATIENCE: Duration = Duration::from_millis(100);
const ROWS_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default)]
pub struct Report {
    /// Without its findings, which [`super::Findings`] has.
    pub summary: RwSignal<Summary>,
    /// Those that have been fetched. `None` until the first have come.
    pub causes: RwSignal<Option<Causes>>,
    /// Those that have been fetched. `None` without a baseline.
    pub edits: RwSignal<Option<EditList>>,
    /// The summary and its first rows are on the screen, so the worker is free for what follows them.
    pub is_painted: RwSignal<bool>,
    must_scroll_up: StoredValue<bool>,
}

impl Report {
    /// Whether any input could be used.
    pub fn has_result(self) -> bool {
        self.summary.read().inputs.iter().any(|input| !input.found.is_empty())
    }

    /// The plans that the explorer is open on.
    pub(super) fn plans(self) -> Vec<PlanSource> {
        self.summary.read_untracked().plans.clone()
    }

    /// Scrolls up with the next result, so that both take one frame, unless that is slow to come.
    pub(super) fn scroll_up_soon(self) {
        self.must_scroll_up.set_value(true);
        set_timeout(move || self.scroll_up_if_due(), SCROLL_PATIENCE);
    }

    /// Also tells whoever measures the page.
    fn note_painted(self) {
        browser::mark("plandiff:shown");
        self.is_painted.set(true);
    }

    fn scroll_up_if_due(self) {
        if std::mem::take(&mut *self.must_scroll_up.write_value()) {
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    }
}

impl Page {
    pub(super) fn clear_report(&'static self) {
        self.report.summary.set(Summary::default());
        self.report.causes.set(None);
        self.report.edits.set(None);
        self.findings.restart(Vec::new());
        self.explorer.close();
    }

    /// Shows a new analysis at the current place. The list and the rows follow below the summary, so nothing jumps.
    pub(super) fn show(&'static self, summary: Summary) {
        if !summary.plans.is_empty() && summary.plans == self.report.plans() && !self.awaits_visit() {
            return self.show_over_same_plans(summary);
        }
        let on_rows = move || {
            self.finish_analysis();
            browser::after_paint(move || self.report.note_painted());
        };
        self.explorer.close();
        self.open_explorer(&summary, Box::new(on_rows));
        if summary.is_preliminary {
            // The first rows never come if the user asks for others at once.
            set_timeout(move || self.finish_analysis(), ROWS_PATIENCE);
        }
        self.publish(summary);
    }

    /// The findings are drawn first. They mostly push the explorer out of the window, and then nobody waits for it.
    fn show_over_same_plans(&'static self, summary: Summary) {
        // Another baseline has other edits under the same numbers.
        if self.explorer.filter.read_untracked().edit.is_some() {
            self.explorer.refine(|filter| filter.edit = None);
        }
        self.publish(summary);
        browser::after_paint(move || {
            if browser::is_in_window("#changes") {
                return self
                    .explorer
                    .refresh(Box::new(move || browser::after_paint(move || self.report.note_painted())));
            }
            self.report.note_painted();
            self.explorer.refresh(Box::new(|| ()));
        });
    }

    fn publish(&'static self, mut summary: Summary) {
        self.report.scroll_up_if_due();
        self.report.is_painted.set(false);
        let cards = std::mem::take(&mut summary.findings);
        // A typed version mostly changes only what the same findings say.
        let is_alike = |old: &Summary| old.inputs == summary.inputs && old.finding_count == summary.finding_count;
        if self.report.summary.with_untracked(is_alike) {
            self.findings.cards.set(cards);
        } else {
            self.findings.restart(cards);
        }
        self.report.causes.set(summary.causes.take());
        self.report.edits.set(summary.edits.take());
        self.report.summary.set(summary);
        if let Destination::Finding(index) = self.router.place() {
            self.findings.visit(index);
        }
    }
}
