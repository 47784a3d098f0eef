//! Real failures and plans, one click away. Their files are in samples/.

use leptos::prelude::*;

use crate::web::ui::state::Page;
use crate::web::ui::widgets::{list, span};
use crate::web::workspace::{Source, Workspace};

/// An example stands for one of the jobs that plandiff does.
struct Example {
    job: &'static str,
    folder: &'static str,
    title: &'static str,
    about: &'static str,
    inputs: &'static str,
}

static EXAMPLES: [Example; 4] = [
    Example {
        job: "A failed apply",
        folder: "stale-arn",
        title: "The error blames the wrong resource",
        about: "A Lambda function fails over a Batch job definition's stale ARN.",
        inputs: "tfplan + error",
    },
    Example {
        job: "A pull request",
        folder: "pull-request",
        title: "Which edit destroys what",
        about: "One number replaces two subnets, and one change has no edit behind it.",
        inputs: "tfplan + base branch",
    },
    Example {
        job: "A blocked plan",
        folder: "blocked-plan",
        title: "Why the count is unknown",
        about: "A null check in a module waits for a key that is not made yet.",
        inputs: "error + sources",
    },
    Example {
        job: "A pasted piece",
        folder: "pasted-piece",
        title: "Is this change real?",
        about: "A security group drops the same rule on every run.",
        inputs: "part of a plan",
    },
];

#[component]
pub fn Examples() -> impl IntoView {
    let page = Page::current();
    let card = |example: &'static Example| {
        let is_loading = is_loading(page, example);
        view! {
            <button
                type="button"
                class="example"
                aria-busy=move || is_loading.get().then_some("true")
                on:click=move |_| page.open_example(example.folder)
            >
                {span("example-job", example.job)}
                {span("example-title", example.title)}
                {span("example-about", example.about)}
                <span class="example-inputs">{move || if is_loading.get() { "Loading…" } else { example.inputs }}</span>
            </button>
        }
    };
    list("examples", EXAMPLES.iter().map(card))
}

/// The examples are offered only until there is a result, so one that is open is still being analysed.
fn is_loading(page: &'static Page, example: &'static Example) -> Memo<bool> {
    Memo::new(move |_| {
        page.with_workspace(|workspace| match workspace.awaited_example() {
            Some(awaited) => awaited == example.folder,
            None => workspace.source() == Source::Example(example.folder),
        })
    })
}

/// Says that the inputs are not the user's own.
#[component]
pub fn ExampleNotice() -> impl IntoView {
    let page = Page::current();
    let title = Memo::new(move |_| {
        let source = page.with_workspace(Workspace::source);
        let example = EXAMPLES.iter().find(|example| source == Source::Example(example.folder))?;
        page.report.has_result().then_some(example.title)
    });
    move || {
        title.get().map(|title| {
            view! {
                <p class="notice example-notice with-icon icon-hint">
                    <span>{span("strong", format!("Example: {title}"))} " " {span("muted", "Paste or drop your own input to replace it.")}</span>
                </p>
            }
        })
    }
}
