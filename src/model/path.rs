//! Paths into a value, as Terraform prints them: `.environment[0].variables["A"]`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use ecow::EcoString;

use super::Value;
use super::quote::{quote, unquote};

/// Without a schema, nothing tells an attribute from a map key, so the two compare equal.
#[derive(Debug, Clone, Eq)]
pub enum Step {
    Attribute(EcoString),
    Key(EcoString),
    Index(usize),
}

/// What the engine prints in place of the key of a set's element.
const SOME_ELEMENT: &str = "...";

impl Step {
    /// An element of a set, which has no key to name it by: `[...]`.
    pub fn some_element() -> Self {
        Self::Key(SOME_ELEMENT.into())
    }

    /// An attribute if `name` can be written as one, else a key.
    pub fn named(name: &str) -> Self {
        if is_identifier(name) { Self::Attribute(name.into()) } else { Self::Key(name.into()) }
    }

    /// The step that a string or a whole number stands for as a key.
    pub fn of_key(key: &Value) -> Option<Self> {
        match key {
            Value::String(name) => Some(Self::Key(name.clone())),
            Value::Number(index) => index.as_str().parse().ok().map(Self::Index),
            _ => None,
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Attribute(name) | Self::Key(name) => Some(name),
            Self::Index(_) => None,
        }
    }

    fn parse_prefix(text: &str) -> Option<(Self, &str)> {
        if let Some(rest) = text.strip_prefix('.') {
            let (name, rest) = rest.split_at(identifier_len(rest));
            return (!name.is_empty()).then(|| (Self::Attribute(name.into()), rest));
        }
        let inside = text.strip_prefix('[')?;
        if let Some((key, rest)) = unquote(inside) {
            return Some((Self::Key(key.into()), rest.strip_prefix(']')?));
        }
        if let Some(rest) = inside.strip_prefix(SOME_ELEMENT) {
            return Some((Self::some_element(), rest.strip_prefix(']')?));
        }
        let (digits, rest) = inside.split_at(inside.bytes().take_while(u8::is_ascii_digit).count());
        Some((Self::Index(digits.parse().ok()?), rest.strip_prefix(']')?))
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Index(left), Self::Index(right)) => left == right,
            _ => self.name() == other.name(),
        }
    }
}

impl Hash for Step {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Index(index) => index.hash(state),
            named => named.name().hash(state),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attribute(name) => write!(f, ".{name}"),
            Self::Key(key) if key == SOME_ELEMENT => write!(f, "[{key}]"),
            Self::Key(key) => write!(f, "[{}]", quote(key)),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

/// The length of the name at the start of `text`.
pub(super) fn identifier_len(text: &str) -> usize {
    let ascii = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')).count();
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-')).unwrap_or(text.len())
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && identifier_len(text) == text.len()
}

/// The empty path stands for the whole object, or for its action.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(Vec<Step>);

impl Path {
    /// Reads as many steps as there are at the start of `text`, and returns what follows them.
    pub fn parse_prefix(mut text: &str) -> (Self, &str) {
        let mut steps = Vec::new();
        while let Some((step, rest)) = Step::parse_prefix(text) {
            steps.push(step);
            text = rest;
        }
        (Self(steps), text)
    }

    /// Reads a whole path. Its leading dot may be left out.
    pub fn parse(text: &str) -> Option<Self> {
        let dot = if text.is_empty() || text.starts_with(['.', '[']) { "" } else { "." };
        let text = [dot, text].concat();
        let (path, rest) = Self::parse_prefix(&text);
        rest.is_empty().then_some(path)
    }

    pub fn attribute(name: &str) -> Self {
        Self(vec![Step::named(name)])
    }

    #[must_use]
    pub fn join(&self, step: Step) -> Self {
        self.iter().cloned().chain([step]).collect()
    }

    pub fn push(&mut self, step: Step) {
        self.0.push(step);
    }

    pub fn pop(&mut self) -> Option<Step> {
        self.0.pop()
    }

    /// The names in the path, without its indexes.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.iter().filter_map(Step::name)
    }

    /// Whether it is, or lies within, an attribute as the catalogue writes it: with dots, and without indexes.
    pub fn is_within(&self, dotted: &str) -> bool {
        let mut names = self.names();
        dotted.split('.').all(|name| names.next() == Some(name))
    }

    /// Whether one of the two paths lies within the other.
    pub fn overlaps(&self, other: &[Step]) -> bool {
        self.starts_with(other) || other.starts_with(self)
    }

    /// The path without its leading dot, as one writes it in a sentence.
    pub fn bare(&self) -> String {
        self.to_string().trim_start_matches('.').to_owned()
    }
}

impl Deref for Path {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl FromIterator<Step> for Path {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl From<&[Step]> for Path {
    fn from(steps: &[Step]) -> Self {
        Self(steps.to_vec())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|step| step.fmt(f))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_what_it_read() {
        let text = r#".environment[0].variables["a.b\"]"]"#;
        assert_eq!(Path::parse(text).unwrap().to_string(), text);
    }

    #[test]
    fn stops_where_the_message_goes_on() {
        assert_eq!(Path::parse_prefix(".tags: was"), (Path::attribute("tags"), ": was"));
        assert_eq!(Path::parse_prefix(".tags. All"), (Path::attribute("tags"), ". All"));
    }

    #[test]
    fn a_key_equals_an_attribute_of_the_same_name() {
        assert_eq!(Path::parse("tags.Team"), Path::parse(r#".tags["Team"]"#));
        assert_ne!(Path::parse("a[0]"), Path::parse(r#"a["0"]"#));
    }
}
