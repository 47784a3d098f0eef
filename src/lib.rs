//! Explains why Terraform or OpenTofu stopped with "Provider produced inconsistent final plan", compares plans, and
//! warns before apply. Start at [`Analysis`].
#![warn(clippy::disallowed_methods)]

mod advice;
mod analysis;
mod catalogue;
mod compression;
mod diff;
mod explain;
mod hash;
mod input;
mod json;
mod lists;
mod model;
mod order;
mod present;
mod redact;
mod render;
mod report;
mod session;
#[doc(hidden)]
pub mod view;
#[cfg(any(feature = "web", feature = "worker"))]
#[doc(hidden)]
pub mod web;

pub use analysis::{Analysis, AttributePattern, Format, Gate, InvalidPattern, UnusableInput};
pub use input::MAX_INPUT_BYTES;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use input::fuzzing;
#[doc(hidden)]
pub use session::Session;
