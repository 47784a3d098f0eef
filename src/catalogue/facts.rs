//! What a provider does with a resource type that its plans do not show.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use semver::Version;
use serde::Deserialize;

use super::{ByProvider, files};
use crate::model::Value;

/// By resource type, which may end in `*`.
pub(super) static FACTS: LazyLock<ByProvider<BTreeMap<&str, Facts>>> =
    LazyLock::new(|| ByProvider::new(files!("facts")));

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'static")]
pub struct Facts {
    /// Computed attributes that an update in place changes, although the plan may show them as unchanged.
    pub changes_on_update: Vec<Fact>,
    /// Attributes whose change replaces the resource, although an update may be planned while they are unknown.
    pub forces_replacement: Vec<Fact>,
    /// Attributes that do so only for some values. They can explain a replacement, but do not foretell one.
    pub may_force_replacement: Vec<Fact>,
    /// Arguments for which the provider plans a replacement rightly. They tell what the next apply would replace.
    pub replaced_on_change: Vec<Fact>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fact {
    /// Those that it is about. Dotted, without indexes.
    pub attributes: Vec<&'static str>,
    /// The attributes whose change sets it off. Empty: any but tags and labels does.
    pub when_changed: Vec<&'static str>,
    pub only_if: Option<Condition>,
    /// The provider plans it as unknown once it sees such a change, so an unknown input can fail the resource itself.
    /// Otherwise only what uses the value is misled.
    pub replanned: bool,
    /// It only changes while it is null, empty or zero.
    pub when_blank: bool,
    /// The engine rejects the changed value, so the resource itself fails once it is applied.
    pub rejected: bool,
    /// The releases on which a real apply has shown it.
    pub reproduced_in: Vec<Version>,
    /// The first release that plans it wrongly, where that is known.
    pub introduced_in: Option<Version>,
    /// The release from which the plan is right.
    pub fixed_in: Option<Version>,
    /// A link to what shows it.
    pub(super) source: Option<&'static str>,
}

/// A test of another attribute of the same resource.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// Dotted, without indexes.
    pub attribute: &'static str,
    /// The values that meet it, as text. The empty string stands for unset.
    pub is: Vec<&'static str>,
}

impl Fact {
    /// Whether the provider may behave so on this release. With none given, it may.
    pub fn applies_to(&self, version: Option<&Version>) -> bool {
        version.is_none_or(|version| {
            self.introduced_in.as_ref().is_none_or(|first| version >= first)
                && self.fixed_in.as_ref().is_none_or(|fixed| version < fixed)
        })
    }
}

impl Condition {
    /// Whether a resource's planned object meets it. A value that is unknown or hidden does not.
    pub fn holds(&self, object: &Value) -> bool {
        self.holds_at(object, self.attribute)
    }

    fn holds_at(&self, value: &Value, dotted: &str) -> bool {
        let (name, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
        match value.unmarked() {
            value if value.is_null() || value.is_empty() => self.is.contains(&""),
            Value::List(list) => list.items.iter().any(|item| self.holds_at(item, dotted)),
            Value::Object(object) if !name.is_empty() => self.holds_at(object.get(name).unwrap_or(&Value::Null), rest),
            Value::String(text) => self.is.contains(&text.as_str()),
            Value::Number(number) => self.is.contains(&number.as_str()),
            Value::Bool(flag) => self.is.contains(&if *flag { "true" } else { "false" }),
            _ => false,
        }
    }
}

/// The facts of a resource type, and those of the families of types that it belongs to.
pub fn facts(resource_type: &str) -> impl Iterator<Item = &'static Facts> {
    let covers = move |listed: &str| {
        listed.strip_suffix('*').map_or(listed == resource_type, |family| resource_type.starts_with(family))
    };
    FACTS.of_type(resource_type).into_iter().flatten().filter(move |(listed, _)| covers(listed)).map(|(_, facts)| facts)
}
