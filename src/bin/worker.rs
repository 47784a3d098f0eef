//! The analysis worker: the library's wasm-bindgen exports, as a program of their own.

use plandiff as _;

fn main() {}
