//! The address's fragment: a shared report's payload, if one is open, and the place on the page.
//!
//! A place is named by position, so that nothing of an input enters the address or the history.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::protocol::{EntryId, Section};
use crate::web::lasting::Lasting;
use crate::web::ui::browser;

const SECTIONS: [(Section, &str); 3] =
    [(Section::Comparison, "comparison"), (Section::PlanA, "plan-a"), (Section::PlanB, "plan-b")];

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Top,
    /// Counted from 0; the address counts from 1.
    Finding(usize),
    Section(Section),
    Entry(EntryId),
    Catalogue,
    Pattern(String),
}

impl Place {
    /// What is not understood is the top of the page.
    pub fn parse(text: &str) -> Self {
        if let Some(number) = text.strip_prefix("finding=") {
            return leading_number(number).and_then(|number| number.checked_sub(1)).map_or(Self::Top, Self::Finding);
        }
        let path = text.trim_start_matches('/');
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        match (SECTIONS.iter().find(|(_, name)| *name == first), leading_number(rest)) {
            (Some(&(section, _)), Some(index)) => Self::Entry(EntryId { section, index }),
            (Some(&(section, _)), None) => Self::Section(section),
            (None, _) if first != "patterns" => Self::Top,
            (None, _) if rest.is_empty() => Self::Catalogue,
            (None, _) => Self::Pattern(rest.to_owned()),
        }
    }

    /// For a link on the page. Following it keeps the payload.
    pub fn href(&self) -> String {
        let name = |section| SECTIONS.iter().find(|(known, _)| *known == section).map_or("", |(_, name)| name);
        match self {
            Self::Top => "#/".to_owned(),
            Self::Finding(index) => format!("#finding={}", index + 1),
            Self::Section(section) => format!("#/{}", name(*section)),
            Self::Entry(entry) => format!("#/{}/{}", name(entry.section), entry.index),
            Self::Catalogue => "#/patterns".to_owned(),
            Self::Pattern(id) => format!("#/patterns/{id}"),
        }
    }

    pub fn in_catalogue(&self) -> bool {
        matches!(self, Self::Catalogue | Self::Pattern(_))
    }
}

/// Ignores what follows, such as the bracket or full stop that a chat app took to be part of a link.
fn leading_number(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    text[..digits].parse().ok()
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Route {
    /// `r1=…`, or the like in another format, which the worker judges.
    pub payload: Option<String>,
    pub place: Place,
}

impl Route {
    /// Of any address, or of a bare fragment with its `#`.
    pub fn parse(address: &str) -> Self {
        let fragment = address.split_once('#').map_or("", |(_, fragment)| fragment);
        let format = fragment.strip_prefix('r').and_then(|rest| rest.split_once('=')).map(|(format, _)| format);
        if !format.is_some_and(|format| !format.is_empty() && format.bytes().all(|byte| byte.is_ascii_digit())) {
            return Self { payload: None, place: Place::parse(fragment) };
        }
        let (payload, place) = fragment.split_once('&').unwrap_or((fragment, ""));
        Self { payload: Some(payload.to_owned()), place: Place::parse(place) }
    }

    pub fn in_address_bar() -> Self {
        Self::parse(&window().location().hash().unwrap_or_default())
    }

    pub fn address(&self) -> String {
        let base = browser::own_address();
        match (&self.payload, &self.place) {
            (None, Place::Top) => base,
            (None, place) => base + &place.href(),
            (Some(payload), Place::Top) => format!("{base}#{payload}"),
            (Some(payload), place) => format!("{base}#{payload}&{}", &place.href()[1..]),
        }
    }
}

/// Keeps the address in step with the page.
#[derive(Clone, Copy)]
pub struct Router {
    route: Lasting<Route>,
}

impl Router {
    pub fn new() -> Self {
        Self { route: Lasting::default() }
    }

    pub fn place(self) -> Place {
        self.route.read().place.clone()
    }

    pub fn in_catalogue(self) -> bool {
        self.route.read().place.in_catalogue()
    }

    pub fn has_payload(self) -> bool {
        self.route.read_untracked().payload.is_some()
    }

    /// Takes a route that the browser went to, and returns the one before.
    pub fn arrive(self, route: Route) -> Route {
        std::mem::replace(&mut self.route.write(), route)
    }

    /// Goes to a place, so that Back returns from it.
    pub fn push(self, place: Place) {
        let moves = self.route.read_untracked().place != place;
        self.route.write().place = place;
        self.record(moves);
    }

    pub fn replace(self, place: Place) {
        self.route.write().place = place;
        self.record(false);
    }

    /// Leaves a shared report. Back opens it again.
    pub fn drop_payload(self) {
        if self.has_payload() {
            self.route.set(Route::default());
            self.record(true);
        }
    }

    fn record(self, as_new_entry: bool) {
        let Ok(history) = window().history() else { return };
        let address = self.route.read_untracked().address();
        // The state marks an entry as visited. Browsers refuse very rapid changes, which only leaves the address behind.
        let _ = if as_new_entry {
            history.push_state_with_url(&JsValue::TRUE, "", Some(&address))
        } else {
            history.replace_state_with_url(&JsValue::TRUE, "", Some(&address))
        };
    }
}
