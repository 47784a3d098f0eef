//! Buttons and fields.

use leptos::prelude::*;
use web_sys::MouseEvent;

pub fn button(class: &'static str, label: &str, on_click: impl Fn() + 'static) -> AnyView {
    labelled(class.to_owned(), None, label.to_owned().into_any(), Box::new(on_click))
}

/// A button that is on or off.
pub fn toggle(class: &str, pressed: bool, content: impl IntoAny, on_click: impl Fn() + 'static) -> AnyView {
    labelled(class.to_owned(), Some(pressed), content.into_any(), Box::new(on_click))
}

fn labelled(class: String, pressed: Option<bool>, content: AnyView, on_click: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class=class aria-pressed=pressed.map(aria) on:click=move |_| on_click()>{content}</button> }
        .into_any()
}

/// A button that shows only an icon. The label is its tooltip, and its name to a screen reader.
pub fn icon_button(icon: &'static str, label: &str, on_click: impl Fn() + 'static) -> AnyView {
    unlabelled(icon, label, once(on_click))
}

fn unlabelled(icon: &'static str, label: &str, on_click: Box<dyn Fn(MouseEvent)>) -> AnyView {
    let (class, title, label) = (format!("icon-only {icon}"), label.to_owned(), label.to_owned());
    view! { <button type="button" class=class title=title aria-label=label on:click=on_click /> }.into_any()
}

/// Takes a double click for one click. After the first, the button of the next row or chip is under the pointer.
pub fn once(on_click: impl Fn() + 'static) -> Box<dyn Fn(MouseEvent)> {
    Box::new(move |click| {
        if click.detail() <= 1 {
            on_click();
        }
    })
}

/// A checkbox or a radio button, with its label.
#[component]
pub fn Choice(
    /// The name that radio buttons share. Without one it is a checkbox.
    #[prop(optional)]
    group: Option<&'static str>,
    checked: Signal<bool>,
    /// Takes the new state.
    on_change: Callback<bool>,
    /// The label.
    children: Children,
) -> impl IntoView {
    view! {
        <label class="option">
            <input
                type=if group.is_some() { "radio" } else { "checkbox" }
                name=group
                prop:checked=move || checked.get()
                on:change=move |event| on_change.run(event_target_checked(&event))
            />
            <span>{children()}</span>
        </label>
    }
}

/// A search box that reports every change.
#[component]
pub fn SearchBox(
    /// Says what is searched.
    label: &'static str,
    /// The words in the box, which others may change too.
    words: Signal<String>,
    /// Takes the words after each keystroke.
    on_search: Callback<String>,
) -> impl IntoView {
    view! {
        <span class="search with-icon icon-search">
            <input
                type="search"
                aria-label=label
                placeholder=label
                autocomplete="off"
                spellcheck="false"
                prop:value=move || words.get()
                on:input=move |event| on_search.run(event_target_value(&event))
            />
        </span>
    }
}

/// A labelled line of text. Listen on it for `input` or `change`, which bubble up from the text.
#[component]
pub fn Field(
    #[prop(into)] label: String,
    placeholder: &'static str,
    /// The text to start with.
    #[prop(optional)]
    value: String,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                type="text"
                placeholder=placeholder
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                prop:value=value
            />
        </label>
    }
}

/// ARIA states are words, not boolean attributes.
pub fn aria(state: bool) -> &'static str {
    if state { "true" } else { "false" }
}
