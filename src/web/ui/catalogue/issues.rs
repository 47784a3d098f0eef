//! Known issues.

use leptos::prelude::*;

use crate::protocol::{ExternalLink, IssueCard};
use crate::web::ui::state::Place;
use crate::web::ui::widgets::{
    button, code, each, external_link, link, list, live, number, paragraph, remark, sentence, span, when,
};

const AT_A_TIME: usize = 25;

/// Issues under their heading, a few at a time.
#[component]
pub fn IssueList(issues: Vec<IssueCard>) -> impl IntoView {
    let (total, shown) = (issues.len(), RwSignal::new(AT_A_TIME));
    let content = move || {
        let listed = each(issues.iter().take(shown.get()), |one| issue(one, subject(one)));
        let label = format!("Show more issues ({} left)", number(total - listed.len()));
        let more = when(listed.len() < total, || button("more", &label, move || *shown.write() += AT_A_TIME));
        vec![list("issues card", listed), more.into_any()]
    };
    view! {
        <h2 class="label">"Known issues" {span("count", number(total))}</h2>
        {when(total == 0, || remark("No known issue matches."))}
        {live(content)}
    }
}

/// An issue, with the `remarks` that its place on the page calls for.
pub fn issue(issue: &IssueCard, remarks: Vec<AnyView>) -> AnyView {
    let workaround = |text: &Vec<_>| view! { <p>{span("muted", "Workaround: ")}{sentence(text)}</p> };
    view! {
        <div class="issue-text">
            {paragraph("issue-summary", &issue.summary)}
            {issue.workaround.as_ref().map(workaround)}
            {remarks}
        </div>
        <div class="issue-sources">
            {span(if issue.is_fixed { "badge fixed" } else { "badge" }, &issue.releases)}
            <div>{sources(&issue.links)}</div>
        </div>
    }
    .into_any()
}

/// Names a tracker once: `owner/name#1`, `#2`.
fn sources(links: &[ExternalLink]) -> Vec<AnyView> {
    let tracker = links.first().and_then(|first| first.label.split_once('#')).map(|(tracker, _)| tracker);
    each(links.iter().enumerate(), |(position, link)| match link.label.split_once('#') {
        Some((same, number)) if position > 0 && tracker == Some(same) => {
            external_link(&ExternalLink { label: format!("#{number}"), url: link.url.clone() })
        }
        _ => external_link(link),
    })
}

/// What an issue concerns, for a reader who did not come to it from a finding.
fn subject(issue: &IssueCard) -> Vec<AnyView> {
    let names = each(issue.resource_types.iter().chain(&issue.attributes), |name| code(name));
    vec![
        view! { <div class="issue-subject">{names}</div> <div class="issue-subject">{pattern_of(issue)}</div> }
            .into_any(),
    ]
}

fn pattern_of(issue: &IssueCard) -> Vec<AnyView> {
    let Some(id) = &issue.pattern else { return Vec::new() };
    let lead = if issue.pattern_is_guess { "Pattern, guessed from the error:" } else { "Pattern:" };
    vec![span("muted", lead), link("", &Place::Pattern(id.clone()), id)]
}
