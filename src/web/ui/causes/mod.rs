//! Why the changes of the plan are there.

pub(super) mod card;
pub(super) mod tree;

use leptos::prelude::*;

use super::state::{Lane, Page};
use super::widgets::{button, disclosure, number, paragraph, sentence, toggle};
use crate::protocol::{Reply, Request};

#[component]
pub fn CauseList() -> impl IntoView {
    let page = Page::current();
    let (causes, lane) = (page.report.causes, Lane::new(page.worker));
    // The causes of a large plan are not in its summary. They follow the first rows.
    let has_rows = move || page.report.is_painted.get() || page.explorer.review.read().is_some();
    Effect::new(move || {
        if causes.read().is_some() {
            lane.abandon();
        } else if has_rows() && !lane.awaits_reply() {
            fetch(page, lane, 0);
        }
    });
    let has_edits = move || page.report.edits.read().is_some();
    let opening = move || {
        let causes = causes.read();
        let causes = causes.as_ref().filter(|causes| causes.total > 0)?;
        let heading = (!causes.leads || has_edits())
            .then(|| view! { <h2 class="causes-heading">{sentence(&causes.headline)}</h2> });
        Some((heading, causes.notes.iter().map(|note| paragraph("muted", note)).collect_view()))
    };
    let cards = move || {
        let Some(causes) = causes.get() else { return Vec::new() };
        causes.cards.iter().map(|card| card::draw(page, card, &causes)).collect()
    };
    let more = move || {
        let (shown, total) = causes.read().as_ref().map(|causes| (causes.cards.len(), causes.total))?;
        let label = format!("Show more causes ({} left)", number(total.saturating_sub(shown)));
        (shown < total).then(|| button("more", &label, move || fetch(page, lane, shown)))
    };
    let is_empty = move || causes.read().as_ref().is_none_or(|causes| causes.total == 0);
    let content = move || view! { {opening} <div class="cause-list card">{cards}</div> {more} };
    // Beside the edits, the causes matter only for their advice.
    let folded = move || {
        let content = view! { <div class="causes">{content()}</div> };
        disclosure("What the plan shows without the baseline, and what can be avoided", content)
    };
    view! {
        <section class="causes" aria-label="Causes" hidden=is_empty>
            <Show when=has_edits fallback=content>{folded()}</Show>
        </section>
    }
}

fn fetch(page: &'static Page, lane: Lane, from: usize) {
    lane.ask(Request::Causes(from), move |reply| {
        let Reply::Causes(fetched) = reply else { return };
        page.report.causes.update(|causes| match causes {
            Some(causes) => causes.cards.extend(fetched.cards),
            None => *causes = Some(fetched),
        });
        if from == 0 {
            // The selected resource can now say why it changes.
            page.explorer.pane.reload(Box::new(|| ()));
        }
    });
}

/// Shows among the filters that the list is narrowed to a cause, and undoes that.
pub fn cause_filter(page: &'static Page) -> impl IntoView {
    move || {
        let cause = page.explorer.filter.read().cause?;
        let clear = move || page.explorer.refine(|filter| filter.cause = None);
        Some(toggle("pill", true, format!("from cause {}", cause + 1), clear))
    }
}
