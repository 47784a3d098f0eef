//! The page. It sends requests to the worker and draws the replies; it analyses nothing.
//!
//! `state` holds what is known and every way to change it. The other modules draw it: components own an area of the
//! page, and plain functions draw a piece of a reply, which never changes.

mod browser;
mod catalogue;
mod changes;
mod diff;
mod findings;
mod header;
mod intake;
mod keyboard;
mod navigation;
mod share;
mod state;
mod widgets;

use leptos::prelude::*;

use self::catalogue::CataloguePage;
use self::changes::SideBySide;
use self::findings::FindingList;
use self::header::Header;
use self::intake::{Intake, Landing};
use self::keyboard::HelpSheet;
use self::share::ShareSheet;
use self::state::{Page, Sheet};
use self::widgets::{ToastArea, live, live_flag, when};
use super::offline::UpdateNotice;

/// The whole page.
#[component]
pub fn App() -> impl IntoView {
    let page = Page::provide();
    navigation::listen(page);
    intake::listen(page);
    keyboard::listen(page);

    let in_catalogue = Memo::new(move |_| page.router.in_catalogue());
    let has_result = Memo::new(move |_| page.report.has_result());
    let has_changes = Memo::new(move |_| has_result.get() && page.explorer.section().is_some());
    view! {
        <Header />
        <main id="main" tabindex="-1">
            <UpdateNotice />
            // Hidden, not removed, so that the report is as it was left on the way back from the catalogue.
            <div class="workspace" hidden=live_flag(move || in_catalogue.get())>
                <Intake has_result />
                {live(move || if has_result.get() { FindingList().into_any() } else { Landing().into_any() })}
                {live(move || when(has_changes.get(), SideBySide))}
            </div>
            {live(move || when(in_catalogue.get(), CataloguePage))}
            // Not by `body:has(dialog)`: Chromium would then restyle the whole page at every change.
            <div hidden=live_flag(move || page.sheet.get().is_some())><ToastArea /></div>
        </main>
        {live(move || match page.sheet.get() {
            Some(Sheet::Share(finding)) => view! { <ShareSheet finding /> }.into_any(),
            Some(Sheet::Help) => HelpSheet().into_any(),
            None => ().into_any(),
        })}
    }
}
