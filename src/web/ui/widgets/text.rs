//! Words and numbers. Whatever comes from an input is drawn as a text node.

use std::sync::Arc;

use leptos::prelude::*;

use super::{button, icon_button, number};
use crate::protocol::{Snippet, Span, Step, Tone};
use crate::web::ui::state::Page;

pub fn sentence(spans: &[Span]) -> AnyView {
    let draw = |span: &Span| match span {
        Span::Words(words) => words.clone().into_any(),
        Span::Code(text) if text.starts_with('-') || text.contains(" -") => {
            view! { <code>{unbroken_words(text)}</code> }.into_any()
        }
        Span::Code(text) => code(text),
    };
    spans.iter().map(draw).collect_view().into_any()
}

pub fn code(text: &str) -> AnyView {
    let text = text.to_owned();
    view! { <code>{text}</code> }.into_any()
}

pub fn span(class: &'static str, text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <span class=class>{text}</span> }.into_any()
}

/// A name that loses its start, not its end, where there is no room for all of it.
pub fn tail(class: &'static str, name: &str) -> AnyView {
    let name = name.to_owned();
    view! { <span class=format!("tail {class}")><bdi dir="ltr">{name}</bdi></span> }.into_any()
}

/// Names the unit of a run that something is in.
pub fn unit_badge(unit: &str) -> AnyView {
    let unit = unit.to_owned();
    view! { <span class="badge unit"><span class="visually-hidden">"Unit "</span>{unit}</span> }.into_any()
}

/// Nothing, for an empty sentence.
pub fn paragraph(class: &'static str, spans: &[Span]) -> AnyView {
    (!spans.is_empty()).then(|| view! { <p class=class>{sentence(spans)}</p> }).into_any()
}

pub fn remark(text: impl Into<String>) -> AnyView {
    paragraph("muted", &[Span::Words(text.into())])
}

/// Nothing, without items.
pub fn list(class: &'static str, items: impl IntoIterator<Item = impl IntoAny>) -> AnyView {
    list_of(class, items.into_iter().map(IntoAny::into_any).collect())
}

/// A list of names that may run to thousands, and so is drawn a part at a time.
pub fn long_code_list(class: &'static str, names: Arc<[String]>) -> AnyView {
    const AT_ONCE: usize = 60;
    let (total, shown) = (names.len(), RwSignal::new(AT_ONCE));
    let more = move || {
        let left = total.saturating_sub(shown.get());
        let label = format!("Show more ({} left)", number(left));
        (left > 0).then(|| button("more", &label, move || *shown.write() += AT_ONCE))
    };
    view! {
        <ul class=class>
            <For each=move || 0..total.min(shown.get()) key=|at| *at children=move |at| view! { <li>{code(&names[at])}</li> } />
        </ul>
        {more}
    }
    .into_any()
}

fn list_of(class: &'static str, items: Vec<AnyView>) -> AnyView {
    let items = items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view();
    (!items.is_empty()).then(|| view! { <ul class=class>{items}</ul> }).into_any()
}

/// The first items of a list, and a count of those that are left out.
pub fn first_of(total: usize, items: impl IntoIterator<Item = AnyView>) -> Vec<AnyView> {
    let mut items: Vec<_> = items.into_iter().collect();
    let more = total.saturating_sub(items.len());
    items.extend((more > 0).then(|| span("muted", and_more(more))));
    items
}

pub fn and_more(count: usize) -> String {
    format!("and {} more", number(count))
}

/// A part of a card, under a small heading.
pub fn part(class: &'static str, heading: &str, content: impl IntoAny) -> AnyView {
    let (heading, content) = (heading.to_owned(), content.into_any());
    view! { <div class=class><h3 class="label">{heading}</h3>{content}</div> }.into_any()
}

/// A part that is closed at first.
pub fn disclosure(heading: &str, content: impl IntoAny) -> AnyView {
    let (heading, content) = (heading.to_owned(), content.into_any());
    view! { <details class="disclosure"><summary>{heading}</summary>{content}</details> }.into_any()
}

/// Some text, ready to copy. `what` names it: "the bug report".
pub fn snippet(what: &'static str, text: &str) -> AnyView {
    copyable(what, text, text.to_owned().into_any())
}

/// Commands, ready to copy. Their lines break only between words.
pub fn command(what: &'static str, text: &str) -> AnyView {
    let line = |line: &str| view! { <span class="code-line">{unbroken_words(line)}</span> };
    copyable(what, text, text.split_inclusive('\n').map(line).collect_view().into_any())
}

/// What a step says to run or to write.
pub fn step_code(what: &'static str, Snippet { language, text }: &Snippet) -> AnyView {
    if language == "shell" {
        return command(what, text);
    }
    let line = |line: &str| {
        let class = match line.chars().next().filter(|_| language == "diff") {
            Some('+') => "code-line added",
            Some('-') => "code-line removed",
            _ => "code-line",
        };
        span(class, line)
    };
    copyable(what, text, text.split_inclusive('\n').map(line).collect_view().into_any())
}

fn copyable(what: &'static str, text: &str, shown: AnyView) -> AnyView {
    let (toast, copied) = (Page::current().toast, text.to_owned());
    view! {
        <div class="snippet">
            <pre tabindex="0">{shown}</pre>
            {icon_button("icon-copy", &format!("Copy {what}"), move || toast.copy(what, copied.clone()))}
        </div>
    }
    .into_any()
}

/// Left alone, a browser also breaks a line after a hyphen, which makes `-replace` read as two words.
fn unbroken_words(text: &str) -> AnyView {
    let draw = |piece: &str| {
        let (word, space) = piece.split_at(piece.trim_end().len());
        (span("word", word), space.to_owned())
    };
    text.split_inclusive([' ', '\n']).map(draw).collect_view().into_any()
}

/// Things to do, the best first.
pub fn steps(steps: &[Step]) -> AnyView {
    let step = |step: &Step| {
        let code = step.code.as_ref().map(|code| step_code("the code", code));
        view! { <li>{paragraph("", &step.text)}{code}</li> }
    };
    view! { <ol class="steps">{steps.iter().map(step).collect_view()}</ol> }.into_any()
}

pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "toned good",
        Tone::Neutral => "toned neutral",
        Tone::Bad => "toned bad",
    }
}
