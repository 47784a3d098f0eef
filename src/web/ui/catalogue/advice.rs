//! What a pattern and a finding both say: whose bug it is, and what to do.

use leptos::prelude::*;

use crate::protocol::{Answer, Step};
use crate::web::ui::widgets::{paragraph, part, span, steps, tone_class};

pub fn answers(blame: Option<&Answer>, rerun: Option<&Answer>) -> AnyView {
    let answer = |question, answer: Option<&Answer>| {
        let answer = answer?;
        let content = (span(tone_class(answer.tone), &answer.short), paragraph("", &answer.reason));
        Some(part("answer", question, content))
    };
    view! { <div class="answers">{answer("Whose bug is it?", blame)} {answer("Does running it again help?", rerun)}</div> }
        .into_any()
}

/// `now` is the heading of the first steps.
pub fn remedies(now: &str, unblock: &[Step], prevent: &[Step]) -> AnyView {
    let remedy = |class, heading, todo: &[Step]| (!todo.is_empty()).then(|| part(class, heading, steps(todo)));
    view! {
        <div class="columns remedies">
            {remedy("unblock", now, unblock)}
            {remedy("prevent", "Stop it recurring", prevent)}
        </div>
    }
    .into_any()
}
