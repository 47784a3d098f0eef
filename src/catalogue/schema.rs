//! Which attributes are read-only, sets or sensitive, by the schemas of the most used providers.
//!
//! It is of one release of each, and leaves deep attributes out. So it tells what an attribute is, never what it is not.

use super::table::{Table, columns};
use crate::model::Path;

static SCHEMAS: Table = Table::new(include_str!(concat!(env!("OUT_DIR"), "/schemas.txt")));

#[derive(Clone, Copy)]
pub struct KnownSchema {
    read_only: &'static str,
    sets: &'static str,
    sensitive: &'static str,
}

impl KnownSchema {
    pub fn of(resource_type: &str) -> Self {
        let [_, read_only, sets, sensitive] = columns(SCHEMAS.about(resource_type).first().unwrap_or(&""));
        Self { read_only, sets, sensitive }
    }

    /// Whether only the provider can set the value at `path`.
    pub fn is_read_only(self, path: &Path) -> bool {
        self.read_only.split_whitespace().any(|dotted| path.is_within(dotted))
    }

    /// The top-level arguments and blocks that are sets.
    pub fn sets(self) -> impl Iterator<Item = &'static str> {
        self.sets.split_whitespace()
    }

    pub fn has_sensitive(self) -> bool {
        !self.sensitive.is_empty()
    }

    pub fn is_sensitive(self, path: &Path) -> bool {
        self.sensitive.split_whitespace().any(|dotted| path.is_within(dotted))
    }
}
