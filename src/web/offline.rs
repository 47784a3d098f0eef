//! Working without the network: updates on consent, and the one-file form of the app.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::Blob;

use super::host;

pub const SINGLE_FILE_NAME: &str = "plandiff.html";

/// Whether this page is the one-file form.
pub fn is_single_file() -> bool {
    host::is_single_file()
}

/// The one-file form, also offline. A plain download link would not do: Chromium fetches it past the service worker.
pub async fn read_single_file() -> Option<Blob> {
    host::read_single_file().await.ok().map(JsCast::unchecked_into)
}

/// Makes the site work offline, and offers a new version once one is stored. Mount it once, for the life of the page.
#[component]
pub fn UpdateNotice(
    /// Runs when the user has agreed to the reload.
    on_accept: impl Fn() + Copy + Send + 'static,
) -> impl IntoView {
    let offered = RwSignal::new(false);
    host::watch_for_update(&Closure::<dyn Fn()>::new(move || offered.set(true)).into_js_value());
    let accept = move |_| {
        on_accept();
        host::accept_update();
    };
    move || {
        offered.get().then(|| {
            view! {
                <div class="update-notice" role="status">
                    <p>"A new version of plandiff is ready. Updating reloads the page, which clears your inputs."</p>
                    <button type="button" class="primary" on:click=accept>
                        "Update and reload"
                    </button>
                    <button type="button" on:click=move |_| offered.set(false)>
                        "Not now"
                    </button>
                </div>
            }
        })
    }
}
