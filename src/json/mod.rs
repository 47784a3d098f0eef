//! A cursor over JSON text, made for reading a little of a very large document.
//!
//! A general parser reads every byte that it skips. Most of a plan is never looked at, so the [`Cursor`] jumps over
//! containers 64 bytes at a time and hands out [`Slice`]s to be parsed if they are ever needed.

mod cursor;
mod scan;
mod slice;

use memchr::memmem;

pub use cursor::{Cursor, Error, Fault, MAX_DEPTH, Token};
pub use scan::{Scanner, any_trigram, are_equal};
pub use slice::{Lazy, Slice};

/// `text.contains(needle)`, which has no SIMD in wasm.
pub fn holds(text: &str, needle: &str) -> bool {
    memmem::find(text.as_bytes(), needle.as_bytes()).is_some()
}

/// Every offset at which `needle` starts, without overlaps.
pub fn occurrences(text: &str, needle: &str) -> impl Iterator<Item = usize> {
    memmem::find_iter(text.as_bytes(), needle)
}

/// `text` as a JSON string, quotes included.
pub fn quote(text: &str) -> String {
    serde_json::to_string(text).expect("any text can be written")
}
