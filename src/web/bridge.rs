//! The page's way to the analysis, which runs in a worker.
//!
//! The page keeps every input's `Blob` and the setup of the last analysis that succeeded, so the worker is disposable.
//! Cancelling, running out of memory or a crash replaces it, and the next question first makes that analysis again.

use futures::channel::oneshot;
use js_sys::Map;
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsValue, memory};
use web_sys::Blob;

use super::host::{AnalysisWorker, Report, ReportKind};
use super::lasting::Lasting;
use crate::MAX_INPUT_BYTES;
use crate::protocol::{InputId, Reply, Request, Setup, Summary};

/// How far an analysis has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Idle,
    /// Counted in bytes.
    Reading {
        done: usize,
        total: usize,
    },
    Analysing,
}

/// Why there is no answer. After any of these, questions are about the last analysis that succeeded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// Nothing to show: the caller of the newer analysis takes over.
    #[error("The inputs have changed since.")]
    Stale,
    #[error("Cancelled.")]
    Cancelled,
    #[error("The browser ran out of memory. Remove an input, or use the command line, which can use more.")]
    OutOfMemory,
    #[error("The browser could not read this file. It may be a folder, or have changed since it was added.")]
    Unreadable(InputId),
    #[error("The analysis crashed ({0}). That is a bug in plandiff, which is worth reporting.")]
    Crashed(String),
    #[error("The analysis could not start ({0}). Try again, or reload the page.")]
    Unavailable(String),
}

/// An input that was refused without being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("This is larger than the limit of {} MiB.", MAX_INPUT_BYTES >> 20)]
pub struct TooLarge;

type Answer = Result<Reply, Failure>;

/// A handle on the analysis. It lives as long as the component that starts it, which should be the root.
#[derive(Clone, Copy)]
pub struct Bridge {
    state: StoredValue<State, LocalStorage>,
    status: Lasting<Status>,
}

#[derive(Default)]
struct State {
    /// `None` after a worker could not start, until there is a job to try another with.
    worker: Option<AnalysisWorker>,
    on_report: JsValue,
    inputs: Vec<(InputId, Blob)>,
    last_input: u32,
    /// In the order sent, which is the order of their replies. A report for any other ticket is stale.
    jobs: Vec<Job>,
    last_ticket: u32,
    /// The setup of the last analysis that succeeded.
    settled: Setup,
    /// The worker has lost that analysis, and no other is on its way.
    must_restore: bool,
}

struct Job {
    ticket: u32,
    request: Request,
    /// An analysis drops the inputs up to this one that it does not list. It knows nothing of later ones.
    last_input: u32,
    answer: oneshot::Sender<Answer>,
}

impl Bridge {
    /// Starts the worker now, so that it is ready before the first input.
    pub fn start() -> Self {
        let bridge = Self { state: StoredValue::new_local(State::default()), status: Lasting::new(Status::Idle) };
        let on_report = Closure::<dyn Fn(Report)>::new(move |report| bridge.receive(&report)).into_js_value();
        bridge.state.update_value(|state| {
            state.on_report = on_report;
            state.worker();
        });
        bridge
    }

    pub fn status(self) -> impl Get<Value = Status> + GetUntracked<Value = Status> {
        self.status
    }

    /// Keeps a file or pasted text. It is read by the first analysis that lists it, and dropped once an analysis
    /// that does not list it succeeds.
    pub fn keep(self, blob: Blob) -> Result<InputId, TooLarge> {
        if blob.size() > f64::from(u32::try_from(MAX_INPUT_BYTES).unwrap_or(u32::MAX)) {
            return Err(TooLarge);
        }
        let mut state = self.state.write_value();
        state.last_input += 1;
        let id = InputId(state.last_input);
        state.inputs.push((id, blob));
        Ok(id)
    }

    /// Reads those of the setup's inputs that are new, and analyses them all. Earlier questions become stale.
    pub fn analyse(self, setup: Setup) -> impl Future<Output = Result<Summary, Failure>> {
        let answer = self.ask(Request::Analyse(setup));
        async move {
            match answer.await? {
                Reply::Summary(summary) => Ok(*summary),
                _ => Err(Failure::Crashed("no summary".to_owned())),
            }
        }
    }

    /// Asks about the latest analysis, waiting for it if it is under way. The question is sent before this returns.
    pub fn ask(self, request: Request) -> impl Future<Output = Answer> {
        let answer = self.state.write_value().ask(request);
        self.refresh_status();
        async move { answer.await.unwrap_or(Err(Failure::Stale)) }
    }

