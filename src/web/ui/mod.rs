//! The page. It sends requests to the worker and draws the replies; it analyses nothing.
//!
//! `state` holds what is known and every way to change it. The other modules draw it: components own an area of the
//! page, and plain functions draw a piece of a reply, which never changes.

mod ask;
mod browser;
mod catalogue;
mod causes;
mod changes;
mod diff;
mod edits;
mod findings;
mod header;
mod intake;
mod keyboard;
mod navigation;
mod share;
mod state;
mod widgets;

use leptos::ev;
use leptos::prelude::*;

use self::ask::AskSheet;
use self::catalogue::CataloguePage;
use self::causes::CauseList;
use self::changes::SideBySide;
use self::edits::Edits;
use self::findings::FindingList;
use self::header::Header;
use self::intake::{Intake, Landing};
use self::keyboard::HelpSheet;
use self::share::ShareSheet;
use self::state::{Page, Sheet};
use self::widgets::ToastArea;
use super::offline::UpdateNotice;
use super::workspace::Workspace;

/// The whole page.
#[component]
pub fn App() -> impl IntoView {
    let page = Page::provide();
    navigation::listen(page);
    intake::listen(page);
    keyboard::listen(page);

    let is_updating = StoredValue::new(false);
    window_event_listener(ev::beforeunload, move |event| {
        // This has the browser ask first. The offer of an update has its own warning.
        if page.with_workspace(Workspace::has_own_inputs) && !is_updating.get_value() {
            event.prevent_default();
        }
    });

    let in_catalogue = Memo::new(move |_| page.router.in_catalogue());
    let has_result = Memo::new(move |_| page.report.has_result());
    // The findings are drawn on their own, while the worker makes the list.
    let has_plan = Memo::new(move |had: Option<&bool>| {
        let is_listed = had == Some(&true) || page.explorer.listing.read().is_some();
        has_result.get() && page.explorer.section().is_some() && is_listed
    });
    view! {
        <Header />
        <main id="main" tabindex="-1">
            <UpdateNotice on_accept=move || is_updating.set_value(true) />
            // Hidden, not removed, so that the report is as it was left on the way back from the catalogue.
            <div class="workspace" hidden=move || in_catalogue.get()>
                <Intake has_result />
                {move || if has_result.get() { FindingList().into_any() } else { Landing().into_any() }}
                <Show when=move || has_plan.get()>
                    <Edits />
                    <CauseList />
                    <SideBySide />
                </Show>
            </div>
            <Show when=move || in_catalogue.get()>
                <CataloguePage />
            </Show>
            // Hiding it by `body:has(dialog)` would have Chromium restyle the whole page at every change.
            <div hidden=move || page.sheet.get().is_some()><ToastArea /></div>
        </main>
        {move || {
            page.sheet.get().map(|sheet| match sheet {
                Sheet::Share(finding) => view! { <ShareSheet finding /> }.into_any(),
                Sheet::Ask(subject) => view! { <AskSheet subject /> }.into_any(),
                Sheet::Help => view! { <HelpSheet /> }.into_any(),
            })
        }}
    }
}
