//! JavaScript built-ins that the page and the worker both use.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The readable form of anything thrown.
    #[wasm_bindgen(js_name = String)]
    pub fn describe(value: &JsValue) -> String;
}
