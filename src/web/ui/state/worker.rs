//! Questions to the worker, and what to say when there is no answer.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::protocol::{Reply, Request};
use crate::web::bridge::{Bridge, Failure};

type OnReply = Box<dyn FnOnce(Reply)>;

/// Something that did not work, for the page to tell.
#[derive(Clone)]
pub enum Setback {
    /// The analysis did not finish, so the result on the page is of the inputs as they were before.
    Unfinished(Failure),
    /// A question about the result got no answer.
    Unanswered(Failure),
    /// An input could not be had.
    Input(String),
}

#[derive(Clone, Copy)]
pub struct Worker {
    pub bridge: Bridge,
    pub setback: RwSignal<Option<Setback>>,
}

impl Worker {
    pub fn new() -> Self {
        Self { bridge: Bridge::start(), setback: RwSignal::new(None) }
    }

    /// `on_reply` does not run if the question fails or a newer analysis overtakes it.
    pub fn ask(self, request: Request, on_reply: impl FnOnce(Reply) + 'static) {
        self.exchange(request, Box::new(move |reply| reply.map_or((), on_reply)));
    }

    fn exchange(self, request: Request, on_end: Box<dyn FnOnce(Option<Reply>)>) {
        let answer = self.bridge.ask(request);
        spawn_local(async move {
            let answer = answer.await;
            if let Err(failure) = &answer
                && !matches!(failure, Failure::Stale | Failure::Cancelled)
                && self.setback.read_untracked().is_none()
            {
                self.setback.set(Some(Setback::Unanswered(failure.clone())));
            }
            on_end(answer.ok());
        });
    }
}

/// A series of questions of which only the latest matters. One is with the worker at a time, so fast typing or
/// scrolling never builds a queue. Replies stop once the component that made the lane is gone.
#[derive(Clone, Copy)]
pub struct Lane {
    worker: Worker,
    traffic: StoredValue<Traffic, LocalStorage>,
}

#[derive(Default)]
struct Traffic {
    is_busy: bool,
    /// The latest question, until it is sent.
    waiting: Option<Request>,
    on_reply: Option<OnReply>,
}

impl Lane {
    pub fn new(worker: Worker) -> Self {
        Self { worker, traffic: StoredValue::new_local(Traffic::default()) }
    }

    pub fn ask(self, request: Request, on_reply: impl FnOnce(Reply) + 'static) {
        self.replace(Some(request), Some(Box::new(on_reply)));
    }

    pub fn abandon(self) {
        self.replace(None, None);
    }

    pub fn awaits_reply(self) -> bool {
        self.traffic.try_read_value().is_some_and(|traffic| traffic.on_reply.is_some())
    }

    fn replace(self, waiting: Option<Request>, on_reply: Option<OnReply>) {
        let Some(mut traffic) = self.traffic.try_write_value() else { return };
        (traffic.waiting, traffic.on_reply) = (waiting, on_reply);
        if !traffic.is_busy {
            self.send_waiting(&mut traffic);
        }
    }

    fn send_waiting(self, traffic: &mut Traffic) {
        traffic.is_busy = traffic.waiting.is_some();
        if let Some(request) = traffic.waiting.take() {
            self.worker.exchange(request, Box::new(move |reply| self.receive(reply)));
        }
    }

    fn receive(self, reply: Option<Reply>) {
        let Some(mut traffic) = self.traffic.try_write_value() else { return };
        let on_reply = if traffic.waiting.is_none() { traffic.on_reply.take() } else { None };
        self.send_waiting(&mut traffic);
        drop(traffic);
        if let (Some(on_reply), Some(reply)) = (on_reply, reply) {
            on_reply(reply);
        }
    }
}
