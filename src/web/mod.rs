//! The browser app: the page (feature `web`) and the analysis worker behind it (feature `worker`).
//!
//! `route` and `workspace` are plain Rust, so the native tests cover them.

#[cfg(feature = "web")]
pub mod bridge;
#[cfg(feature = "web")]
pub mod crash;
#[cfg(feature = "web")]
mod host;
#[cfg(feature = "web")]
pub mod offline;
pub mod route;
#[cfg(feature = "web")]
pub mod samples;
#[cfg(feature = "web")]
pub mod ui;
#[cfg(feature = "worker")]
mod worker;
pub mod workspace;

/// Faster than the standard allocator for wasm.
#[cfg(all(target_arch = "wasm32", any(feature = "web", feature = "worker")))]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
