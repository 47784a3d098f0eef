//! What holds for particular resource types: which are alike, and their usual remedies.

use std::sync::LazyLock;

use serde::Deserialize;

use super::matcher::is_attribute;
use super::{ByProvider, Recipe, files};
use crate::model::Path;

pub(super) static TYPES: LazyLock<ByProvider<Types>> = LazyLock::new(|| ByProvider::new(files!("types")));

/// Pieces of type names. Each stands for the last.
type Group = Vec<&'static str>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'static")]
pub(super) struct Types {
    pub same: Vec<Group>,
    pub siblings: Vec<Group>,
    pub remedies: Vec<UsualRemedy>,
}

/// The closest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    /// One type, perhaps under two names.
    Same,
    /// Types that work alike, and so may share a bug.
    Sibling,
}

/// How `resource_type` stands to `listed`, which may end in `*`.
pub fn kinship(listed: &str, resource_type: &str) -> Option<Kinship> {
    if listed.strip_suffix('*').map_or(listed == resource_type, |prefix| resource_type.starts_with(prefix)) {
        return Some(Kinship::Same);
    }
    let types = TYPES.of_type(listed)?;
    let names = [listed, resource_type].map(|name| usual_name(name, &types.same));
    if names[0] == names[1] {
        return Some(Kinship::Same);
    }
    (usual_name(&names[0], &types.siblings) == usual_name(&names[1], &types.siblings)).then_some(Kinship::Sibling)
}

fn usual_name(name: &str, groups: &[Group]) -> String {
    let mut name = name.to_owned();
    for (usual, others) in groups.iter().filter_map(|group| group.split_last()) {
        if let Some(other) = others.iter().find(|other| name.contains(**other)) {
            name = name.replacen(other, usual, 1);
        }
    }
    name
}

/// What people do about a failure of some type, or about a value that comes from it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UsualRemedy {
    /// What fails.
    pub resource: Option<TypeAttributes>,
    /// Where the value comes from.
    pub source: Option<TypeAttributes>,
    #[serde(default)]
    pub(super) patterns: Vec<&'static str>,
    #[serde(default)]
    pub(super) except_patterns: Vec<&'static str>,
    /// What one gives up by it.
    pub cost: &'static str,
    /// What gets this change through.
    pub unblock: Option<Recipe>,
    /// What stops the failure recurring.
    pub prevent: Option<Recipe>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'static")]
pub struct TypeAttributes {
    pub types: Vec<&'static str>,
    /// Empty: any.
    #[serde(default)]
    pub attributes: Vec<&'static str>,
}

impl TypeAttributes {
    pub fn covers(&self, resource_type: &str, path: &Path) -> bool {
        self.types.iter().any(|listed| kinship(listed, resource_type) == Some(Kinship::Same))
            && (self.attributes.is_empty() || self.attributes.iter().any(|listed| is_attribute(listed, path)))
    }
}

/// The remedies that suit a finding of this pattern, or of none.
pub fn usual_remedies(pattern: Option<&str>) -> impl Iterator<Item = &'static UsualRemedy> {
    TYPES.all().flat_map(|(_, types)| &types.remedies).filter(move |remedy| {
        let is_among = |ids: &[&str]| pattern.is_some_and(|id| ids.contains(&id));
        (remedy.patterns.is_empty() || is_among(&remedy.patterns)) && !is_among(&remedy.except_patterns)
    })
}
