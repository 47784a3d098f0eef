//! The inputs that the user gave. Every change to them is analysed at once.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, File};

use super::{Place, Report, Route, Router, Setback, Worker};
use crate::protocol::{InputId, Setup};
use crate::web::bridge::Failure;
use crate::web::lasting::Lasting;
use crate::web::samples;
use crate::web::ui::browser;

/// Where a text came from, which names it.
#[derive(Clone, Copy)]
pub enum Origin {
    Pasted,
    Dropped,
}

struct Input {
    id: InputId,
    name: String,
    blob: Blob,
}

#[derive(Default)]
struct Given {
    inputs: Vec<Input>,
    swapped: bool,
    versions: Vec<(String, String)>,
    /// The input that is still being typed, with its text so far.
    draft: Option<(InputId, String)>,
}

pub struct Inputs {
    given: Lasting<Given>,
    /// The user's own inputs while a shared link is open, so that Back returns to them.
    set_aside: Lasting<Given>,
    worker: Worker,
    router: Router,
    report: &'static Report,
}

impl Inputs {
    pub fn new(worker: Worker, router: Router, report: &'static Report) -> Self {
        Self { given: Lasting::default(), set_aside: Lasting::default(), worker, router, report }
    }

    pub fn names(&'static self) -> Vec<(InputId, String)> {
        self.given.read().inputs.iter().map(|input| (input.id, input.name.clone())).collect::<Vec<_>>()
    }

    pub fn typed_version(&'static self, component: &str) -> Option<String> {
        let given = self.given.read_untracked();
        given.versions.iter().find(|(other, _)| other == component).map(|(_, typed)| typed.clone())
    }

    pub fn add_files(&'static self, files: Vec<File>) {
        if files.is_empty() {
            return;
        }
        self.prepare_to_add();
        for file in files {
            self.keep(file.name(), file.into());
        }
        self.analyse_from_top();
    }

    pub fn add_text(&'static self, origin: Origin, text: &JsValue) {
        let kind = match origin {
            Origin::Pasted => "Pasted text",
            Origin::Dropped => "Dropped text",
        };
        self.prepare_to_add();
        self.keep_text(kind, text);
        self.analyse_from_top();
    }

    /// Replaces the inputs with those of an example.
    pub fn add_sample(&'static self, folder: &'static str) {
        spawn_local(async move {
            match samples::load(folder).await {
                Ok(files) => {
                    self.given.set(Given::default());
                    self.add_files(files);
                }
                Err(error) => self.tell(error.to_string()),
            }
        });
    }

    /// Replaces the text that is being typed.
    pub fn set_draft(&'static self, text: &str) {
        let draft = self.given.read_untracked().draft.clone();
        if draft.as_ref().map_or("", |(_, known)| known) == text {
            return;
        }
        self.prepare_to_add();
        if let Some((id, _)) = draft {
            self.forget(id);
        }
        let id = if text.trim().is_empty() { None } else { self.keep_text("Typed text", &text.into()) };
        self.given.write().draft = id.map(|id| (id, text.to_owned()));
        self.analyse_from_top();
    }

    /// What is typed next is another input.
    pub fn keep_draft(&'static self) {
        self.given.write_untracked().draft = None;
    }

    pub fn remove(&'static self, id: InputId) {
        self.forget(id);
        self.router.drop_payload();
        self.revise();
    }

    pub fn start_over(&'static self) {
        self.given.set(Given::default());
        self.router.drop_payload();
        self.revise();
    }

    pub fn swap(&'static self) {
        self.given.update(|given| given.swapped = !given.swapped);
        self.revise();
    }

    /// An empty text restores the version that was found.
    pub fn set_version(&'static self, component: &str, typed: String) {
        self.given.update(|given| {
            given.versions.retain(|(other, _)| other != component);
            given.versions.extend((!typed.is_empty()).then(|| (component.to_owned(), typed)));
        });
        self.revise();
    }

    /// Opens the shared report that a route carries, or without one returns to the user's own inputs.
    pub fn follow_link(&'static self, from: &Route, to: &Route) {
        let left = std::mem::take(&mut *self.given.write());
        if from.payload.is_none() {
            self.set_aside.set(left);
        }
        self.worker.setback.set(None);
        self.report.clear();
        if let Some(payload) = &to.payload {
            self.keep_text("Shared link", &format!("#{payload}").into());
        } else {
            let mut own = std::mem::take(&mut *self.set_aside.write());
            let inputs = std::mem::take(&mut own.inputs);
            self.given.set(own);
            for input in inputs {
                self.keep(input.name, input.blob);
            }
        }
        self.analyse();
    }

    /// Analyses the inputs again, from the top of the page's places: an item's position may not hold any more.
    pub fn revise(&'static self) {
        self.worker.setback.set(None);
        self.router.replace(Place::Top);
        self.analyse();
    }

    /// A shared report cannot be combined with other inputs, so they take its place.
    fn prepare_to_add(&'static self) {
        let is_shared = self.report.summary.read_untracked().shared.is_some();
        if self.router.has_payload() || (is_shared && self.given.read_untracked().inputs.len() == 1) {
            self.given.set(Given::default());
            self.router.drop_payload();
            self.report.clear();
        }
        self.worker.setback.set(None);
    }

    /// The worker starts first, so that it works while the page moves.
    fn analyse_from_top(&'static self) {
        self.analyse();
        self.router.replace(Place::Top);
        self.report.return_to_top();
    }

    /// Names a text after its kind, with a number if there is another.
    fn keep_text(&'static self, kind: &str, text: &JsValue) -> Option<InputId> {
        let is_free = |name: &String| self.given.read_untracked().inputs.iter().all(|input| input.name != *name);
        let numbered = (2..usize::MAX).map(|number| format!("{kind} {number}"));
        let name = std::iter::once(kind.to_owned()).chain(numbered).find(is_free)?;
        self.keep(name, browser::text_blob(text)?)
    }

    fn keep(&'static self, name: String, blob: Blob) -> Option<InputId> {
        let id = self.worker.bridge.keep(blob.clone()).map_err(|error| self.tell(format!("{name}: {error}"))).ok()?;
        self.given.write().inputs.push(Input { id, name, blob });
        Some(id)
    }

    fn forget(&'static self, id: InputId) -> Option<Input> {
        let mut given = self.given.write();
        let position = given.inputs.iter().position(|input| input.id == id)?;
        // The next two plans are not the two that were swapped.
        given.swapped &=
            self.report.summary.read_untracked().inputs.iter().all(|chip| chip.id != id || chip.role.is_empty());
        Some(given.inputs.remove(position))
    }

    fn analyse(&'static self) {
        let given = self.given.read_untracked();
        let inputs = given.inputs.iter().map(|input| input.id).collect::<Vec<_>>();
        let analysis =
            self.worker.bridge.analyse(Setup { inputs, swapped: given.swapped, versions: given.versions.clone() });
        spawn_local(async move {
            match analysis.await {
                Ok(summary) => self.report.show(summary),
                Err(Failure::Stale) => {}
                Err(failure @ Failure::Unreadable(id)) => {
                    if let Some(input) = self.forget(id) {
                        self.tell(format!("{}: {failure}", input.name));
                        self.analyse();
                    }
                }
                Err(failure) => self.worker.setback.set(Some(Setback::Unfinished(failure))),
            }
        });
    }

    fn tell(&'static self, problem: String) {
        self.worker.setback.set(Some(Setback::Other(problem)));
    }
}
