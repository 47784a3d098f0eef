//! The one-click examples. Each is a folder under samples/, read only when it is asked for.

use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::File;

use super::host;

/// An example's files could not be had.
#[derive(Clone, Debug, thiserror::Error)]
#[error("The example could not be loaded ({0}).")]
pub struct SampleError(String);

/// The files of `samples/<name>/`, in the order of their names. Works offline and in the one-file form.
pub async fn load(name: &str) -> Result<Vec<File>, SampleError> {
    let files = host::read_sample(name).await.map_err(|error| SampleError(host::describe(&error)))?;
    Ok(files.unchecked_into::<Array>().iter().map(JsCast::unchecked_into).collect())
}
