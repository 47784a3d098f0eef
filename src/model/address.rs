//! Resource addresses: `module.a["k"].data.type.name[0]`.

use std::fmt;
use std::rc::Rc;

use super::path::identifier_len;
use super::quote::quoted_len;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
    Action,
}

/// An address as it was printed; cheap to clone. Outputs (`output.name`) and locals (`local.name`) have one too.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(Rc<str>);

/// The pieces of an address, in the order in which they are written.
struct Parts<'a> {
    module: &'a str,
    mode: Mode,
    resource_type: &'a str,
    key: &'a str,
    rest: &'a str,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let mut rest = text;
        while let Some((_, after)) = module_step(rest) {
            rest = after.strip_prefix('.')?;
        }
        let module = text[..text.len() - rest.len()].trim_end_matches('.');
        let (mode, rest) = [("data.", Mode::Data), ("ephemeral.", Mode::Ephemeral), ("action.", Mode::Action)]
            .into_iter()
            .find_map(|(prefix, mode)| Some((mode, rest.strip_prefix(prefix)?)))
            .unwrap_or((Mode::Managed, rest));
        let (resource_type, rest) = name(rest)?;
        let (_, rest) = name(rest.strip_prefix('.')?)?;
        let (key, rest) = key(rest);
        Some(Self { module, mode, resource_type, key, rest })
    }
}

fn name(text: &str) -> Option<(&str, &str)> {
    Some(text.split_at(identifier_len(text))).filter(|(name, _)| !name.is_empty())
}

/// Splits off `[0]` or `["key"]`, if there is one.
fn key(text: &str) -> (&str, &str) {
    let len = text.strip_prefix('[').and_then(|inside| {
        let len = quoted_len(inside).or_else(|| inside.find(|c: char| !c.is_ascii_digit() && c != '*'))?;
        inside[len..].starts_with(']').then_some(len + 2)
    });
    text.split_at(len.unwrap_or(0))
}

/// Splits off `module.name["key"]`, and returns the name.
fn module_step(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = name(text.strip_prefix("module.")?)?;
    Some((name, key(rest).1))
}

/// The type in an address whose names someone has hidden or cut off, such as `module.<name>.aws_vpc.***`.
fn type_in_edited(text: &str) -> &str {
    let is_type = |step: &str| {
        step.contains('_')
            && step.starts_with(|c: char| c.is_ascii_lowercase())
            && step.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
    };
    let steps = || text.split('.');
    let mut with_previous = std::iter::once("").chain(steps()).zip(steps());
    with_previous.find(|(previous, step)| *previous != "module" && is_type(step)).map_or("", |(_, step)| step)
}

impl Address {
    /// Takes `text` as it is. If it is no address, its parts are empty.
    pub fn new(text: &str) -> Self {
        Self(text.into())
    }

    /// Reads the address at the start of `text`, and returns what follows it, such as an attribute path.
    pub fn parse_prefix(text: &str) -> Option<(Self, &str)> {
        let rest = Parts::of(text)?.rest;
        Some((Self::new(&text[..text.len() - rest.len()]), rest))
    }

    pub fn output(name: &str) -> Self {
        Self::new(&["output.", name].concat())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The module instance, keys included; empty in the root module.
    pub fn module(&self) -> &str {
        Parts::of(&self.0).map_or("", |parts| parts.module)
    }

    /// Each module on the way from the root: the name of its call, and the address of its instance.
    pub fn modules(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut rest = self.as_str();
        std::iter::from_fn(move || {
            let (name, after) = module_step(rest)?;
            rest = after.strip_prefix('.')?;
            Some((name, &self.0[..self.0.len() - after.len()]))
        })
    }

    pub fn mode(&self) -> Mode {
        Parts::of(&self.0).map_or(Mode::Managed, |parts| parts.mode)
    }

    pub fn resource_type(&self) -> &str {
        Parts::of(&self.0).map_or_else(|| type_in_edited(&self.0), |parts| parts.resource_type)
    }

    /// The provider's name as the resource type implies it: `aws` for `aws_instance`.
    pub fn implied_provider(&self) -> &str {
        self.resource_type().split('_').next().unwrap_or_default()
    }

    /// The instance key with its brackets; empty without `count` or `for_each`.
    pub fn key(&self) -> &str {
        Parts::of(&self.0).map_or("", |parts| parts.key)
    }

    /// The address of the resource that this is an instance of.
    pub fn without_key(&self) -> &str {
        self.0.strip_suffix(self.key()).unwrap_or(&self.0)
    }

    /// The address as its own module writes it: without the module and the key.
    pub fn in_module(&self) -> &str {
        self.without_key().strip_prefix(self.module()).unwrap_or_default().trim_start_matches('.')
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_may_hold_anything() {
        let address = Address::new(r#"module.a["x.\"]"].module.b[0].data.aws_ami.base["module.c"]"#);
        assert_eq!(address.module(), r#"module.a["x.\"]"].module.b[0]"#);
        assert_eq!(address.modules().next(), Some(("a", r#"module.a["x.\"]"]"#)));
        assert_eq!((address.mode(), address.resource_type()), (Mode::Data, "aws_ami"));
        assert_eq!((address.in_module(), address.key()), ("data.aws_ami.base", r#"["module.c"]"#));
    }

    #[test]
    fn an_edited_address_still_has_its_type() {
        for text in
            [".demo_item.a", "...demo_item.a", "module.<my_name>.demo_item.***", "module.my_app.demo_item.[REDACTED]"]
        {
            assert_eq!(Address::new(text).resource_type(), "demo_item", "{text}");
        }
        for text in ["module.my_app", "(resource not shown)", "<REDACTED_NAME>"] {
            assert_eq!(Address::new(text).resource_type(), "", "{text}");
        }
    }

    #[test]
    fn splits_an_address_from_the_path_joined_to_it() {
        let (address, rest) = Address::parse_prefix(r#"aws_lb.a["x"].rule[0]: planned"#).unwrap();
        assert_eq!((address.as_str(), rest), (r#"aws_lb.a["x"]"#, ".rule[0]: planned"));
        assert_eq!(Address::parse_prefix("module.a"), None);
    }
}
