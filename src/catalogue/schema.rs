//! Which attributes are read-only, sets or sensitive, by the schemas of the most used providers.
//!
//! It is of one release of each, and leaves deep attributes out. So it tells what an attribute is, never what it is not.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{ByProvider, files};
use crate::hash::HashMap;
use crate::model::Path;

pub(super) static SCHEMAS: LazyLock<ByProvider<HashMap<&str, KnownSchema>>> =
    LazyLock::new(|| ByProvider::new(files!("schemas")));

/// Attributes are written with dots and without indexes.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'static")]
pub struct KnownSchema {
    read_only: Vec<&'static str>,
    sets: Vec<&'static str>,
    sensitive: Vec<&'static str>,
}

impl KnownSchema {
    pub fn of(resource_type: &str) -> &'static Self {
        static NOTHING: LazyLock<KnownSchema> = LazyLock::new(KnownSchema::default);
        SCHEMAS.of_type(resource_type).and_then(|types| types.get(resource_type)).unwrap_or(&NOTHING)
    }

    /// Whether only the provider can set the value at `path`.
    pub fn is_read_only(&self, path: &Path) -> bool {
        self.read_only.iter().any(|dotted| path.is_within(dotted))
    }

    /// The top-level arguments and blocks that are sets.
    pub fn sets(&self) -> impl Iterator<Item = &'static str> {
        self.sets.iter().copied()
    }

    pub fn has_sensitive(&self) -> bool {
        !self.sensitive.is_empty()
    }

    /// The last name in the path of each sensitive attribute.
    pub fn sensitive_names(&self) -> impl Iterator<Item = &'static str> {
        self.sensitive.iter().filter_map(|dotted| dotted.rsplit('.').next())
    }

    pub fn is_sensitive(&self, path: &Path) -> bool {
        self.sensitive.iter().any(|dotted| path.is_within(dotted))
    }
}
