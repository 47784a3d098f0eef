//! One chip for each input.

use std::time::Duration;

use leptos::prelude::*;

use crate::protocol::{InputChip, InputId};
use crate::web::ui::browser;
use crate::web::ui::state::{Inputs, Page, Setback};
use crate::web::ui::widgets::{button, each, icon_button, live, paragraph, span, when};

/// The chips change with the result, unless that takes longer than this.
const BLINK: Duration = Duration::from_millis(100);

#[component]
pub fn Chips() -> impl IntoView {
    let &Page { inputs, report, worker, .. } = Page::current();
    let is_unfinished = Memo::new(move |_| matches!(*worker.setback.read(), Some(Setback::Unfinished(_))));
    let overdue = RwSignal::new(false);
    Effect::new(move || {
        inputs.names();
        browser::after(BLINK, move || overdue.set(true));
    });
    live(move || {
        overdue.track();
        let (names, summary) = (untrack(|| inputs.names()), report.summary.read());
        let found = |id| summary.inputs.iter().find(|chip| chip.id == id);
        let unread = if is_unfinished.get() { "not read" } else { "reading…" };
        let can_swap = summary.shared.is_none() && summary.inputs.iter().any(|chip| !chip.role.is_empty());
        when(!names.is_empty(), || {
            view! {
                <div class="evidence">
                    <ul class="chips">{each(&names, |(id, name)| chip(inputs, *id, name, found(*id).ok_or(unread)))}</ul>
                    {when(can_swap, || button("plain with-icon icon-swap", "Swap A and B", move || inputs.swap()))}
                    {button("plain", "Start over", move || inputs.start_over())}
                </div>
            }
        })
    })
}

/// Until the input has been read, `found` says why it has not.
fn chip(inputs: &'static Inputs, id: InputId, name: &str, found: Result<&InputChip, &str>) -> AnyView {
    let (class, content) = match found {
        Err(unread) => ("chip pending", span("chip-found", unread)),
        Ok(InputChip { error: Some(error), .. }) => {
            ("chip failed", view! { <div class="chip-error" role="alert">{paragraph("", error)}</div> }.into_any())
        }
        Ok(InputChip { found, .. }) => ("chip", span("chip-found", found.join(" · "))),
    };
    let role = found.ok().map(|chip| &chip.role).filter(|role| !role.is_empty());
    view! {
        <li class=class>
            {role.map(|role| span("chip-role", role))}
            {span("chip-name", name)}
            {content}
            {icon_button("icon-close", &format!("Remove {name}"), move || inputs.remove(id))}
        </li>
    }
    .into_any()
}
