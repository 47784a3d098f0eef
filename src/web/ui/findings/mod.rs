//! The findings, and all that is said of the inputs as a whole.

mod card;
mod chain;
mod notices;
mod standing;
mod support;
mod symptom;

use leptos::prelude::*;

use self::card::Finding;
use super::state::{Page, is_quiet};
use super::widgets::{button, each, live, number, sentence, when};
use crate::view::{Basis, FindingCard, Summary};

#[component]
pub fn FindingList() -> impl IntoView {
    let page = Page::current();
    view! { <section class="findings" aria-label="Findings">{live(move || content(page))}</section> }
}

fn content(page: &'static Page) -> Vec<AnyView> {
    let (summary, cards) = (page.report.summary.read(), page.findings.cards.read());
    let loud = cards.iter().filter(|card| !is_quiet(card)).count();
    // Where things stand is told once, in the first finding that an error reported.
    let teller = cards.iter().find(|card| card.basis == Basis::Reported).map(|card| card.index);
    let finding = |card: &FindingCard| view! { <Finding card=card.clone() tells_state=teller == Some(card.index) /> };
    let missing = summary.finding_count.saturating_sub(cards.len());
    let more = || {
        button("more", &format!("Show more findings ({} left)", number(missing)), move || page.findings.fetch_more())
    };
    vec![
        notices::shared(&summary),
        headline(&summary, loud),
        notices::notes(&summary.notes),
        each(cards.iter(), finding).into_any(),
        when(missing > 0, more).into_any(),
        summary.state.as_ref().filter(|_| teller.is_none()).map(standing::on_its_own).into_any(),
        notices::other_errors(&summary.other_errors, cards.is_empty()),
        // Last, because it may have a command, and what the next apply would destroy comes above any command.
        summary.hint.as_ref().map(notices::hint).into_any(),
    ]
}

/// A lone finding's verdict says it all, so then only a screen reader gets the headline.
fn headline(summary: &Summary, loud_findings: usize) -> AnyView {
    let class = if loud_findings == 1 { "visually-hidden" } else { "headline" };
    view! { <h1 class=class>{sentence(&summary.headline)}</h1> }.into_any()
}
