//! The page's components.

use leptos::prelude::*;

use super::offline::{UpdateNotice, single_file_url};

/// The whole page.
#[component]
pub fn App() -> impl IntoView {
    view! {
        <main>
            <h1>"plandiff"</h1>
            <UpdateNotice />
            <input type="file" multiple aria-label="Plans, logs and versions" />
            {single_file_url().map(|url| view! { <a href=url download="plandiff.html">"Download as one file"</a> })}
        </main>
    }
}
