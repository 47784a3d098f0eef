//! A button that drops a panel down.

use gloo_events::EventListener;
use leptos::prelude::*;
use web_sys::{Event, KeyboardEvent};

use super::{aria, live, live_text, when};
use crate::web::ui::browser;

/// Closes on Escape, on a press outside it, and once a `.choice` in it is made.
#[component]
pub fn Menu(
    /// Unique on the page.
    id: &'static str,
    /// What the button says.
    label: AnyView,
    /// Drawn only while the menu is open, as it may be long.
    children: ChildrenFn,
) -> impl IntoView {
    let open = RwSignal::new(false);
    let close_from_outside = EventListener::new(&window(), "pointerdown", move |event| {
        if open.try_get_untracked() == Some(true) && browser::source(event, &format!("#{id}")).is_none() {
            open.set(false);
        }
    });
    StoredValue::new_local(close_from_outside);
    let close_if = move |closes: bool| {
        if closes {
            open.set(false);
            browser::focus(&format!("#{id} > button"));
        }
    };
    let is_choice = |event: &Event| browser::source(event, ".choice:not(.branch)").is_some();
    view! {
        <div class="menu" id=id on:keydown=move |event: KeyboardEvent| close_if(event.key() == "Escape")>
            <button
                type="button"
                aria-expanded=live_text(move || aria(open.get()).to_owned())
                on:click=move |_| open.set(!open.get_untracked())
            >
                {label}
            </button>
            <div class="menu-panel" on:click=move |event| close_if(is_choice(&event))>
                {live(move || when(open.get(), &*children))}
            </div>
        </div>
    }
}
