//! The catalogue of patterns and known issues.

mod advice;
mod issues;
mod pattern;
mod search;

use std::sync::Arc;

use leptos::prelude::*;

pub use self::advice::{answers, remedies};
use self::issues::IssueList;
pub use self::issues::issue;
use self::search::Words;
use super::state::{Page, Place};
use super::widgets::{SearchBox, counted, each, link, list, live, live_text, number, paragraph, remark, span, when};
use crate::protocol::{Catalogue, PatternCard, Reply, Request};

#[component]
pub fn CataloguePage() -> impl IntoView {
    let page = Page::current();
    let catalogue = RwSignal::new(None);
    page.worker.ask(Request::Catalogue, move |reply| {
        if let Reply::Catalogue(fetched) = reply {
            catalogue.try_set(Some(Arc::new(fetched)));
        }
    });
    // Kept here, so that it is still there on the way back from a pattern.
    let search = RwSignal::new(String::new());
    let content = move || match (catalogue.get(), page.router.place()) {
        (None, _) => remark("Loading the catalogue…"),
        (Some(catalogue), Place::Pattern(id)) => pattern::draw(&catalogue, &id),
        (Some(catalogue), _) => index(catalogue, search),
    };
    view! { <div class="catalogue">{live(content)}</div> }
}

fn index(catalogue: Arc<Catalogue>, search: RwSignal<String>) -> AnyView {
    let about = format!(
        "{} ways in which a plan and its apply come to disagree, and {}.",
        number(catalogue.patterns.len()),
        counted(catalogue.issues.len(), "known issue"),
    );
    view! {
        <div class="catalogue-head">
            <div><h1>"Patterns and known issues"</h1>{remark(about)}</div>
            <SearchBox
                label="Search by resource type, attribute or words"
                words=live_text(move || search.get())
                on_search=Box::new(move |words| search.set(words))
            />
        </div>
        {live(move || matches(&catalogue, &Words::new(&search.read())))}
    }
    .into_any()
}

fn matches(catalogue: &Catalogue, words: &Words) -> AnyView {
    let patterns = each(catalogue.patterns.iter().filter(|pattern| words.match_pattern(pattern)), |pattern| {
        tile(catalogue, pattern)
    });
    let issues = catalogue.issues.iter().filter(|issue| words.match_issue(issue)).cloned().collect::<Vec<_>>();
    view! {
        <h2 class="label">"Patterns" {span("count", number(patterns.len()))}</h2>
        {when(patterns.is_empty(), || remark("No pattern matches."))}
        {list("patterns", patterns)}
        <IssueList issues />
    }
    .into_any()
}

fn tile(catalogue: &Catalogue, pattern: &PatternCard) -> Vec<AnyView> {
    let issues = catalogue.issues.iter().filter(|issue| issue.pattern.as_ref() == Some(&pattern.id)).count();
    vec![
        link("pattern-title", &Place::Pattern(pattern.id.clone()), &pattern.title),
        paragraph("muted", &pattern.summary),
        span("pattern-id", format!("{} · {}", pattern.id, counted(issues, "issue"))),
    ]
}
