//! The page's components.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{File, HtmlInputElement};

use super::bridge::{Bridge, Failure, Status};
use super::offline::{UpdateNotice, single_file_url};
use crate::view::{Setup, Span, Summary};

/// The whole page.
#[component]
pub fn App() -> impl IntoView {
    let bridge = Bridge::start();
    let setup = StoredValue::new(Setup::default());
    let summary = RwSignal::new(Summary::default());
    let problem = RwSignal::new(None::<String>);

    let analyse = move |files: Vec<File>| {
        let mut next = setup.get_value();
        problem.set(None);
        for file in files {
            match bridge.add(file.into()) {
                Ok(id) => next.inputs.push(id),
                Err(error) => problem.set(Some(error.to_string())),
            }
        }
        spawn_local(async move {
            match bridge.analyse(next.clone()).await {
                Ok(result) => {
                    setup.set_value(next);
                    summary.set(result);
                    request_animation_frame(|| drop(window().performance().map(|time| time.mark("plandiff:shown"))));
                }
                Err(Failure::Stale) => {}
                Err(failure) => problem.set(Some(failure.to_string())),
            }
        });
    };
    let on_change = move |event| {
        if let Some(files) = event_target::<HtmlInputElement>(&event).files() {
            analyse((0..files.length()).filter_map(|index| files.get(index)).collect());
        }
    };
    let findings = move || {
        let card = |verdict: &[Span]| {
            let text: String = verdict.iter().map(|(Span::Words(text) | Span::Code(text))| text.as_str()).collect();
            view! { <article class="finding">{text}</article> }
        };
        summary.read().findings.iter().map(|finding| card(&finding.verdict)).collect_view()
    };

    view! {
        <main>
            <h1>"plandiff"</h1>
            <UpdateNotice />
            <input type="file" multiple aria-label="Plans, logs and versions" on:change=on_change />
            <Show when=move || bridge.status().get() != Status::Idle>
                <button type="button" on:click=move |_| bridge.cancel()>"Cancel"</button>
            </Show>
            <p role="alert">{problem}</p>
            {findings}
            {single_file_url().map(|url| view! { <a href=url download="plandiff.html">"Download as one file"</a> })}
        </main>
    }
}
