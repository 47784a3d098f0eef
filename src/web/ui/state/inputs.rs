//! Applies actions to the [`Workspace`], and has the address and the analysis follow.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::{Destination, Page, Route, Setback};
use crate::MAX_INPUT_BYTES;
use crate::input::{is_worth_entering, is_worth_reading};
use crate::protocol::{InputId, Setup, Summary};
use crate::web::bridge::{Failure, Status};
use crate::web::host::{self, Content, FolderEntry};
use crate::web::samples;
use crate::web::ui::browser;
use crate::web::workspace::{Action, Source, Subject, Workspace};

impl Page {
    /// Reads the workspace, and follows its changes.
    pub fn with_workspace<T>(&'static self, read: impl FnOnce(&Workspace<Content>) -> T) -> T {
        self.workspace.with(read)
    }

    /// Does what the user asked for.
    pub fn apply(&'static self, action: Action<Content>) {
        let (is_swap, is_addition) = (
            matches!(action, Action::Swap),
            matches!(
                action,
                Action::AddFiles(_)
                    | Action::AddBaseline(..)
                    | Action::AddText(..)
                    | Action::Type(_)
                    | Action::ReceiveExample(..)
            ),
        );
        let mut next = self.workspace.get_untracked();
        next.apply(action);
        let (payload, is_change) = (payload_of(&next), next.setup() != self.workspace.read_untracked().setup());
        // Back returns from a swap, and reopens a link that was closed.
        if is_swap || payload != self.router.payload() {
            self.push(Route { payload, place: Destination::Top });
        } else if is_change {
            self.forget_awaited_visit();
            self.router.replace(Destination::Top);
        }
        if is_change && is_addition {
            self.report.scroll_up_soon();
        }
        self.switch_to(next);
    }

    pub fn add_files(&'static self, files: Vec<File>) {
        let (files, too_large): (Vec<_>, Vec<_>) = files.into_iter().partition(fits);
        self.apply(Action::AddFiles(named(files)));
        if let Some(file) = too_large.first() {
            self.tell(format!("{}: This is larger than the limit of {} MiB.", file.name(), MAX_INPUT_BYTES >> 20));
        }
    }

    /// Each folder is one input. They are added in order, as the first may hold plan A.
    pub fn add_folders(&'static self, folders: Vec<FolderEntry>) {
        let is_wanted = wanted_files();
        spawn_local(async move {
            for folder in folders {
                let name = folder.name() + "/";
                self.toast.say(format!("Looking through {name}"));
                match host::list_folder(&folder, is_wanted.as_ref()).await {
                    Ok(files) => self.apply(Action::AddFiles(vec![(name, files.unchecked_into())])),
                    Err(error) => self
                        .tell(format!("{name}: The browser could not read this folder ({}).", host::describe(&error))),
                }
            }
        });
    }

    /// `files` are all that a folder holds, as a file picker gives them.
    pub fn add_chosen_folder(&'static self, files: Vec<File>, is_baseline: bool) {
        let Some(name) = files.first().map(host::folder_name) else { return };
        let content = host::chosen_folder(files, wanted_files().as_ref());
        self.apply(if is_baseline {
            Action::AddBaseline(name, content)
        } else {
            Action::AddFiles(vec![(name, content)])
        });
    }

    pub fn add_text(&'static self, kind: &'static str, text: &JsValue) {
        if let Some(blob) = browser::text_blob(text) {
            self.apply(Action::AddText(kind, blob.unchecked_into()));
        }
    }

    pub fn open_example(&'static self, folder: &'static str) {
        self.apply(Action::RequestExample(folder));
        spawn_local(async move {
            let files = samples::load(folder).await.inspect_err(|error| self.tell(error.to_string()));
            self.apply(Action::ReceiveExample(folder, named(files.unwrap_or_default())));
        });
    }

    /// Opens a link that was pasted as though it had been followed.
    pub fn open_link(&'static self, route: Route) {
        if route.payload == self.router.payload() {
            return self.go(route.place, None);
        }
        self.push(route);
        self.report.scroll_up_soon();
        self.follow_payload();
    }

    /// Opens or leaves a link as the address says. Returns whether that changed anything.
    pub(super) fn follow_payload(&'static self) -> bool {
        let payload = self.router.payload();
        if payload == self.workspace.with_untracked(payload_of) {
            return false;
        }
        let link = payload.and_then(|payload| Some((browser::text_blob(&format!("#{payload}").into())?, payload)));
        self.change(link.map_or(Action::LeaveLink, |(blob, payload)| Action::OpenLink(payload, blob.unchecked_into())));
        true
    }

