//! The side-by-side view: a section's resources beside the detail of one.

mod detail;
mod filters;
mod foot;
mod list;
mod modules;
mod noise;
mod verb;

use leptos::prelude::*;

use self::detail::ItemDetail;
use self::filters::Filters;
use self::list::ResourceList;
use super::state::{Page, Place};
use super::widgets::{button, each, live, paragraph, when};
use crate::protocol::SectionTab;

#[component]
pub fn SideBySide() -> impl IntoView {
    let page = Page::current();
    view! {
        <section id="changes" aria-label="Side by side" tabindex="-1">
            {live(move || head(page))}
            <div class="explorer card">
                <Filters />
                <ResourceList />
                <ItemDetail />
            </div>
        </section>
    }
}

fn head(page: &'static Page) -> AnyView {
    let (summary, open) = (page.report.summary.read(), page.explorer.section());
    let tab = |tab: &SectionTab| {
        let (href, title) = (Place::Section(tab.section).href(), tab.title.clone());
        view! { <a href=href aria-current=(open == Some(tab.section)).then_some("true")>{title}</a> }
    };
    let current = summary.sections.iter().find(|tab| open == Some(tab.section));
    view! {
        <div class="changes-head">
            <h2>"Side by side"</h2>
            {when(summary.sections.len() > 1, || view! { <nav class="tabs" aria-label="Sections">{each(&summary.sections, tab)}</nav> })}
            <div class="about">{current.map(|tab| each(&tab.about, |line| paragraph("muted", line)))}</div>
        </div>
        {current.and_then(|tab| warnings(page, tab, summary.shared.is_none()))}
    }
    .into_any()
}

fn warnings(page: &'static Page, tab: &SectionTab, can_swap: bool) -> Option<AnyView> {
    let inputs = page.inputs;
    when(!tab.warnings.is_empty(), || {
        view! {
            <div class="notice warning with-icon icon-warning">
                <div>{each(&tab.warnings, |warning| paragraph("", warning))}</div>
                {when(tab.suggest_swap && can_swap, || button("", "Swap the plans", move || inputs.swap()))}
            </div>
        }
    })
}
