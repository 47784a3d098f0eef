//! The families of errors, and the remedies that their handlers choose from.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{ByProvider, Recipe, files};

static FAMILIES: LazyLock<Vec<ErrorFamily>> =
    LazyLock::new(|| files!("errors").map(|file| ErrorFamily { id: file.id, ..file.read() }).collect());
pub(super) static IMPORT_IDS: LazyLock<ByProvider<BTreeMap<&str, &str>>> =
    LazyLock::new(|| ByProvider::new(files!("imports")));

/// Backticks in its sentences mark code. A `diff` in a remedy is only an example.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ErrorFamily {
    #[serde(skip)]
    pub id: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    pub in_error: &'static str,
    /// An error as the engine prints it.
    #[cfg_attr(not(test), expect(dead_code, reason = "the family's plain page takes it from the file"))]
    pub example: &'static str,
    /// The fault is often in the quoted line itself, so it matters whose file that is.
    #[serde(default)]
    pub is_in_sources: bool,
    /// The sources can show where it starts.
    #[serde(default)]
    pub is_traced: bool,
    pub unblock: Vec<Recipe>,
    #[serde(default)]
    pub prevent: Vec<Recipe>,
}

pub fn error_families() -> &'static [ErrorFamily] {
    &FAMILIES
}

pub fn error_family(id: &str) -> Option<&'static ErrorFamily> {
    FAMILIES.iter().find(|family| family.id == id)
}

/// The form of the id that imports a type, such as `{{namespace}}/{{name}}`.
pub fn import_id(resource_type: &str) -> Option<&'static str> {
    IMPORT_IDS.of_type(resource_type)?.get(resource_type).copied()
}
