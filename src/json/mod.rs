//! A cursor over JSON text, made for reading a little of a very large document.
//!
//! A general parser reads every byte that it skips. Most of a plan is never looked at, so the [`Cursor`] jumps over
//! containers 64 bytes at a time and hands out [`Slice`]s to be parsed if they are ever needed.
#![expect(clippy::inline_always, reason = "the worker is optimised for size, and would call out for every byte")]

mod cursor;
mod scan;
mod slice;

pub use cursor::{Cursor, Error, Fault, MAX_DEPTH, Token};
pub use scan::{Scanner, any_pair, are_equal, first_occurrence, holds, needs_escapes, occurrences};
pub use slice::{Lazy, Slice};

/// `text` as a JSON string, quotes included.
pub fn quote(text: &str) -> String {
    serde_json::to_string(text).expect("any text can be written")
}
