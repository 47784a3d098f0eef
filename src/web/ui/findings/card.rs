//! One finding: its verdict, and when open, all that there is to say of it.

use leptos::prelude::*;

use super::symptom::Symptom;
use super::{chain, source, standing, support};
use crate::protocol::{Basis, Confidence, FindingCard};
use crate::web::ui::catalogue::{answers, remedies};
use crate::web::ui::state::{Destination, Page, Sheet, is_alarm};
use crate::web::ui::widgets::{
    aria, disclosure, icon_button, link, long_code_list, paragraph, part, sentence, span, unit_badge,
};

#[component]
pub fn Finding(
    card: FindingCard,
    /// Whether this is the finding that says where the failed apply left things.
    tells_state: bool,
) -> impl IntoView {
    let page = Page::current();
    let (index, findings) = (card.index, page.findings);
    let is_open = Memo::new(move |_| findings.is_open(index));
    let (class, basis) = match card.basis {
        Basis::Reported => ("finding reported", "Apply failed"),
        Basis::Compared => ("finding compared", "Seen in two plans"),
        Basis::Predicted if card.is_rehearsed => ("finding predicted", "Rehearsed before apply"),
        Basis::Predicted if is_ahead(&card) => ("finding predicted", "Before apply"),
        Basis::Predicted => ("finding predicted", "No error raised"),
        Basis::Unrecognised => ("finding compared", "From a newer plandiff"),
    };
    let class = if is_alarm(&card) { class } else { "finding quiet" };
    let title = match &card.pattern {
        Some(id) => link("pattern-link", &Destination::Pattern(id.clone()), &card.title),
        None => span("muted", &card.title),
    };
    let (confidence, verdict) = (confidence(card.confidence), sentence(&card.verdict));
    let share = move || page.sheet.set(Some(Sheet::Share(Some(index))));
    view! {
        <article class=class id=format!("finding-{}", index + 1) tabindex="-1">
            <div class="finding-head">
                <div class="finding-meta">
                    {span("finding-number", (index + 1).to_string())}
                    {span("basis", basis)}
                    {card.unit.as_deref().map(unit_badge)}
                    {title}
                    {confidence}
                </div>
                <h2 class="verdict">{verdict}</h2>
                <div class="finding-actions">
                    {icon_button("icon-share", &format!("Share finding {}", index + 1), share)}
                    <button
                        type="button"
                        class="plain expander"
                        aria-expanded=move || aria(is_open.get())
                        on:click=move |_| findings.set_open(index, !is_open.get_untracked())
                    >
                        "Details"
                    </button>
                </div>
            </div>
            {move || is_open.get().then(|| untrack(|| body(page, &card, tells_state)))}
        </article>
    }
}

/// A prediction that is confirmed has already come true.
fn is_ahead(card: &FindingCard) -> bool {
    card.basis == Basis::Predicted && card.confidence != Confidence::Confirmed
}

fn confidence(confidence: Confidence) -> AnyView {
    match confidence {
        Confidence::Confirmed => span("confidence confirmed", "Confirmed"),
        Confidence::Likely => span("confidence likely", "Likely"),
        Confidence::Possible => span("confidence possible", "Possible"),
    }
}

fn body(page: &'static Page, card: &FindingCard, tells_state: bool) -> AnyView {
    let summary = page.report.summary.read();
    let state = summary.state.as_ref();
    let now = if is_ahead(card) { "Before you apply" } else { "Unblock now" };
    let places = || disclosure("Show their places", long_code_list("places", card.more_places.clone()));
    let more_symptoms = |more: &Vec<_>| {
        view! { <div class="more-symptoms">{paragraph("", more)} {(!card.more_places.is_empty()).then(places)}</div> }
    };
    view! {
        <div class="finding-body">
            <div class="symptoms">
                {card.symptoms.iter().cloned().map(|symptom| view! { <Symptom symptom /> }).collect_view()}
                {card.more_symptoms.as_ref().map(more_symptoms)}
            </div>
            <div class="columns">
                {chain::draw(&card.chain)}
                {card.source.as_ref().map(|lines| part("", "In the configuration", source::draw(lines)))}
                {answers(card.blame.as_ref(), card.rerun.as_ref())}
            </div>
            {state.filter(|_| tells_state).map(standing::groups)}
            {state.and_then(standing::next_destroys)}
            {remedies(now, &card.unblock, &card.prevent)}
            {support::known_issues(&card.issues)}
            {support::grounds(card)}
        </div>
    }
    .into_any()
}
