//! What the page's script, site/host.ts, does for the app: the parts that differ between the site and its one-file form.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "plandiff:host")]
extern "C" {
    #[wasm_bindgen(js_name = spawnWorker, catch)]
    pub fn spawn_worker() -> Result<web_sys::Worker, JsValue>;

    /// The worker's compiled `WebAssembly.Module`.
    #[wasm_bindgen(js_name = workerModule, catch)]
    pub async fn worker_module() -> Result<JsValue, JsValue>;

    /// An array of `File`.
    #[wasm_bindgen(js_name = readSample, catch)]
    pub async fn read_sample(name: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = isSingleFile)]
    pub fn is_single_file() -> bool;

    #[wasm_bindgen(js_name = watchForUpdate)]
    pub fn watch_for_update(on_ready: &JsValue);

    #[wasm_bindgen(js_name = acceptUpdate)]
    pub fn accept_update();
}
