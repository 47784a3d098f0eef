//! The hash tables of the analysis. The standard hasher takes several times as long over an address.

pub use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};
