//! Working without the network: updates on consent, and the one-file form of the app.

use leptos::prelude::*;
use wasm_bindgen::closure::Closure;

use super::host;

/// Where the one-file form is, relative to the page, for a link with the `download` attribute.
/// `None` when this page is that file.
pub fn single_file_url() -> Option<&'static str> {
    (!host::is_single_file()).then_some("plandiff.html")
}

/// Makes the site work offline, and offers a new version once one is stored. Mount it once, for the life of the page.
#[component]
pub fn UpdateNotice() -> impl IntoView {
    let offered = RwSignal::new(false);
    host::watch_for_update(&Closure::<dyn Fn()>::new(move || offered.set(true)).into_js_value());
    move || {
        offered.get().then(|| {
            view! {
                <div class="update-notice" role="status">
                    <p>"A new version of plandiff is ready. Updating reloads the page, which clears your inputs."</p>
                    <button type="button" class="primary" on:click=|_| host::accept_update()>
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
