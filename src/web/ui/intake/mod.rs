//! Taking inputs in, and saying what was found in them.

mod chips;
mod events;
mod examples;
mod landing;
mod progress;
mod versions;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement};

pub use self::chips::Chips;
pub use self::events::listen;
pub use self::landing::Landing;
use self::progress::Progress;
pub use self::versions::Versions;
use super::state::Page;
use super::widgets::live_text;

/// The top of the page. With a result it shrinks to a bar, but stays the same elements, so that typing goes on.
#[component]
pub fn Intake(
    /// Whether any input could be used.
    has_result: Memo<bool>,
) -> impl IntoView {
    let class = move || if has_result.get() { "intake compact" } else { "intake" }.to_owned();
    let prompt = move || {
        if has_result.get() {
            "Paste or drop more"
        } else {
            "Paste or drop an error, an apply log, a plan, or two plans"
        }
        .to_owned()
    };
    view! {
        <section class=live_text(class) aria-label="Inputs">
            <div class="pitch">
                <h1>"Find out why the apply failed"</h1>
                <p>
                    "plandiff names the real cause of “Provider produced inconsistent final plan” in Terraform and \
                     OpenTofu, compares plans side by side, and warns before you apply."
                </p>
            </div>
            <Chips />
            <div class="drop-area">
                <TextBox prompt=live_text(prompt) />
                <FileButton />
                <p class="promise with-icon icon-lock">"Nothing leaves this browser."</p>
            </div>
            <Versions />
            <Progress />
        </section>
    }
}

/// For typing, and for a phone's Paste. A paste event never reaches it: see [`events`].
#[component]
fn TextBox(prompt: Box<dyn Fn() -> String + Send + Sync>) -> impl IntoView {
    let inputs = Page::current().inputs;
    let typing = events::Typing::new(inputs);
    view! {
        <textarea
            aria-label="Text to analyse"
            placeholder=prompt
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            on:input=move |event| typing.edited(&event_target(&event))
            on:change=move |event| typing.finish(&event_target(&event))
        />
    }
}

#[component]
fn FileButton() -> impl IntoView {
    let inputs = Page::current().inputs;
    let chosen = move |event: Event| {
        let Some(picker) = event.target().map(JsCast::unchecked_into::<HtmlInputElement>) else { return };
        inputs.add_files(events::files(picker.files().as_ref()));
        // Otherwise choosing the same file again would be no change.
        picker.set_value("");
    };
    view! {
        <label class="button file-button with-icon icon-file">
            "Choose files" <input type="file" multiple on:change=chosen />
        </label>
    }
}