    /// Stops whatever the worker is doing.
    pub fn cancel(self) {
        if !self.state.read_value().jobs.is_empty() {
            self.replace_worker(&Failure::Cancelled);
        }
    }

    fn receive(self, report: &Report) {
        let is_awaited = || self.state.read_value().jobs.iter().any(|job| job.ticket == report.ticket());
        let is_idle = self.status.get_untracked() == Status::Idle;
        match report.kind() {
            ReportKind::OutOfMemory => self.replace_worker(&Failure::OutOfMemory),
            ReportKind::Crashed => self.replace_worker(&Failure::Crashed(report.text())),
            ReportKind::Unavailable => self.stop_worker(&Failure::Unavailable(report.text())),
            // Progress counts even if its job is stale: the analysis that replaced it is waiting for the same files.
            ReportKind::Reading | ReportKind::Analysing if is_idle => {}
            ReportKind::Reading => self.status.set(Status::Reading { done: report.done(), total: report.total() }),
            ReportKind::Analysing => self.status.set(Status::Analysing),
            _ if !is_awaited() => {}
            ReportKind::Unreadable => self.state.write_value().fail(&Failure::Unreadable(InputId(report.input()))),
            _ => self.state.write_value().finish(report.ticket(), &report.bytes()),
        }
        self.refresh_status();
    }

    fn replace_worker(self, failure: &Failure) {
        self.stop_worker(failure);
        self.state.write_value().worker();
        self.refresh_status();
    }

    fn stop_worker(self, failure: &Failure) {
        let mut state = self.state.write_value();
        if let Some(worker) = state.worker.take() {
            worker.stop();
        }
        state.fail(failure);
    }

    /// Leaves or returns to [`Status::Idle`]. The worker reports the steps between.
    fn refresh_status(self) {
        let is_analysing = self.state.read_value().jobs.iter().any(|job| matches!(job.request, Request::Analyse(_)));
        match (is_analysing, self.status.get_untracked()) {
            (true, Status::Idle) => self.status.set(Status::Analysing),
            (false, Status::Reading { .. } | Status::Analysing) => self.status.set(Status::Idle),
            _ => {}
        }
    }
}

impl State {
    fn worker(&mut self) -> &AnalysisWorker {
        self.worker.get_or_insert_with(|| AnalysisWorker::new(&self.on_report, &memory()))
    }

    fn ask(&mut self, request: Request) -> oneshot::Receiver<Answer> {
        match request {
            Request::Catalogue => {}
            Request::Analyse(_) => {
                // Dropping a job tells whoever awaits it that it is stale.
                self.jobs.retain(|job| matches!(job.request, Request::Catalogue));
                self.must_restore = false;
            }
            _ => self.restore(),
        }
        self.send(request, self.last_input)
    }

    fn restore(&mut self) {
        if std::mem::take(&mut self.must_restore) {
            // It drops no input, as a failed analysis may yet be retried. If it fails, so does the question behind it.
            drop(self.send(Request::Analyse(self.settled.clone()), 0));
        }
    }

    fn send(&mut self, request: Request, last_input: u32) -> oneshot::Receiver<Answer> {
        let (answer, receiver) = oneshot::channel();
        self.last_ticket += 1;
        let ticket = self.last_ticket;
        let inputs = match &request {
            Request::Analyse(setup) => Some(self.blobs_of(setup)),
            _ => None,
        };
        // An empty request would come back as a crash.
        let bytes = postcard::to_allocvec(&request).unwrap_or_default();
        self.worker().send(ticket, bytes, inputs.as_ref());
        self.jobs.push(Job { ticket, request, last_input, answer });
        receiver
    }

    fn blobs_of(&self, setup: &Setup) -> Map {
        let blobs = Map::new();
        for (id, blob) in self.inputs.iter().filter(|(id, _)| setup.inputs.contains(id)) {
            blobs.set(&id.0.into(), blob);
        }
        blobs
    }

    fn finish(&mut self, ticket: u32, reply: &[u8]) {
        let Some(index) = self.jobs.iter().position(|job| job.ticket == ticket) else { return };
        let job = self.jobs.remove(index);
        if let Request::Analyse(setup) = job.request {
            self.inputs.retain(|(id, _)| id.0 > job.last_input || setup.inputs.contains(id));
            self.settled = setup;
        }
        let reply = postcard::from_bytes(reply).map_err(|_| Failure::Crashed("a malformed reply".to_owned()));
        let _ = job.answer.send(reply);
    }

    fn fail(&mut self, failure: &Failure) {
        for job in self.jobs.drain(..) {
            let _ = job.answer.send(Err(failure.clone()));
        }
        self.must_restore = true;
    }
}
