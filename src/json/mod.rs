//! A cursor over JSON text, made for reading a little of a very large document.
//!
//! A general parser reads every byte that it skips. Most of a plan is never looked at, so the [`Cursor`] jumps over
//! containers 64 bytes at a time and hands out [`Slice`]s to be parsed if they are ever needed.
#![expect(clippy::inline_always, reason = "the worker is built for size, which would call out for every byte")]

mod cursor;
mod scan;
mod slice;
mod string;

pub use cursor::{Cursor, Error, Fault, MAX_DEPTH, Token};
pub use scan::{Scanner, any_pair, first_occurrence, holds, occurrences};
pub use slice::{Lazy, Slice};
pub use string::{push_quoted, quote, unescape};
