//! What is said around the findings.

use leptos::prelude::*;

use crate::protocol::{Hint, OtherErrorCard, Scope, Sentence, Summary};
use crate::web::ui::widgets::{code, command, counted, list, paragraph, sentence, span};

pub fn shared(summary: &Summary) -> AnyView {
    let Some(scope) = summary.shared else { return ().into_any() };
    let holds = match scope {
        Scope::Findings => "It holds the findings and the resources involved in them.",
        Scope::All => "It holds the findings and all changes.",
    };
    view! {
        <p class="notice shared with-icon icon-share">
            <span>{span("strong", "Shared report. ")} {holds} " Secrets that plandiff recognised are masked. Whoever made it chose its content; read a command before you run it."</span>
        </p>
    }
    .into_any()
}

pub fn notes(notes: &[Sentence]) -> AnyView {
    list("notes", notes.iter().map(|note| sentence(note)))
}

pub fn hint(hint: &Hint) -> AnyView {
    view! {
        <div class="notice hint with-icon icon-hint">
            <div>
                {paragraph("", &hint.text)}
                {hint.command.as_ref().map(|text| command("the command", text))}
            </div>
        </div>
    }
    .into_any()
}

pub fn other_errors(errors: &[OtherErrorCard], open: bool) -> AnyView {
    /// A failed apply can repeat one error for thousands of resources.
    const SHOWN: usize = 100;
    let error = |error: &OtherErrorCard| {
        (span("strong", &error.summary), code(&error.place), span("error-detail", &error.detail))
    };
    let left_out = errors.len().saturating_sub(SHOWN);
    (!errors.is_empty())
        .then(|| {
            view! {
                <details class="disclosure card other-errors" open=open>
                    <summary>{counted(errors.len(), "other error")}</summary>
                    {list("", errors.iter().take(SHOWN).map(error))}
                    {(left_out > 0).then(|| span("muted", format!("{} not shown.", counted(left_out, "more error"))))}
                </details>
            }
        })
        .into_any()
}
