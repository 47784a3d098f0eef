//! The Share dialog: see and choose what is shared, then take it as a link, a file or Markdown.

mod draft;
mod preview;

use leptos::prelude::*;

use self::draft::{Draft, hosted_address, is_on_this_machine};
use super::browser;
use super::state::{Page, Toast};
use super::widgets::{Dialog, button, counted, field, live, option, part, remark, span, when};
use crate::protocol::{Scope, Share};

const FILE_NAME: &str = "plandiff-report.json";

#[component]
pub fn ShareSheet(
    /// The finding that the link should open at.
    finding: Option<usize>,
) -> impl IntoView {
    let page = Page::current();
    let (draft, toast) = (Draft::new(page, finding), page.toast);
    let has_findings = page.report.summary.read_untracked().finding_count > 0;
    let holds = move || draft.share.read().as_ref().map_or_else(|| remark("Preparing…"), preview::contents);
    view! {
        <Dialog title="Share this report">
            {part("choices", "What to share", choices(draft, has_findings, finding).into_any())}
            {part("holds", "What it holds", live(holds))}
            {base(draft)}
            {live(move || draft.share.read().as_ref().map(|share| outlets(draft, share, toast)))}
        </Dialog>
    }
}

fn choices(draft: Draft, has_findings: bool, finding: Option<usize>) -> Vec<AnyView> {
    let scope = |scope, label: &'static str| {
        let choose = move |_| draft.revise(&|options| options.scope = scope);
        option(Some("scope"), label.into_any(), move || draft.options.read().scope == scope, choose)
    };
    let mut choices = Vec::new();
    choices.extend(when(has_findings, || scope(Scope::Findings, "Findings only, with the resources involved")));
    choices.push(scope(Scope::All, "All differences"));
    choices.push(option(
        None,
        "Replace account ids and IP addresses with stand-ins".into_any(),
        move || draft.options.read().stand_ins,
        move |replaces| draft.revise(&|options| options.stand_ins = replaces),
    ));
    choices.extend(finding.map(|index| {
        let point = move |points: bool| draft.finding.set(points.then_some(index));
        option(
            None,
            format!("Open the link at finding {}", index + 1).into_any(),
            move || draft.finding.get().is_some(),
            point,
        )
    }));
    choices
}

/// Asks where plandiff is hosted, if this page's own address is of no use to others.
fn base(draft: Draft) -> Option<AnyView> {
    let why = match hosted_address() {
        None => "This page was opened from a file, so it has no address that others can open.",
        Some(_) if is_on_this_machine() => "This page is served from your machine, so its address opens only here.",
        Some(_) => return None,
    };
    let set_base = move |typed: String| match hosted_address() {
        Some(own) if typed.is_empty() => draft.set_base(&own),
        _ => draft.set_base(&typed),
    };
    let advice =
        format!("{why} Name a hosted copy for the link, or have others paste the link into their own plandiff.");
    let address = field("Hosted copy", "https://example.com/plandiff/", "", set_base);
    Some(view! { <div class="base">{remark(advice)} {address}</div> }.into_any())
}

fn outlets(draft: Draft, share: &Share, toast: Toast) -> AnyView {
    let length = counted(draft.link(share).len(), "character");
    let outlet = |class, label, take: fn(Draft, &Share, Toast)| {
        button(class, label, move || draft.share.read_untracked().iter().for_each(|share| take(draft, share, toast)))
    };
    let warning = |text: &String| view! { <p class="notice warning with-icon icon-warning">{text.clone()}</p> };
    view! {
        {remark("The report is inside the link. No server stores it, and anyone who has the link can read it.")}
        {share.warning.as_ref().map(warning)}
        <div class="outlets">
            {outlet("primary", "Copy link", |draft, share, toast| toast.copy("the link", draft.link(share)))}
            {outlet("", "Save report file", |_, share, _| save(share))}
            {outlet("", "Copy Markdown", |_, share, toast| toast.copy("the Markdown", share.markdown.clone()))}
            {span("muted link-length", format!("Link: {length}"))}
        </div>
    }
    .into_any()
}

fn save(share: &Share) {
    if let Some(file) = browser::text_blob(&share.file.as_str().into()) {
        browser::save(FILE_NAME, &file);
    }
}
