//! Words and numbers. Whatever comes from an input is drawn as a text node.

use leptos::prelude::*;

use super::{each, icon_button, number, when};
use crate::protocol::{Span, Step, Tone};
use crate::web::ui::state::Page;

pub fn sentence(spans: &[Span]) -> AnyView {
    each(spans, |span| match span {
        Span::Words(words) => words.clone().into_any(),
        Span::Code(text) => code(text),
    })
    .into_any()
}

pub fn code(text: &str) -> AnyView {
    let text = text.to_owned();
    view! { <code>{text}</code> }.into_any()
}

pub fn span(class: &'static str, text: impl Into<String>) -> AnyView {
    fn draw(class: &'static str, text: String) -> AnyView {
        view! { <span class=class>{text}</span> }.into_any()
    }
    draw(class, text.into())
}

/// Nothing, for an empty sentence.
pub fn paragraph(class: &'static str, spans: &[Span]) -> AnyView {
    if spans.is_empty() { ().into_any() } else { view! { <p class=class>{sentence(spans)}</p> }.into_any() }
}

pub fn remark(text: impl Into<String>) -> AnyView {
    paragraph("muted", &[Span::Words(text.into())])
}

/// Nothing, without items.
pub fn list(class: &'static str, items: Vec<AnyView>) -> AnyView {
    if items.is_empty() {
        return ().into_any();
    }
    view! { <ul class=class>{each(items, |item| view! { <li>{item}</li> })}</ul> }.into_any()
}

/// The first items of a list, and a count of those that are left out.
pub fn first_of(total: usize, mut items: Vec<AnyView>) -> Vec<AnyView> {
    let more = total.saturating_sub(items.len());
    items.extend(when(more > 0, || span("muted", and_more(more))));
    items
}

pub fn and_more(count: usize) -> String {
    format!("and {} more", number(count))
}

/// A part of a card, under a small heading.
pub fn part(class: &'static str, heading: &str, content: AnyView) -> AnyView {
    let heading = heading.to_owned();
    view! { <div class=class><h3 class="label">{heading}</h3>{content}</div> }.into_any()
}

/// A part that is closed at first.
pub fn disclosure(heading: &str, content: AnyView) -> AnyView {
    let heading = heading.to_owned();
    view! { <details class="disclosure"><summary>{heading}</summary>{content}</details> }.into_any()
}

/// A command or some code, ready to copy. `what` names it: "the command".
pub fn snippet(what: &'static str, text: &str) -> AnyView {
    let (toast, shown, copied) = (Page::current().toast, text.to_owned(), text.to_owned());
    view! {
        <div class="snippet">
            <pre tabindex="0">{shown}</pre>
            {icon_button("icon-copy", &format!("Copy {what}"), move || toast.copy(what, copied.clone()))}
        </div>
    }
    .into_any()
}

/// Things to do, the best first.
pub fn steps(steps: &[Step]) -> AnyView {
    let step = |step: &Step| {
        let code = step.code.as_ref().map(|code| snippet("the code", &code.text));
        view! { <li>{paragraph("", &step.text)}{code}</li> }
    };
    view! { <ol class="steps">{each(steps, step)}</ol> }.into_any()
}

pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "toned good",
        Tone::Neutral => "toned neutral",
        Tone::Bad => "toned bad",
    }
}