    /// Applies an action and leaves the address as it is.
    pub(super) fn change(&'static self, action: Action<Content>) {
        let mut next = self.workspace.get_untracked();
        next.apply(action);
        self.switch_to(next);
    }

    fn switch_to(&'static self, next: Workspace<Content>) {
        let (setup, source, ignored) = (next.setup(), next.source(), next.ignored_paths());
        let previous = std::mem::replace(&mut *self.workspace.write(), next);
        let is_change = setup != previous.setup();
        // The result of one source must never stand under the chips of another.
        if is_change && (source != previous.source() || setup.inputs.is_empty()) {
            self.clear_report();
        }
        self.explorer.set_ignored(ignored);
        if is_change {
            self.analyse();
        }
    }

    pub(super) fn is_analysing(&'static self) -> bool {
        untrack(|| self.worker.bridge.status()) != Status::Idle
    }

    pub fn analyse(&'static self) {
        self.worker.setback.set(None);
        self.start_analysis(self.report.plans().is_empty());
    }

    /// Follows a preliminary summary with the whole one, unless that is under way or has been stopped.
    pub(super) fn finish_analysis(&'static self) {
        let is_stopped = matches!(*self.worker.setback.read_untracked(), Some(Setback::Unfinished(_)));
        if self.report.summary.read_untracked().is_preliminary && !self.is_analysing() && !is_stopped {
            self.start_analysis(false);
        }
    }

    fn start_analysis(&'static self, is_hurried: bool) {
        let setup = self.workspace.read_untracked().setup();
        let analysis =
            self.worker.bridge.analyse(Setup { is_hurried, ..setup.clone() }, self.workspace.read_untracked().inputs());
        spawn_local(async move {
            let outcome = analysis.await;
            // Decoding a summary and drawing it are long enough to be a task each.
            browser::next_task().await;
            self.press.after(move || {
                if self.workspace.read_untracked().setup() == setup {
                    self.conclude(&setup, outcome);
                }
            });
        });
    }

    fn conclude(&'static self, setup: &Setup, outcome: Result<Summary, Failure>) {
        match outcome {
            Ok(mut summary) => {
                let plans = summary.plans.iter().map(|plan| plan.input).collect();
                let subject = Subject { errors: std::mem::take(&mut summary.errors), plans };
                self.change(Action::Recognise(subject, std::mem::take(&mut summary.reports)));
                // Otherwise a typed version came into force or left it, or a report file was opened. That is being
                // analysed now.
                if self.workspace.read_untracked().setup() == *setup {
                    self.show(summary);
                }
            }
            Err(Failure::Stale) => {}
            Err(Failure::Unreadable(id)) => self.discard(id),
            Err(failure) => {
                self.forget_awaited_visit();
                self.worker.setback.set(Some(Setback::Unfinished(failure)));
            }
        }
    }

    fn discard(&'static self, id: InputId) {
        let name = self.workspace.read_untracked().inputs().iter().find(|it| it.id == id).map(|it| it.name.clone());
        self.apply(Action::Discard(id));
        self.tell(format!("{}: {}", name.unwrap_or_default(), Failure::Unreadable(id)));
    }

    fn tell(&'static self, problem: String) {
        self.worker.setback.set(Some(Setback::Input(problem)));
    }
}

/// Takes a path, which ends in a slash for a folder.
fn wanted_files() -> Closure<dyn Fn(String) -> bool> {
    Closure::new(|path: String| match path.strip_suffix('/') {
        Some(folder) => folder.split('/').all(is_worth_entering),
        None => is_worth_reading(&path),
    })
}

fn payload_of(workspace: &Workspace<Content>) -> Option<String> {
    match workspace.source() {
        Source::Link(payload) => Some(payload),
        Source::Own | Source::Example(_) | Source::ReportFile(_) => None,
    }
}

fn named(files: Vec<File>) -> Vec<(String, Content)> {
    files.into_iter().map(|file| (file.name(), file.unchecked_into())).collect()
}

fn fits(file: &File) -> bool {
    file.size() <= f64::from(u32::try_from(MAX_INPUT_BYTES).unwrap_or(u32::MAX))
}
