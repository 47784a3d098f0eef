//! From evidence to findings.

mod finding;
mod phrase;

pub use finding::{Aftermath, Alternative, Basis, Cause, Confidence, Finding, Link, Symptom};
pub(crate) use phrase::phrase;
pub use phrase::{Phrase, Term};
