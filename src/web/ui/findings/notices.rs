//! What is said around the findings.

use leptos::prelude::*;

use crate::protocol::{Hint, OtherErrorCard, Scope, Sentence, Summary};
use crate::web::ui::widgets::{code, counted, each, list, paragraph, sentence, snippet, span, when};

pub fn shared(summary: &Summary) -> AnyView {
    let Some(scope) = summary.shared else { return ().into_any() };
    let holds = match scope {
        Scope::Findings => "It holds the findings and the resources involved in them, without secrets.",
        Scope::All => "It holds the findings and all changes, without secrets.",
    };
    view! {
        <p class="notice shared with-icon icon-share">
            <span>{span("strong", "Shared report. ")} {holds} " Whoever made it chose its content; read a command before you run it."</span>
        </p>
    }
    .into_any()
}

pub fn notes(notes: &[Sentence]) -> AnyView {
    list("notes", each(notes, |note| sentence(note)))
}

pub fn hint(hint: &Hint) -> AnyView {
    view! {
        <div class="notice hint with-icon icon-hint">
            <div>
                {paragraph("", &hint.text)}
                {hint.command.as_ref().map(|command| snippet("the command", command))}
            </div>
        </div>
    }
    .into_any()
}

pub fn other_errors(errors: &[OtherErrorCard], open: bool) -> AnyView {
    /// A failed apply can repeat one error for thousands of resources.
    const SHOWN: usize = 100;
    let error = |error: &OtherErrorCard| {
        vec![span("strong", &error.summary), code(&error.place), span("error-detail", &error.detail)]
    };
    let left_out = errors.len().saturating_sub(SHOWN);
    when(!errors.is_empty(), || {
        view! {
            <details class="disclosure card other-errors" open=open>
                <summary>{counted(errors.len(), "other error")}</summary>
                {list("", each(errors.iter().take(SHOWN), error))}
                {when(left_out > 0, || span("muted", format!("{} not shown.", counted(left_out, "more error"))))}
            </details>
        }
    })
    .into_any()
}
