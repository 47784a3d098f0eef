//! The latest analysis, and the places in it.

use leptos::prelude::*;

use super::{Explorer, Findings, Place, Router};
use crate::view::{Section, Summary};
use crate::web::ui::browser;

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
    pub summary: RwSignal<Summary>,
    router: Router,
    findings: Findings,
    explorer: &'static Explorer,
}

impl Report {
    pub fn new(router: Router, findings: Findings, explorer: &'static Explorer) -> Self {
        Self { summary: RwSignal::default(), router, findings, explorer }
    }

    /// Whether any input could be used.
    pub fn has_result(&'static self) -> bool {
        self.summary.read().inputs.iter().any(|input| input.error.is_none())
    }

    pub fn clear(&'static self) {
        self.explorer.close();
        self.findings.restart(Vec::new());
        self.summary.set(Summary::default());
    }

    /// Shows a new analysis at the current place, and tells whoever measures the page when it is painted.
    pub fn show(&'static self, mut summary: Summary) {
        self.explorer.close();
        self.findings.restart(std::mem::take(&mut summary.findings));
        self.summary.set(summary);

        let place = self.router.place();
        let shown = Box::new(|| browser::after_paint(|| browser::mark("plandiff:shown")));
        if self.section_of(&place).is_some() {
            return self.open_changes(&place, Travel::Link(None), shown);
        }
        match self.first_section() {
            Some(section) => self.explorer.open_section(section, shown),
            None => shown(),
        }
        if let Place::Finding(index) = place {
            self.findings.visit(index, true);
        }
    }

    pub fn visit(&'static self, place: &Place, travel: Travel) {
        let by_link = travel != Travel::History;
        match place {
            Place::Section(_) | Place::Entry(_) => self.open_changes(place, travel, Box::new(|| ())),
            Place::Finding(index) if self.has_result() => self.findings.visit(*index, by_link),
            _ if by_link => browser::after_render(|| browser::jump_to("#main")),
            Place::Top => {
                if let Some(section) = self.first_section() {
                    self.explorer.open_section(section, Box::new(|| ()));
                }
            }
            Place::Finding(_) | Place::Catalogue | Place::Pattern(_) => {}
        }
    }

    fn first_section(&'static self) -> Option<Section> {
        self.summary.read_untracked().sections.first().map(|tab| tab.section)
    }

    /// The section that a place is in, if this analysis has it.
    fn section_of(&'static self, place: &Place) -> Option<Section> {
        let section = match place {
            Place::Section(section) => *section,
            Place::Entry(entry) => entry.section,
            _ => return None,
        };
        self.summary.read_untracked().sections.iter().any(|tab| tab.section == section).then_some(section)
    }

    fn open_changes(&'static self, place: &Place, travel: Travel, then: Box<dyn FnOnce()>) {
        let Some(section) = self.section_of(place) else { return };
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

fn scroll_to_changes() {
    browser::jump_to("#changes");
    browser::focus("#detail .focused");
}
