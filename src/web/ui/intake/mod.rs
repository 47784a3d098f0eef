//! Taking inputs in, and saying what was found in them.

mod chips;
mod events;
mod examples;
mod landing;
mod progress;
mod text_box;
mod versions;

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement};

use self::chips::Chips;
pub use self::events::listen;
use self::examples::ExampleNotice;
pub use self::landing::Landing;
use self::progress::Progress;
use self::text_box::TextBox;
use self::versions::Versions;
use super::state::Page;

/// The top of the page. With a result it shrinks to a bar, but stays the same elements, so that typing goes on.
#[component]
pub fn Intake(
    /// Whether any input could be used.
    has_result: Memo<bool>,
) -> impl IntoView {
    view! {
        <section class="intake" class:compact=move || has_result.get() aria-label="Inputs">
            // index.html shows the same words while the app loads.
            <div class="pitch">
                <h1>"Find out why it changes, or why it failed"</h1>
                <p>
                    "plandiff traces each change in a Terraform or OpenTofu plan to its cause, shows which destroys you \
                     can avoid, and explains “Provider produced inconsistent final plan”."
                </p>
            </div>
            <ExampleNotice />
            <Chips />
            <div class="drop-area">
                <TextBox has_result />
                <FileButton />
                <p class="promise with-icon icon-lock">"Nothing leaves this browser."</p>
            </div>
            <Versions />
            <Progress />
        </section>
    }
}

#[component]
fn FileButton() -> impl IntoView {
    let page = Page::current();
    let chosen = move |event: Event| {
        let picker: HtmlInputElement = event_target(&event);
        page.add_files(picker.files().iter().flat_map(|list| Array::from(list)).map(JsCast::unchecked_into).collect());
        // Otherwise choosing the same file again would be no change.
        picker.set_value("");
    };
    view! {
        <label class="button file-button with-icon icon-file">
            "Choose files" <input type="file" multiple on:change=chosen />
        </label>
    }
}
