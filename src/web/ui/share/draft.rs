//! What is about to be shared, and the choices that shape it.

use leptos::prelude::*;

use crate::protocol::{Reply, Request, Scope, Share, ShareOptions};
use crate::web::ui::browser;
use crate::web::ui::state::{Lane, Page, Place, ShareChoices};

#[derive(Clone, Copy)]
pub struct Draft {
    pub choices: RwSignal<ShareChoices>,
    pub has_findings: Memo<bool>,
    pub scope: Memo<Scope>,
    /// `None` while it is being made, so that nothing made for other choices can be copied. Its link is a fragment.
    pub share: RwSignal<Option<Share>>,
    /// The finding that the link opens at.
    pub finding: RwSignal<Option<usize>>,
}

impl Draft {
    pub fn new(page: &'static Page, finding: Option<usize>) -> Self {
        let (choices, share, lane) = (page.share_choices, RwSignal::new(None), Lane::new(page.worker));
        let has_findings = Memo::new(move |_| page.report.summary.read().finding_count > 0);
        let scope =
            Memo::new(
                move |_| {
                    if has_findings.get() { choices.read().scope.unwrap_or(Scope::Findings) } else { Scope::All }
                },
            );
        let options = Memo::new(move |_| ShareOptions {
            scope: scope.get(),
            stand_ins: choices.read().stand_ins,
            source_lines: choices.read().source_lines,
            base_url: String::new(),
            folding: page.explorer.folding.get(),
        });
        Effect::new(move || {
            page.report.summary.track();
            share.set(None);
            lane.ask(Request::Share(options.get()), move |reply| {
                if let Reply::Share(made) = reply {
                    share.set(Some(made));
                }
            });
        });
        Self { choices, has_findings, scope, share, finding: RwSignal::new(finding) }
    }

    /// Where the link leads: to the hosted copy that was named, else to this page. `None` if neither has an address.
    pub fn base(self) -> Option<String> {
        let choices = self.choices.read();
        match choices.hosted_copy.trim().split('#').next().unwrap_or_default() {
            "" => hosted_address(),
            typed if typed.contains("://") => Some(typed.to_owned()),
            typed => Some(format!("https://{typed}")),
        }
    }

    pub fn link(self, share: &Share) -> String {
        let place = self.finding.get().map(|index| Place::Finding(index).href().replace('#', "&"));
        format!("{}{}{}", self.base().unwrap_or_default(), share.link, place.unwrap_or_default())
    }
}

/// `None` for a page opened from a file, whose path is of no use to others and none of their business.
pub fn hosted_address() -> Option<String> {
    let mut address = browser::own_address();
    address.truncate(address.find('?').unwrap_or(address.len()));
    address.starts_with("http").then_some(address)
}

pub fn is_on_this_machine() -> bool {
    window().location().hostname().is_ok_and(|host| ["localhost", "127.0.0.1", "[::1]"].contains(&host.as_str()))
}
