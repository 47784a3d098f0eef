//! What the worker's script, site/workers/analysis.ts, calls: a [`Session`] that speaks postcard.
//!
//! Reading replies as JSON would make the page's download a fifth larger.

use std::cell::OnceCell;
use std::hint::black_box;
use std::panic::{self, PanicHookInfo};

use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::Session;
use crate::view::{DetailQuery, EntryId, Filter, InputId, ListQuery, Request, Section, Setup, Target};

thread_local! {
    static ON_PANIC: OnceCell<Function> = const { OnceCell::new() };
}

/// Grows the memory in one step, by enough for this much input and its analysis. Left alone, the allocator would grow
/// it 64 KiB at a time, and each step is a call into the browser.
#[wasm_bindgen(js_name = makeRoom)]
pub fn make_room(input_bytes: usize) {
    let mut room = Vec::<u8>::new();
    // Failure is no error yet: the inputs may still fit one by one.
    let _ = room.try_reserve_exact(input_bytes.saturating_add(input_bytes / 4));
    black_box(room);
}

/// Analyses a small pair of plans and drops the result. A browser compiles wasm only when it is first called, and
/// optimises only what runs often; this has it do both while the user is still looking for their files.
#[wasm_bindgen]
pub fn rehearse() {
    const PLANS: [&[u8]; 2] =
        [include_bytes!("../../samples/two-plans/a.json"), include_bytes!("../../samples/two-plans/b.json")];
    let (mut session, inputs, section) = (Session::new(), vec![InputId(0), InputId(1)], Section::Comparison);
    inputs.iter().zip(PLANS).for_each(|(id, plan)| session.add(*id, plan.into()));
    for request in [
        Request::Analyse(Setup { inputs, ..Setup::default() }),
        Request::List(ListQuery { section, filter: Filter::default(), start: 0, count: 10, locate: None }),
        Request::Detail(DetailQuery::new(Target::Entry(EntryId { section, index: 0 }, None), 10)),
    ] {
        black_box(postcard::to_allocvec(&session.answer(request)).ok());
    }
}

/// An input that is being read into the buffer that its evidence will own.
#[wasm_bindgen]
pub struct Incoming(Vec<u8>);

#[wasm_bindgen]
impl Incoming {
    #[wasm_bindgen(constructor)]
    pub fn new(size: usize) -> Self {
        Self(Vec::with_capacity(size))
    }

    /// The chunk is copied twice, but the first copy stays in the processor's cache.
    pub fn append(&mut self, chunk: &[u8]) {
        self.0.extend_from_slice(chunk);
    }
}

#[wasm_bindgen]
pub struct Analyser(Session);

#[wasm_bindgen]
impl Analyser {
    /// `on_panic` is called with the place of a panic, just before it traps.
    #[wasm_bindgen(constructor)]
    pub fn new(on_panic: Function) -> Self {
        ON_PANIC.with(|cell| cell.set(on_panic).ok());
        panic::set_hook(Box::new(report_panic));
        Self(Session::new())
    }

    pub fn add(&mut self, id: u32, input: Incoming) {
        self.0.add(InputId(id), input.0);
    }

    /// Answers a `Request` with a `Reply`.
    pub fn answer(&mut self, request: &[u8]) -> Result<Vec<u8>, JsError> {
        let reply = self.0.answer(postcard::from_bytes(request)?);
        Ok(postcard::to_allocvec(&reply)?)
    }
}

/// Passes on only the place: the message of a panic may quote an input, and people paste errors into bug reports.
fn report_panic(panic: &PanicHookInfo<'_>) {
    let place = panic.location().map_or_else(String::new, ToString::to_string);
    ON_PANIC.with(|cell| cell.get().map(|on_panic| on_panic.call1(&JsValue::NULL, &place.into())));
}
