//! Remedies, before they are fitted to a finding or an error.

use std::sync::LazyLock;

use serde::Deserialize;

use super::files;

pub static GENERAL: LazyLock<General> = LazyLock::new(|| files!("remedies").next().expect("it has one file").read());

/// Backticks in its text mark code. Both may hold placeholders, which `advice` fills in.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Only in a family of errors, whose handler chooses by it. Reports hold it, so it never changes.
    #[serde(default)]
    pub id: &'static str,
    /// All of these must hold.
    #[serde(default)]
    pub when: Vec<When>,
    pub text: &'static str,
    shell: Option<&'static str>,
    hcl: Option<&'static str>,
    diff: Option<&'static str>,
}

impl Recipe {
    /// The language, `shell`, `hcl` or `diff`, and the code.
    pub fn code(&self) -> Option<(&'static str, &'static str)> {
        self.all_code().next()
    }

    pub(super) fn all_code(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let all = [("shell", self.shell), ("hcl", self.hcl), ("diff", self.diff)];
        all.into_iter().filter_map(|(language, code)| Some((language, code?.trim_end())))
    }
}

/// A condition on the findings that a remedy is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    /// Nothing has been applied yet.
    Foreseen,
    /// Either of the two below.
    Failed,
    /// The engine stopped before it changed the resource.
    FinalPlan,
    /// The provider made the change, and its result was rejected.
    AfterApply,
    /// No known issue offers a release to upgrade to.
    NoFix,
    /// The value is traced to another managed resource.
    HasSource,
    NoSource,
    /// The attribute that fails is not known to be read-only.
    Settable,
    /// Its code can be filled in. Other remedies are shown without their code where it cannot.
    HasCode,
}

/// The remedies that belong to no pattern. `catalogue/remedies/general.toml` says when each is given.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct General {
    pub foreign_module: &'static str,
    pub replan: Recipe,
    pub tainted: Recipe,
    pub maybe_tainted: Recipe,
    pub hidden_value: Recipe,
    pub data_source_unblock: Vec<Recipe>,
    pub refresh_unblock: Vec<Recipe>,
    pub unexplained_unblock: Vec<Recipe>,
    pub unexplained_prevent: Vec<Recipe>,
}
