//! Explains inconsistent Terraform and OpenTofu plans.
#![allow(dead_code, unused_imports, unused_macros)]

mod catalogue;
mod diff;
mod explain;
mod input;
mod json;
mod model;

#[cfg(feature = "worker")]
#[doc(hidden)]
pub mod web;
