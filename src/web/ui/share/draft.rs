//! What is about to be shared, and the choices that shape it.

use leptos::prelude::*;

use crate::json::holds;
use crate::protocol::{Reply, Request, Scope, Share, ShareOptions};
use crate::web::ui::browser;
use crate::web::ui::state::{Lane, Page};

#[derive(Clone, Copy)]
pub struct Draft {
    pub options: RwSignal<ShareOptions>,
    /// `None` while it is being made, so that nothing made for other choices can be copied.
    pub share: RwSignal<Option<Share>>,
    /// The finding that the link opens at.
    pub finding: RwSignal<Option<usize>>,
    lane: Lane,
}

impl Draft {
    pub fn new(page: &'static Page, finding: Option<usize>) -> Self {
        let options = ShareOptions {
            scope: if page.report.summary.read_untracked().finding_count > 0 { Scope::Findings } else { Scope::All },
            stand_ins: false,
            base_url: hosted_address().unwrap_or_default(),
            folding: page.explorer.folding.get_untracked(),
        };
        let (options, share, finding) = (RwSignal::new(options), RwSignal::new(None), RwSignal::new(finding));
        let draft = Self { options, share, finding, lane: Lane::new(page.worker) };
        draft.revise(&|_| ());
        draft
    }

    pub fn revise(self, change: &dyn Fn(&mut ShareOptions)) {
        change(&mut self.options.write());
        self.share.set(None);
        self.lane.ask(Request::Share(self.options.get_untracked()), move |reply| {
            if let Reply::Share(share) = reply {
                self.share.set(Some(share));
            }
        });
    }

    /// Takes the address of a hosted copy, as typed. One without a scheme gets `https://`.
    pub fn set_base(self, typed: &str) {
        let base = typed.split('#').next().unwrap_or_default();
        let scheme = if base.is_empty() || holds(base, "://") { "" } else { "https://" };
        self.revise(&|options| options.base_url = format!("{scheme}{base}"));
    }

    pub fn link(self, share: &Share) -> String {
        match self.finding.get() {
            Some(index) => format!("{}&finding={}", share.link, index + 1),
            None => share.link.clone(),
        }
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
