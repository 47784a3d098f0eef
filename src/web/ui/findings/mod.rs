//! The findings, and all that is said of the inputs as a whole.

mod card;
mod chain;
mod error;
mod notices;
pub mod source;
mod standing;
mod support;
mod symptom;

use leptos::prelude::*;

use self::card::Finding;
use self::error::Error;
use super::state::{Page, is_alarm};
use super::widgets::{aria, button, number, paragraph, sentence};
use crate::protocol::{Basis, FindingCard, Span, Summary};

#[component]
pub fn FindingList() -> impl IntoView {
    let &Page { report, findings, .. } = Page::current();
    let (summary, cards) = (report.summary, findings.cards);
    // Where things stand is told once, in the first finding that an error reported.
    let teller = Memo::new(move |_| cards.read().iter().find(|it| it.basis == Basis::Reported).map(|it| it.index));
    let indices = move || cards.read().iter().map(|card| card.index).collect::<Vec<_>>();
    let finding = move |index: usize| {
        let own = Memo::new(move |_| cards.read().iter().find(|card| card.index == index).cloned());
        move || {
            // A card also shows parts of the summary, and rows that were asked of one analysis.
            summary.track();
            own.get().map(|card| view! { <Finding card tells_state=teller.get() == Some(index) /> })
        }
    };
    let more = move || {
        let missing = summary.read().finding_count.saturating_sub(cards.read().len());
        let label = format!("Show more findings ({} left)", number(missing));
        (missing > 0).then(|| button("more", &label, move || findings.fetch_more()))
    };
    let lead = move || match &*report.edits.read() {
        Some(edits) => edits.leads.then(|| edits.headline.clone()),
        None => report.causes.read().as_ref().filter(|causes| causes.leads).map(|causes| causes.headline.clone()),
    };
    view! {
        <section class="findings" aria-label="Findings" aria-busy=move || aria(summary.read().is_preliminary)>
            {move || above(&summary.read(), &cards.read(), lead().as_deref())}
            <For each=indices key=|index| *index children=finding />
            {more}
            {move || below(&summary.read(), &cards.read(), teller.get().is_some())}
        </section>
    }
}

/// `lead` is the headline of the edits or the causes, if those are the news.
fn above(summary: &Summary, cards: &[FindingCard], lead: Option<&[Span]>) -> Vec<AnyView> {
    let is_lone_alarm = matches!(cards, [card] if is_alarm(card))
        || cards.is_empty() && summary.sections.is_empty() && summary.other_errors.len() == 1;
    vec![
        notices::shared(summary),
        match lead {
            Some(lead) => causes_headline(summary, lead),
            None => headline(summary, is_lone_alarm),
        },
        notices::notes(&summary.notes),
        summary.hint.as_ref().filter(|_| hint_leads(summary)).map(notices::hint).into_any(),
    ]
}

fn below(summary: &Summary, cards: &[FindingCard], is_state_told: bool) -> Vec<AnyView> {
    let error = |(number, card)| view! { <Error card number starts_open=number == 1 && !cards.iter().any(is_alarm) /> };
    vec![
        summary.state.as_ref().filter(|_| !is_state_told).map(standing::on_its_own).into_any(),
        (1..).zip(summary.other_errors.iter().cloned()).map(error).collect_view().into_any(),
        summary.hint.as_ref().filter(|_| !hint_leads(summary)).map(notices::hint).into_any(),
    ]
}

/// Without a plan the hint matters most. But it may hold a command, and a warning of destroys comes above any command.
fn hint_leads(summary: &Summary) -> bool {
    summary.sections.is_empty() && summary.state.as_ref().is_none_or(|state| state.next_destroys.is_none())
}

/// A lone alarm's verdict says it all, so then only a screen reader gets the headline.
fn headline(summary: &Summary, is_lone_alarm: bool) -> AnyView {
    let class = if is_lone_alarm { "visually-hidden" } else { "headline" };
    view! { <h1 class=class>{sentence(&summary.headline)}</h1> }.into_any()
}

/// Where the causes are the news, the verdict on the apply comes second.
fn causes_headline(summary: &Summary, lead: &[Span]) -> AnyView {
    view! { <div><h1 class="headline">{sentence(lead)}</h1>{paragraph("muted", &summary.headline)}</div> }.into_any()
}
