//! Explains inconsistent Terraform and OpenTofu plans.
#![allow(dead_code, unused_imports, unused_macros)]

mod advice;
mod catalogue;
mod diff;
mod explain;
mod input;
mod json;
mod model;
mod redact;

mod session;
#[doc(hidden)]
pub mod view;
#[cfg(any(feature = "web", feature = "worker"))]
#[doc(hidden)]
pub mod web;

pub use input::MAX_INPUT_BYTES;
pub use session::Session;
