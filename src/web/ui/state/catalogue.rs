//! The catalogue, and how far the user has got in it.

use std::sync::Arc;

use leptos::prelude::*;

use super::Worker;
use crate::protocol::{Catalogue, Reply, Request};

#[derive(Clone, Copy)]
pub struct CatalogueState {
    /// It is fetched once, so that Back can draw it at once.
    pub content: RwSignal<Option<Arc<Catalogue>>>,
    pub search: RwSignal<String>,
    /// How often more issues were asked for.
    pub more_issues: RwSignal<usize>,
    worker: Worker,
}

impl CatalogueState {
    pub fn new(worker: Worker) -> Self {
        Self { content: RwSignal::default(), search: RwSignal::default(), more_issues: RwSignal::default(), worker }
    }

    pub fn fetch(self) {
        if self.content.read_untracked().is_none() {
            self.worker.ask(Request::Catalogue, move |reply| {
                if let Reply::Catalogue(content) = reply {
                    self.content.set(Some(Arc::new(content)));
                }
            });
        }
    }
}
