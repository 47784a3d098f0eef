//! The latest analysis, and how it gets onto the screen.

use std::time::Duration;

use leptos::prelude::*;

use super::{Destination, Page};
use crate::protocol::{Causes, EditList, PlanSource, Summary};
use crate::web::ui::browser;

/// How long a summary waits for the first rows, so that the page is laid out once and does not jump.
const ROWS_PATIENCE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Default)]
pub struct Report {
    /// Without its findings, which [`super::Findings`] has.
    pub summary: RwSignal<Summary>,
    /// Those that have been fetched. `None` until the first have come.
    pub causes: RwSignal<Option<Causes>>,
    /// Those that have been fetched. `None` without a baseline.
    pub edits: RwSignal<Option<EditList>>,
    /// A newer summary, whose first rows are on their way.
    waiting: StoredValue<Option<Summary>>,
    must_scroll_up: StoredValue<bool>,
}

impl Report {
    /// Whether any input could be used.
    pub fn has_result(self) -> bool {
        self.summary.read().inputs.iter().any(|input| !input.found.is_empty())
    }

    /// The plans that the explorer is open on.
    pub(super) fn plans(self) -> Vec<PlanSource> {
        self.waiting.read_value().as_ref().unwrap_or(&self.summary.read_untracked()).plans.clone()
    }

    /// Scrolls up with the next result, so that both take one frame, unless that is slow to come.
    pub(super) fn scroll_up_soon(self) {
        self.must_scroll_up.set_value(true);
        set_timeout(move || self.scroll_up_if_due(), ROWS_PATIENCE);
    }

    fn scroll_up_if_due(self) {
        if std::mem::take(&mut *self.must_scroll_up.write_value()) {
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    }
}

impl Page {
    pub(super) fn clear_report(&'static self) {
        self.report.waiting.set_value(None);
        self.report.summary.set(Summary::default());
        self.report.causes.set(None);
        self.report.edits.set(None);
        self.findings.restart(Vec::new());
        self.explorer.close();
    }

    /// Shows a new analysis at the current place, and tells whoever measures the page when it is painted.
    pub(super) fn show(&'static self, summary: Summary) {
        if !summary.plans.is_empty() && summary.plans == self.report.plans() && !self.awaits_visit() {
            self.report.waiting.set_value(Some(summary));
            return self.show_over_same_plans();
        }
        self.report.waiting.set_value(Some(summary.clone()));
        set_timeout(move || self.publish(), ROWS_PATIENCE);
        self.explorer.close();
        self.open_explorer(
            &summary,
            Box::new(move || {
                self.publish();
                browser::after_paint(mark_shown);
            }),
        );
        // Findings stand above the rows, so nothing jumps if they are drawn while the worker makes those.
        if summary.finding_count > 0 {
            self.publish();
        }
    }

    /// The findings are drawn first. They mostly push the explorer out of the window, and then nobody waits for it.
    fn show_over_same_plans(&'static self) {
        // Another baseline has other edits under the same numbers.
        if self.explorer.filter.read_untracked().edit.is_some() {
            self.explorer.refine(|filter| filter.edit = None);
        }
        self.publish();
        browser::after_paint(move || {
            if browser::is_in_window("#changes") {
                return self.explorer.refresh(Box::new(|| browser::after_paint(mark_shown)));
            }
            mark_shown();
            self.explorer.refresh(Box::new(|| ()));
        });
    }

    fn publish(&'static self) {
        let Some(mut summary) = self.report.waiting.write_value().take() else { return };
        self.report.scroll_up_if_due();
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

fn mark_shown() {
    browser::mark("plandiff:shown");
}
