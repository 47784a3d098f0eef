//! A place in the sources, with its lines.

use leptos::prelude::*;

use crate::protocol::{SourceLine, SourceLines};

pub fn draw(source: &SourceLines) -> impl IntoView + use<> {
    let line = |line: &SourceLine| {
        let text = line.text.clone();
        let content = if line.is_own { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() };
        view! { <span class="source-line" class:own=line.is_own data-number=line.number>{content} "\n"</span> }
    };
    let lines = (!source.lines.is_empty()).then(|| view! { <pre>{source.lines.iter().map(line).collect_view()}</pre> });
    view! {
        <figure class="source">
            <figcaption>{source.location.clone()}</figcaption>
            {lines}
        </figure>
    }
}
