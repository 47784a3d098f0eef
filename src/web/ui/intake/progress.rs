//! How far the analysis has come, and why it stopped if it did.

use std::time::Duration;

use leptos::prelude::*;

use crate::web::bridge::{Failure, Status};
use crate::web::ui::browser;
use crate::web::ui::state::{Page, Setback};
use crate::web::ui::widgets::{button, icon_button, live, number, sentence, span, when};

const PATIENCE: Duration = Duration::from_millis(400);

#[component]
pub fn Progress() -> impl IntoView {
    let page = Page::current();
    let bridge = page.worker.bridge;
    let is_busy = Memo::new(move |_| bridge.status().get() != Status::Idle);
    // Most work is done before a bar could be read, and drawing one takes processor time from the analysis.
    let (is_slow, runs) = (RwSignal::new(false), StoredValue::new(0_u32));
    Effect::new(move || {
        let run = runs.get_value().wrapping_add(1);
        runs.set_value(run);
        is_slow.set(false);
        if is_busy.get() {
            browser::after(PATIENCE, move || {
                if runs.try_get_value() == Some(run) {
                    is_slow.set(true);
                }
            });
        }
    });
    let bar = move || {
        view! {
            <div class="progress">
                {live(move || step(bridge.status().get()))}
                {button("", "Cancel", move || bridge.cancel())}
            </div>
        }
    };
    view! {
        <p class="visually-hidden" role="status">{live(move || sentence(&page.report.summary.read().headline))}</p>
        {live(move || when(is_slow.get(), bar))}
        {live(move || page.worker.setback.read().as_ref().map(|setback| notice(page, setback)))}
    }
}

fn step(status: Status) -> AnyView {
    let megabytes = |bytes: usize| number(bytes.div_ceil(1_000_000));
    let (words, fraction) = match status {
        Status::Reading { done, total } => {
            (format!("Reading {} of {} MB", megabytes(done), megabytes(total)), Some(done / total.div_ceil(100).max(1)))
        }
        Status::Idle | Status::Analysing => ("Analysing…".to_owned(), None),
    };
    view! {
        {span("", words)}
        <progress aria-label="Progress" max="100" value=fraction.map(|percent| percent.to_string()) />
    }
    .into_any()
}

fn notice(page: &'static Page, setback: &Setback) -> AnyView {
    let class = match setback {
        Setback::Unfinished(Failure::Cancelled) => "notice setback with-icon icon-hint",
        _ => "notice setback danger with-icon icon-warning",
    };
    let (words, action) = match setback {
        Setback::Unfinished(failure) => {
            let behind =
                if page.report.has_result() { " The result below is from before your last change." } else { "" };
            (format!("{failure}{behind}"), button("", "Try again", move || page.inputs.revise()))
        }
        Setback::Other(words) => {
            (words.clone(), icon_button("icon-close", "Dismiss", move || page.worker.setback.set(None)))
        }
    };
    view! { <div class=class role="alert">{span("", words)} {action}</div> }.into_any()
}
