//! The latest analysis, and the places in it.

use std::time::Duration;

use leptos::prelude::*;

use super::{Explorer, Findings, Place, Router};
use crate::protocol::{PlanSource, Section, Summary};
use crate::web::lasting::Lasting;
use crate::web::ui::browser;

const ROWS_PATIENCE: Duration = Duration::from_millis(100);

/// How a place was reached.
#[derive(Clone, PartialEq, Eq)]
pub enum Travel {
    /// By a link, which may name a path in a resource. The page scrolls to it.
    Link(Option<String>),
    /// By Back or Forward. The browser restores the scroll position.
    History,
}

pub struct Report {
    /// Without its findings, which [`Findings`] has.
    pub summary: Lasting<Summary>,
    /// A newer summary, whose first rows are on their way.
    waiting: Lasting<Option<Summary>>,
    owes_top: Lasting<bool>,
    router: Router,
    findings: Findings,
    explorer: &'static Explorer,
}

impl Report {
    pub fn new(router: Router, findings: Findings, explorer: &'static Explorer) -> Self {
        Self {
            summary: Lasting::default(),
            waiting: Lasting::new(None),
            owes_top: Lasting::new(false),
            router,
            findings,
            explorer,
        }
    }

    /// Whether any input could be used.
    pub fn has_result(&'static self) -> bool {
        self.summary.read().inputs.iter().any(|input| input.error.is_none())
    }

    pub fn clear(&'static self) {
        self.waiting.set(None);
        self.explorer.close();
        self.findings.restart(Vec::new());
        self.summary.set(Summary::default());
    }

    /// Scrolls up with the next result, so that both take one frame, unless that is slow to come.
    pub fn return_to_top(&'static self) {
        self.owes_top.set(true);
        browser::after(ROWS_PATIENCE, || self.scroll_if_owed());
    }

    fn scroll_if_owed(&'static self) {
        if std::mem::take(&mut *self.owes_top.write()) {
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    }

    /// Shows a new analysis at the current place, and tells whoever measures the page when it is painted.
    ///
    /// The summary waits a moment for the first rows, so that the page is laid out once and does not jump.
    pub fn show(&'static self, summary: Summary) {
        let place = self.router.place();
        let (section, first) = (section_of(&place, &summary), first_section(&summary));
        let keeps_plans = !summary.plans.is_empty() && summary.plans == self.shown_plans();
        self.waiting.set(Some(summary));
        if keeps_plans && section.is_none() {
            return self.show_over_same_plans();
        }
        browser::after(ROWS_PATIENCE, || self.publish());

        let shown = Box::new(|| {
            self.publish();
            browser::after_paint(mark_shown);
        });
        self.explorer.close();
        match (section, first) {
            (Some(section), _) => self.open_changes(section, &place, Travel::Link(None), shown),
            (None, Some(section)) => self.explorer.open_section(section, shown),
            (None, None) => shown(),
        }
    }

    /// The findings come first. They mostly push the explorer out of the window, and then nobody waits for it.
    fn show_over_same_plans(&'static self) {
        self.publish();
        browser::after_paint(|| {
            if browser::is_in_window("#changes") {
                return self.explorer.refresh(Box::new(|| browser::after_paint(mark_shown)));
            }
            mark_shown();
            self.explorer.refresh(Box::new(|| ()));
        });
    }

    /// The plans that the explorer is open on.
    fn shown_plans(&'static self) -> Vec<PlanSource> {
        let waiting = self.waiting.read_untracked();
        waiting.as_ref().unwrap_or(&self.summary.read_untracked()).plans.clone()
    }

    fn publish(&'static self) {
        let Some(mut summary) = self.waiting.write().take() else { return };
        self.scroll_if_owed();
        self.findings.restart(std::mem::take(&mut summary.findings));
        self.summary.set(summary);
        if let Place::Finding(index) = self.router.place() {
            self.findings.visit(index, true);
        }
    }

    pub fn visit(&'static self, place: &Place, travel: Travel) {
        let by_link = travel != Travel::History;
        match place {
            Place::Section(_) | Place::Entry(_) => {
                if let Some(section) = section_of(place, &self.summary.read_untracked()) {
                    self.open_changes(section, place, travel, Box::new(|| ()));
                }
            }
            Place::Finding(index) if self.has_result() => self.findings.visit(*index, by_link),
            _ if by_link => browser::after_render(|| browser::jump_to("#main")),
            Place::Top => {
                if let Some(section) = first_section(&self.summary.read_untracked()) {
                    self.explorer.open_section(section, Box::new(|| ()));
                }
            }
            Place::Finding(_) | Place::Catalogue | Place::Pattern(_) => {}
        }
    }

    fn open_changes(&'static self, section: Section, place: &Place, travel: Travel, then: Box<dyn FnOnce()>) {
        let (scroll, focus) = match travel {
            Travel::Link(focus) => (true, focus),
            Travel::History => (false, None),
        };
        let arrived = Box::new(move || {
            if scroll {
                browser::after_render(scroll_to_changes);
            }
            then();
        });
        match place {
            Place::Entry(entry) => self.explorer.open_entry(*entry, focus, arrived),
            _ => self.explorer.open_section(section, arrived),
        }
    }
}

fn mark_shown() {
    browser::mark("plandiff:shown");
}

fn first_section(summary: &Summary) -> Option<Section> {
    summary.sections.first().map(|tab| tab.section)
}

/// The section that a place is in, if the analysis has it.
fn section_of(place: &Place, summary: &Summary) -> Option<Section> {
    let section = match place {
        Place::Section(section) => *section,
        Place::Entry(entry) => entry.section,
        _ => return None,
    };
    summary.sections.iter().any(|tab| tab.section == section).then_some(section)
}

fn scroll_to_changes() {
    browser::jump_to("#changes");
    browser::focus("#detail .focused");
}
