//! Follows links on the page, and the browser's Back and Forward.

use leptos::prelude::Set;
use wasm_bindgen::JsCast;
use web_sys::{Event, MouseEvent, PopStateEvent};

use super::browser;
use super::state::{Page, Place, Route, Travel};

pub fn listen(page: &'static Page) {
    browser::on_window("click", move |event| follow_link(page, event));
    browser::on_window("popstate", move |event| {
        // An entry without state is new: its fragment was typed or pasted into the address bar.
        let is_new = event.unchecked_ref::<PopStateEvent>().state().is_null();
        follow_address(page, if is_new { Travel::Link(None) } else { Travel::History });
    });
    follow_address(page, Travel::History);
}

pub fn go(page: &'static Page, place: &Place, path: Option<String>) {
    page.router.push(place.clone());
    page.report.visit(place, Travel::Link(path));
}

/// Left to the browser, a link to a place would replace a shared report's payload.
fn follow_link(page: &'static Page, event: &Event) {
    let click = event.unchecked_ref::<MouseEvent>();
    let Some(link) = browser::source(event, "a[href^='#']") else { return };
    if click.ctrl_key() || click.meta_key() || click.shift_key() {
        return;
    }
    event.prevent_default();
    let place = Route::parse(&link.get_attribute("href").unwrap_or_default()).place;
    go(page, &place, link.get_attribute("data-path").filter(|path| !path.is_empty()));
}

fn follow_address(page: &'static Page, travel: Travel) {
    let route = Route::in_address_bar();
    let before = page.router.arrive(route.clone());
    page.router.replace(route.place.clone());
    page.sheet.set(None);
    if route.payload != before.payload {
        page.inputs.follow_link(&before, &route);
    } else if !(before.place.in_catalogue() && route.place == Place::Top && travel == Travel::History) {
        page.report.visit(&route.place, travel);
    }
}
