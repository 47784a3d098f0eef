//! The browser app: the page (feature `web`) and the analysis worker behind it (feature `worker`).

#[cfg(feature = "web")]
pub mod bridge;
#[cfg(feature = "web")]
mod host;
#[cfg(feature = "web")]
mod lasting;
#[cfg(feature = "web")]
pub mod offline;
#[cfg(feature = "web")]
pub mod samples;
#[cfg(feature = "web")]
pub mod ui;
#[cfg(feature = "worker")]
mod worker;

/// Smaller and faster than the standard allocator.
#[cfg(all(target_arch = "wasm32", any(feature = "web", feature = "worker")))]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
