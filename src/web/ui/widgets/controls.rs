//! Buttons and fields.

use leptos::prelude::*;

use super::live_flag;

type Action = Box<dyn Fn()>;

pub fn button(class: &'static str, label: &str, on_click: impl Fn() + 'static) -> AnyView {
    fn draw(class: &'static str, label: String, on_click: Action) -> AnyView {
        view! { <button type="button" class=class on:click=move |_| on_click()>{label}</button> }.into_any()
    }
    draw(class, label.to_owned(), Box::new(on_click))
}

/// A button that shows only an icon. The label is its tooltip, and its name to a screen reader.
pub fn icon_button(icon: &'static str, label: &str, on_click: impl Fn() + 'static) -> AnyView {
    fn draw(icon: &'static str, label: &str, on_click: Action) -> AnyView {
        let (class, title, label) = (format!("icon-only {icon}"), label.to_owned(), label.to_owned());
        view! { <button type="button" class=class title=title aria-label=label on:click=move |_| on_click() /> }
            .into_any()
    }
    draw(icon, label, Box::new(on_click))
}

/// A button that is on or off.
pub fn toggle(class: &str, pressed: bool, content: Vec<AnyView>, on_click: impl Fn() + 'static) -> AnyView {
    fn draw(class: String, pressed: &'static str, content: Vec<AnyView>, on_click: Action) -> AnyView {
        view! { <button type="button" class=class aria-pressed=pressed on:click=move |_| on_click()>{content}</button> }
            .into_any()
    }
    draw(class.to_owned(), aria(pressed), content, Box::new(on_click))
}

/// A checkbox, or with a `group` one of its radio buttons.
pub fn option(
    group: Option<&'static str>,
    label: AnyView,
    checked: impl Fn() -> bool + Send + Sync + 'static,
    on_change: impl Fn(bool) + 'static,
) -> AnyView {
    type Checked = Box<dyn Fn() -> bool + Send + Sync>;
    fn draw(group: Option<&'static str>, label: AnyView, checked: Checked, on_change: Box<dyn Fn(bool)>) -> AnyView {
        let kind = if group.is_some() { "radio" } else { "checkbox" };
        let changed = move |event| on_change(event_target_checked(&event));
        view! {
            <label class="option">
                <input type=kind name=group prop:checked=checked on:change=changed />
                <span>{label}</span>
            </label>
        }
        .into_any()
    }
    draw(group, label, live_flag(checked), Box::new(on_change))
}

/// A search box that reports every change.
#[component]
pub fn SearchBox(
    /// Says what is searched.
    label: &'static str,
    /// The words in the box, which others may change too.
    words: Box<dyn Fn() -> String + Send + Sync>,
    /// Takes the words after each keystroke.
    on_search: Box<dyn Fn(String)>,
) -> impl IntoView {
    view! {
        <span class="search with-icon icon-search">
            <input
                type="search"
                aria-label=label
                placeholder=label
                autocomplete="off"
                spellcheck="false"
                prop:value=words
                on:input=move |event| on_search(event_target_value(&event))
            />
        </span>
    }
}

/// A line of text that is reported when it is complete: on Enter, or on leaving it.
pub fn field(label: &str, placeholder: &'static str, value: &str, on_change: impl Fn(String) + 'static) -> AnyView {
    fn draw(label: String, placeholder: &'static str, value: String, on_change: Box<dyn Fn(String)>) -> AnyView {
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
                    on:change=move |event| on_change(event_target_value(&event).trim().to_owned())
                />
            </label>
        }
        .into_any()
    }
    draw(label.to_owned(), placeholder, value.to_owned(), Box::new(on_change))
}

/// ARIA states are words, not boolean attributes.
pub fn aria(state: bool) -> &'static str {
    if state { "true" } else { "false" }
}
