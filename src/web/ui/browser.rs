//! The few things that the page asks of the browser directly.

use std::time::Duration;

use futures::channel::oneshot;
use js_sys::Array;
use leptos::ev;
use leptos::prelude::{document, request_animation_frame, set_timeout, window, window_event_listener};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Element, Event, FocusOptions, HtmlAnchorElement, HtmlElement, Url};

#[wasm_bindgen]
extern "C" {
    /// Throws on a page that is served over plain HTTP, which has no `navigator.clipboard`.
    #[wasm_bindgen(js_namespace = ["navigator", "clipboard"], js_name = writeText, catch)]
    fn write_clipboard(text: &str) -> Result<js_sys::Promise, JsValue>;

    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str) -> bool;
}

/// Runs once the changes made so far are in the document, before they are painted.
pub fn after_render(task: impl FnOnce() + 'static) {
    request_animation_frame(task);
}

/// Runs once the changes made so far are on the screen.
pub fn after_paint(task: impl FnOnce() + 'static) {
    after_render(move || set_timeout(task, Duration::ZERO));
}

/// Lets the browser handle what is waiting, such as a key press.
pub async fn next_task() {
    let (done, waiting) = oneshot::channel();
    set_timeout(move || _ = done.send(()), Duration::ZERO);
    let _ = waiting.await;
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok().flatten().map(JsCast::unchecked_into)
}

pub fn find_all(selector: &str) -> Vec<HtmlElement> {
    document().body().map(|body| find_all_in(&body, selector)).unwrap_or_default()
}

pub fn find_all_in(parent: &Element, selector: &str) -> Vec<HtmlElement> {
    let nodes = parent.query_selector_all(selector).map(|nodes| Array::from(&nodes)).unwrap_or_default();
    nodes.iter().map(JsCast::unchecked_into).collect()
}

/// The element that an event happened in, or the nearest around it, that matches.
pub fn source(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        let _ = element.focus();
    }
}

pub fn focus_without_scrolling(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.focus_with_options(&options);
}

/// Call this before redrawing `area`. If the focused element in it is then moved, it gets the focus back; if it is
/// removed, the nearest `fallback` around it does.
pub fn keep_focus(area: &str, fallback: &str) {
    let around = |element: &Element, selector| element.closest(selector).ok().flatten();
    let Some(focused) = document().active_element().filter(|element| around(element, area).is_some()) else { return };
    let fallback = around(&focused, fallback);
    after_render(move || {
        let is_lost = document().active_element() == document().body().map(Into::into);
        if is_lost && let Some(heir) = Some(focused).filter(|element| element.is_connected()).or(fallback) {
            focus_without_scrolling(heir.unchecked_ref());
        }
    });
}

/// Brings an element to the top of the window and has the keyboard continue from it.
pub fn jump_to(selector: &str) {
    if let Some(element) = find(selector) {
        let _ = element.focus();
        element.scroll_into_view();
    }
}

pub fn is_in_window(selector: &str) -> bool {
    find(selector).map(|element| element.get_bounding_client_rect()).is_some_and(|place| {
        place.bottom() > 0.0
            && document().document_element().is_some_and(|root| place.top() < root.client_height().into())
    })
}

/// Elastic scrolling reports positions above the top.
pub fn pixels(length: i32) -> usize {
    length.try_into().unwrap_or(0)
}

pub fn mark(name: &str) {
    if let Some(performance) = window().performance() {
        let _ = performance.mark(name);
    }
}

/// The page's address without its fragment.
pub fn own_address() -> String {
    let mut address = window().location().href().unwrap_or_default();
    address.truncate(address.find('#').unwrap_or(address.len()));
    address
}

pub fn text_blob(text: &JsValue) -> Option<Blob> {
    Blob::new_with_str_sequence(&Array::of1(text)).ok()
}

/// Whether the browser let the text be copied.
pub async fn copy(text: String) -> bool {
    if let Ok(writing) = write_clipboard(&text)
        && JsFuture::from(writing).await.is_ok()
    {
        return true;
    }
    let listener = window_event_listener(ev::copy, move |event| {
        if let Some(clipboard) = event.clipboard_data() {
            let _ = clipboard.set_data("text/plain", &text);
            event.prevent_default();
        }
    });
    let copied = exec_command("copy");
    listener.remove();
    copied
}

/// Offers a file as a download.
pub fn save(name: &str, file: &Blob) {
    /// The download reads from the address some time after the click.
    const LIFETIME: Duration = Duration::from_mins(1);
    let Ok(url) = Url::create_object_url_with_blob(file) else { return };
    let Ok(link) = document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>) else { return };
    link.set_href(&url);
    link.set_download(name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&url)), LIFETIME);
}
