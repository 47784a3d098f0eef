//! The findings that have been fetched, and which of them are open.

use leptos::prelude::*;

use super::Worker;
use crate::protocol::{Basis, Confidence, FindingCard, Reply, Request};
use crate::web::ui::browser;

/// Whether a finding is of a failure, past or likely. One that is only possible must not look like an alarm.
pub fn is_alarm(card: &FindingCard) -> bool {
    card.basis == Basis::Reported || card.confidence != Confidence::Possible
}

#[derive(Clone, Copy)]
pub struct Findings {
    /// In order. A link to a late finding leaves a gap before it.
    pub cards: RwSignal<Vec<FindingCard>>,
    open: RwSignal<Vec<usize>>,
    worker: Worker,
}

impl Findings {
    pub fn new(worker: Worker) -> Self {
        Self { cards: RwSignal::default(), open: RwSignal::default(), worker }
    }

    pub fn restart(self, cards: Vec<FindingCard>) {
        self.open.set(cards.iter().find(|card| is_alarm(card)).map(|card| card.index).into_iter().collect());
        self.cards.set(cards);
    }

    pub fn is_open(self, index: usize) -> bool {
        self.open.read().contains(&index)
    }

    pub fn set_open(self, index: usize, open: bool) {
        let mut indices = self.open.write();
        indices.retain(|other| *other != index);
        indices.extend(open.then_some(index));
    }

    pub fn fetch_more(self) {
        let cards = self.cards.read_untracked();
        let first_missing = cards.iter().enumerate().take_while(|(position, card)| card.index == *position).count();
        self.fetch(first_missing, || ());
    }

    /// Opens a finding and scrolls to it, fetching it if need be.
    pub fn visit(self, index: usize) {
        self.set_open(index, true);
        let arrive = move || browser::after_render(move || browser::jump_to(&format!("#finding-{}", index + 1)));
        if self.cards.read_untracked().iter().any(|card| card.index == index) {
            arrive();
        } else {
            self.fetch(index, arrive);
        }
    }

    fn fetch(self, from: usize, then: impl FnOnce() + 'static) {
        self.worker.ask(Request::Findings(from), move |reply| {
            let Reply::Findings(fetched) = reply else { return };
            let mut cards = self.cards.write();
            for card in fetched {
                if let Err(position) = cards.binary_search_by_key(&card.index, |card| card.index) {
                    cards.insert(position, card);
                }
            }
            then();
        });
    }
}
