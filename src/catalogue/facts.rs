//! What a provider does with a resource type that its plans do not show.

use semver::Version;

use crate::model::Value;

static FACTS: &[Facts] = include!(concat!(env!("OUT_DIR"), "/facts.rs"));

#[derive(Debug)]
pub struct Facts {
    /// May end in `*`.
    pub resource_type: &'static str,
    /// Computed attributes that an update in place changes, although the plan may show them as unchanged.
    pub changes_on_update: &'static [Fact],
    /// Attributes whose change replaces the resource, although an update may be planned while they are unknown.
    pub forces_replacement: &'static [Fact],
    /// Attributes that do so only for some values. They can explain a replacement, but do not foretell one.
    pub may_force_replacement: &'static [Fact],
    /// Arguments for which the provider plans a replacement rightly. They tell what the next apply would replace.
    pub replaced_on_change: &'static [Fact],
}

#[derive(Debug)]
pub struct Fact {
    /// Dotted, without indexes.
    pub attribute: &'static str,
    /// The attributes whose change sets it off. Empty: any but tags and labels does.
    pub when_changed: &'static [&'static str],
    pub only_if: Option<Condition>,
    /// The provider plans it as unknown once it sees such a change, so an unknown input can fail the resource itself.
    /// Otherwise only what uses the value is misled.
    pub replanned: bool,
    /// It only changes while it is null, empty or zero.
    pub when_blank: bool,
    /// The engine rejects the changed value, so the resource itself fails once it is applied.
    pub rejected: bool,
    /// The releases on which a real apply has shown it.
    pub reproduced_in: &'static [Version],
    /// The first release that plans it wrongly, where that is known.
    pub introduced_in: Option<Version>,
    /// The release from which the plan is right.
    pub fixed_in: Option<Version>,
}

/// A test of another attribute of the same resource.
#[derive(Debug)]
pub struct Condition {
    /// Dotted, without indexes.
    pub attribute: &'static str,
    /// The values that meet it, as text. The empty string stands for unset.
    pub is: &'static [&'static str],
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
    FACTS.iter().filter(move |facts| match facts.resource_type.as_bytes() {
        [family @ .., b'*'] => resource_type.as_bytes().starts_with(family),
        exact => exact == resource_type.as_bytes(),
    })
}
