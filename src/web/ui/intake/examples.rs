//! Real failures and plans, one click away. Their files are in samples/.

use leptos::prelude::*;

use crate::web::ui::state::Page;
use crate::web::ui::widgets::{each, list, span};

struct Example {
    folder: &'static str,
    inputs: &'static str,
    title: &'static str,
    about: &'static str,
}

const EXAMPLES: [Example; 6] = [
    Example {
        folder: "stale-arn",
        inputs: "plan + error",
        title: "The error blames the wrong resource",
        about: "A Lambda function fails over a Batch job definition's stale ARN.",
    },
    Example {
        folder: "forty-errors",
        inputs: "plan + error",
        title: "Forty errors, one cause",
        about: "An instance's update turns into a replacement during apply.",
    },
    Example {
        folder: "replace-order",
        inputs: "plan + error",
        title: "Not the provider's bug",
        about: "CreateThenDelete becomes DeleteThenCreate.",
    },
    Example {
        folder: "false-to-null",
        inputs: "plan + error",
        title: "False becomes null",
        about: "A Lambda function's skip_destroy, after a provider upgrade.",
    },
    Example {
        folder: "two-plans",
        inputs: "two plans",
        title: "What changed since the review",
        about: "The plan that was approved, against one made after an edit.",
    },
    Example {
        folder: "estate",
        inputs: "one plan",
        title: "A plan to review",
        about: "181 AWS resources in modules, with the noise folded away.",
    },
];

#[component]
pub fn Examples() -> impl IntoView {
    let inputs = Page::current().inputs;
    let card = |example: &'static Example| {
        view! {
            <button type="button" class="example" on:click=move |_| inputs.add_sample(example.folder)>
                {span("example-title", example.title)}
                {span("example-about", example.about)}
                {span("example-inputs", example.inputs)}
            </button>
        }
    };
    list("examples", each(&EXAMPLES, card))
}
