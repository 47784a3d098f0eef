//! The page's way to the analysis, which runs in a worker.
//!
//! The bridge keeps the setup and the files of the last analysis that succeeded, so the worker is disposable.
//! Cancelling, running out of memory or a crash replaces it, and the next question first makes that analysis again.

use futures::channel::oneshot;
use js_sys::Map;
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsValue, memory};

use super::crash::Crash;
use super::host::{AnalysisWorker, Content, Report, ReportKind};
use super::workspace::Input;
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
    #[error("The browser could not read this file. It may have changed since it was added.")]
    Unreadable(InputId),
    #[error("The analysis crashed. That is a bug in plandiff.")]
    Crashed(Crash),
    #[error("The analysis could not start ({0}). Try again, or reload the page.")]
    Unavailable(String),
}

type Answer = Result<Reply, Failure>;

/// A handle on the analysis. It lives as long as the component that starts it, which should be the root.
#[derive(Clone, Copy)]
pub struct Bridge {
    state: StoredValue<State, LocalStorage>,
    status: RwSignal<Status>,
}

#[derive(Default)]
struct State {
    /// `None` after a worker could not start, until there is a job to try another with.
    worker: Option<AnalysisWorker>,
    on_report: JsValue,
    /// In the order sent, which is the order of their replies. A report for any other ticket is stale.
    jobs: Vec<Job>,
    last_ticket: u32,
    /// The setup of the last analysis that succeeded, and its files by id.
    settled: (Setup, Map),
    /// The worker has lost that analysis, and no other is on its way.
    must_restore: bool,
}

struct Job {
    ticket: u32,
    request: Request,
    /// For an analysis, its files by id.
    files: Option<Map>,
    answer: oneshot::Sender<Answer>,
}

impl Bridge {
    /// Starts the worker now, so that it is ready before the first input.
    pub fn start() -> Self {
        let bridge = Self { state: StoredValue::new_local(State::default()), status: RwSignal::new(Status::Idle) };
        let on_report = Closure::<dyn Fn(Report)>::new(move |report| bridge.receive(&report)).into_js_value();
        bridge.state.update_value(|state| {
            state.on_report = on_report;
            state.worker();
        });
        bridge
    }

    pub fn status(self) -> Status {
        self.status.get()
    }

    /// Reads those of the inputs that the worker lacks, and analyses them all. Earlier questions become stale.
    pub fn analyse(
        self,
        setup: Setup,
        inputs: &[Input<Content>],
    ) -> impl Future<Output = Result<Summary, Failure>> + use<> {
        let files = Map::new();
        for input in inputs {
            files.set(&input.id.0.into(), &input.content);
        }
        let answer = self.submit(Request::Analyse(setup), Some(files));
        async move {
            match answer.await? {
                Reply::Summary(summary) => Ok(*summary),
                _ => Err(Failure::Crashed(Crash::without_place("no summary"))),
            }
        }
    }

    /// Asks about the latest analysis, waiting for it if it is under way. The question is sent before this returns.
    pub fn ask(self, request: Request) -> impl Future<Output = Answer> {
        self.submit(request, None)
    }

    fn submit(self, request: Request, files: Option<Map>) -> impl Future<Output = Answer> {
        let answer = self.state.write_value().ask(request, files);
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
            ReportKind::Crashed => {
                self.replace_worker(&Failure::Crashed(Crash { message: report.text(), place: report.place() }));
            }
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

    fn ask(&mut self, request: Request, files: Option<Map>) -> oneshot::Receiver<Answer> {
        match request {
            Request::Catalogue => {}
            Request::Analyse(_) => {
                // Dropping a job tells whoever awaits it that it is stale.
                self.jobs.retain(|job| matches!(job.request, Request::Catalogue));
                self.must_restore = false;
            }
            _ => self.restore(),
        }
        self.send(request, files)
    }

    fn restore(&mut self) {
        if std::mem::take(&mut self.must_restore) {
            // Nobody waits for this answer. If the analysis fails, so does the question behind it.
            let (setup, files) = self.settled.clone();
            drop(self.send(Request::Analyse(setup), Some(files)));
        }
    }

    fn send(&mut self, request: Request, files: Option<Map>) -> oneshot::Receiver<Answer> {
        let (answer, receiver) = oneshot::channel();
        self.last_ticket += 1;
        let ticket = self.last_ticket;
        // An empty request would come back as a crash.
        let bytes = postcard::to_allocvec(&request).unwrap_or_default();
        self.worker().send(ticket, bytes, files.as_ref());
        self.jobs.push(Job { ticket, request, files, answer });
        receiver
    }

    fn finish(&mut self, ticket: u32, reply: &[u8]) {
        let Some(index) = self.jobs.iter().position(|job| job.ticket == ticket) else { return };
        let job = self.jobs.remove(index);
        if let (Request::Analyse(setup), Some(files)) = (job.request, job.files) {
            self.settled = (setup, files);
        }
        let reply =
            postcard::from_bytes(reply).map_err(|_| Failure::Crashed(Crash::without_place("a malformed reply")));
        let _ = job.answer.send(reply);
    }

    fn fail(&mut self, failure: &Failure) {
        for job in self.jobs.drain(..) {
            let _ = job.answer.send(Err(failure.clone()));
        }
        self.must_restore = true;
    }
}
