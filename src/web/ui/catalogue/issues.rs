//! Known issues.

use leptos::prelude::*;

use crate::protocol::{ExternalLink, IssueCard};
use crate::web::ui::state::{Page, Place};
use crate::web::ui::widgets::{
    button, code, external_link, link, list, live, number, paragraph, remark, sentence, span,
};

const AT_A_TIME: usize = 25;

/// Issues under their heading, a few at a time.
#[component]
pub fn IssueList(issues: Vec<IssueCard>) -> impl IntoView {
    let (total, more_issues) = (issues.len(), Page::current().catalogue.more_issues);
    let content = move || {
        let shown = total.min((more_issues.get() + 1) * AT_A_TIME);
        let label = format!("Show more issues ({} left)", number(total - shown));
        let more = (shown < total).then(|| button("more", &label, move || *more_issues.write() += 1));
        (list("issues card", issues[..shown].iter().map(|one| issue(one, subject(one)))), more)
    };
    view! {
        <h2 class="label">"Known issues" {span("count", number(total))}</h2>
        {(total == 0).then(|| remark("No known issue matches."))}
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
    let source = |(position, link): (usize, &ExternalLink)| match link.label.split_once('#') {
        Some((same, number)) if position > 0 && tracker == Some(same) => {
            external_link(&ExternalLink { label: format!("#{number}"), url: link.url.clone() })
        }
        _ => external_link(link),
    };
    links.iter().enumerate().map(source).collect()
}

/// What an issue concerns, for a reader who did not come to it from a finding.
fn subject(issue: &IssueCard) -> Vec<AnyView> {
    let names = issue.resource_types.iter().chain(&issue.attributes).map(|name| code(name)).collect_view();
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
