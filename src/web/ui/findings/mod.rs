//! The findings, and all that is said of the inputs as a whole.

mod card;
mod chain;
mod notices;
mod standing;
mod support;
mod symptom;

use leptos::prelude::*;

use self::card::Finding;
use super::state::{Page, is_alarm};
use super::widgets::{button, each, live, number, sentence, when};
use crate::protocol::{Basis, FindingCard, Summary};

#[component]
pub fn FindingList() -> impl IntoView {
    let page = Page::current();
    view! { <section class="findings" aria-label="Findings">{live(move || content(page))}</section> }
}

fn content(page: &'static Page) -> Vec<AnyView> {
    let (summary, cards) = (page.report.summary.read(), page.findings.cards.read());
    let is_lone_alarm = matches!(cards.as_slice(), [card] if is_alarm(card));
    // Where things stand is told once, in the first finding that an error reported.
    let teller = cards.iter().find(|card| card.basis == Basis::Reported).map(|card| card.index);
    let finding = |card: &FindingCard| view! { <Finding card=card.clone() tells_state=teller == Some(card.index) /> };
    let missing = summary.finding_count.saturating_sub(cards.len());
    let more = || {
        button("more", &format!("Show more findings ({} left)", number(missing)), move || page.findings.fetch_more())
    };
    // Without a plan the hint matters most. But it may have a command, and what would be destroyed comes above any.
    let warns = summary.state.as_ref().is_some_and(|state| state.next_destroys.is_some());
    let hint_leads = summary.sections.is_empty() && !warns;
    let hint = |shown: bool| summary.hint.as_ref().filter(|_| shown).map(notices::hint).into_any();
    vec![
        notices::shared(&summary),
        headline(&summary, is_lone_alarm),
        notices::notes(&summary.notes),
        hint(hint_leads),
        each(cards.iter(), finding).into_any(),
        when(missing > 0, more).into_any(),
        summary.state.as_ref().filter(|_| teller.is_none()).map(standing::on_its_own).into_any(),
        notices::other_errors(&summary.other_errors, cards.is_empty()),
        hint(!hint_leads),
    ]
}

/// A lone alarm's verdict says it all, so then only a screen reader gets the headline.
fn headline(summary: &Summary, is_lone_alarm: bool) -> AnyView {
    let class = if is_lone_alarm { "visually-hidden" } else { "headline" };
    view! { <h1 class=class>{sentence(&summary.headline)}</h1> }.into_any()
}
