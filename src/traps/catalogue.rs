//! The files in `catalogue/traps`. Each is read when a resource of its provider first needs it.

use std::sync::LazyLock;

use serde::Deserialize;

use super::conditions::Conditions;
use crate::catalogue::{ByProvider, files};
use crate::model::Address;

/// Beside the providers' own files, `others` has the providers without one, and `any` holds for all.
static FILES: LazyLock<ByProvider<Traps>> = LazyLock::new(|| ByProvider::new(files!("traps")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Traps {
    trap: Vec<Trap>,
}

/// Backticks in its sentences mark code.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trap {
    /// Reports and page addresses hold it, so it never changes.
    pub id: String,
    pub title: String,
    pub when: Conditions,
    pub nature: Nature,
    /// An ordinary edit gives the same difference.
    #[serde(default)]
    pub could_be_edit: bool,
    pub cause: String,
    /// What an apply would break, beyond the obvious.
    pub warning: Option<String>,
    /// In the order to try.
    pub fixes: Vec<Fix>,
    /// What `ignore_changes` would hide. Without it, `ignore_changes` is not offered.
    pub hides: Option<String>,
    pub source: String,
    /// The release of the provider on which a real plan showed it, and its first fix ended it.
    pub reproduced_in: Option<String>,
    /// Plan text that fits.
    pub(super) example: String,
    /// Plan text that is much like it, and must not fit.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests run it"))]
    pub(super) lookalike: String,
}

/// The answer to "is this change real?"
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    /// The object is as it should be, and the difference is back after each apply.
    Perpetual,
    /// Something else has set the value, and the apply undoes that.
    Outside,
    /// Only the state lacks the value, as after an import or an upgrade of the provider.
    StateOnly,
    /// The configuration gives a new value without an edit.
    NewValue,
    /// The plan cannot tell, as the value is not known yet.
    NotKnownYet,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fix {
    pub text: String,
    pub hcl: Option<String>,
}

impl Trap {
    /// Whether it holds for the resources of any provider.
    pub fn is_general(&self) -> bool {
        self.when.types.is_empty()
    }
}

/// The first trap that fits counts, so those for any provider come last.
pub fn all() -> impl Iterator<Item = &'static Trap> {
    let particular = FILES.all().filter(|(provider, _)| *provider != "any").map(|(_, file)| file);
    particular.chain(FILES.get("any")).flat_map(|file| &file.trap)
}

/// The trap of that id, among those that may fit the resource at `address`.
pub fn find(id: &str, address: &Address) -> Option<&'static Trap> {
    of_provider(address.resource_type()).find(|trap| trap.id == id)
}

/// The traps for a resource type. If a piece of a plan does not name the type, those that are told by the rest.
pub fn about(resource_type: &str) -> Vec<&'static Trap> {
    of_provider(resource_type).filter(|trap| trap.when.may_be_about(resource_type)).collect()
}

fn of_provider(resource_type: &str) -> Box<dyn Iterator<Item = &'static Trap>> {
    if resource_type.is_empty() {
        return Box::new(all());
    }
    let own = FILES.of_type(resource_type).or_else(|| FILES.get("others"));
    Box::new(own.into_iter().chain(FILES.get("any")).flat_map(|file| &file.trap))
}
