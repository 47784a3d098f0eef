//! The list of resources. Only the items near the view are in the document.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::verb;
use crate::protocol::{EntryId, Item, Listing};
use crate::web::ui::state::{Explorer, ITEM_HEIGHT, Page};
use crate::web::ui::widgets::{aria, counted, each, live, live_text, span};

/// How far Page Up and Page Down move.
const LEAP: isize = 10;

#[component]
pub fn ResourceList() -> impl IntoView {
    let explorer = Page::current().explorer;
    let press = move |event: KeyboardEvent| {
        let by = match event.key().as_str() {
            "ArrowDown" => 1,
            "ArrowUp" => -1,
            "PageDown" => LEAP,
            "PageUp" => -LEAP,
            "End" => isize::MAX,
            "Home" => isize::MIN,
            _ => return,
        };
        event.prevent_default();
        explorer.step(by, Box::new(|| ()));
    };
    let active = move || {
        let listing = explorer.listing.read();
        let mut items = listing.iter().flat_map(|listing| &listing.items);
        explorer
            .selected()
            .filter(|selected| items.any(|item| item.id == *selected))
            .map(element_id)
            .unwrap_or_default()
    };
    view! {
        <div class="list-pane">
            <div class="list-count" role="status">{live(move || count(explorer))}</div>
            <div
                id="resources"
                role="listbox"
                aria-label="Resources"
                aria-activedescendant=live_text(active)
                tabindex="0"
                on:scroll=move |_| explorer.follow_scroll()
                on:keydown=press
            >
                {live(move || explorer.listing.read().as_ref().map(|listing| items(explorer, listing)))}
            </div>
        </div>
    }
}

fn count(explorer: &'static Explorer) -> String {
    match (explorer.listing.read().as_ref().map(|listing| listing.total), explorer.is_filtered()) {
        (None, _) => "Loading…".to_owned(),
        (Some(0), true) => "Nothing matches".to_owned(),
        (Some(total), true) => format!("{} matching", counted(total, "item")),
        (Some(total), false) => counted(total, "item"),
    }
}

fn items(explorer: &'static Explorer, listing: &Listing) -> AnyView {
    let pixels = |items: usize| format!("{}px", items * ITEM_HEIGHT);
    let selected = explorer.selected();
    let draw =
        |(one, position): (&Item, usize)| item(explorer, one, (position, listing.total), selected == Some(one.id));
    view! {
        <div class="items" style:height=pixels(listing.total) style:padding-top=pixels(listing.start)>
            {each(listing.items.iter().zip(listing.start..), draw)}
        </div>
    }
    .into_any()
}

fn item(explorer: &'static Explorer, item: &Item, (position, total): (usize, usize), is_selected: bool) -> AnyView {
    let (entry, address) = (item.id, item.address.clone());
    let name = item.address.strip_prefix(&item.module).unwrap_or(&item.address).trim_start_matches('.');
    view! {
        <div
            id=element_id(entry)
            class=format!("item {}", verb::class(item.verb))
            role="option"
            title=address
            aria-selected=aria(is_selected)
            aria-posinset=(position + 1).to_string()
            aria-setsize=total.to_string()
            on:click=move |_| explorer.choose(entry, position)
        >
            {verb::symbol(item)}
            {span("item-name", name)}
            {item.finding.map(|index| span("badge finding-link", format!("Finding {}", index + 1)))}
            <span class="item-about">
                {span("action", &item.action)} {span("item-module", item.module.trim_end_matches('.'))}
            </span>
        </div>
    }
    .into_any()
}

fn element_id(entry: EntryId) -> String {
    format!("item-{}", entry.index)
}
