//! What the page's script, site/host.ts, does for the app.

use js_sys::Map;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportKind {
    Reading = "reading",
    Analysing = "analysing",
    Reply = "reply",
    Unreadable = "unreadable",
    OutOfMemory = "out-of-memory",
    Crashed = "crashed",
    Unavailable = "unavailable",
}

#[wasm_bindgen]
extern "C" {
    /// A message from the worker. site/worker-messages.ts says which kind has which fields.
    pub type Report;

    #[wasm_bindgen(method, getter)]
    pub fn kind(this: &Report) -> ReportKind;
    #[wasm_bindgen(method, getter)]
    pub fn ticket(this: &Report) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &Report) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &Report) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    pub fn input(this: &Report) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn done(this: &Report) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn total(this: &Report) -> usize;

    /// The readable form of anything thrown.
    #[wasm_bindgen(js_name = String)]
    pub fn describe(value: &JsValue) -> String;
}

#[wasm_bindgen(raw_module = "plandiff:host")]
extern "C" {
    pub type AnalysisWorker;

    #[wasm_bindgen(constructor)]
    pub fn new(on_report: &JsValue, page_memory: &JsValue) -> AnalysisWorker;
    #[wasm_bindgen(method)]
    pub fn send(this: &AnalysisWorker, ticket: u32, request: Vec<u8>, inputs: Option<&Map>);
    #[wasm_bindgen(method)]
    pub fn stop(this: &AnalysisWorker);

    /// An array of `File`.
    #[wasm_bindgen(js_name = readSample, catch)]
    pub async fn read_sample(name: &str) -> Result<JsValue, JsValue>;

    /// A `Blob`.
    #[wasm_bindgen(js_name = readSingleFile, catch)]
    pub async fn read_single_file() -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = isSingleFile)]
    pub fn is_single_file() -> bool;

    #[wasm_bindgen(js_name = watchForUpdate)]
    pub fn watch_for_update(on_ready: &JsValue);
    #[wasm_bindgen(js_name = acceptUpdate)]
    pub fn accept_update();
}
