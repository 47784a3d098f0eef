//! The bar at the top of every view.

use leptos::prelude::*;

use super::state::{Page, Place, Sheet};
use super::widgets::{button, icon_button, live, number, span, when};

#[component]
pub fn Header() -> impl IntoView {
    let page = Page::current();
    let share =
        move || button("primary with-icon icon-share", "Share", move || page.sheet.set(Some(Sheet::Share(None))));
    view! {
        <header class="top-bar">
            <a class="brand" href="#/">"plandiff"</a>
            <nav aria-label="Views">{live(move || links(page))}</nav>
            {icon_button("icon-keyboard", "Keyboard shortcuts", move || page.sheet.set(Some(Sheet::Help)))}
            {live(move || when(page.report.has_result(), share))}
        </header>
    }
}

fn links(page: &'static Page) -> Vec<AnyView> {
    let in_catalogue = page.router.in_catalogue();
    let mut links = Vec::new();
    if page.report.has_result() {
        let findings = page.report.summary.read().finding_count;
        links.push(link(&Place::Top, "Findings", (findings > 0).then_some(findings), false));
    }
    if let Some(section) = page.explorer.section() {
        let place = page.explorer.selected().map_or(Place::Section(section), Place::Entry);
        links.push(link(&place, "Side by side", None, false));
    }
    links.push(link(&Place::Catalogue, "Patterns", None, in_catalogue));
    links
}

fn link(place: &Place, label: &'static str, count: Option<usize>, is_current: bool) -> AnyView {
    view! {
        <a href=place.href() aria-current=is_current.then_some("page")>
            {label}
            {count.map(|count| span("count", number(count)))}
        </a>
    }
    .into_any()
}
