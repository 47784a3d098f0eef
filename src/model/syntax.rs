//! A parsed source file, whichever syntax it has.

use std::rc::Rc;

use super::{Place, Term, TermKind, Value};

#[derive(Clone, Default)]
pub struct Body {
    pub attributes: Vec<(String, Rc<Term>)>,
    pub blocks: Vec<Block>,
}

#[derive(Clone)]
pub struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    pub body: Body,
    pub place: Place,
}

impl Body {
    pub fn get(&self, name: &str) -> Option<&Rc<Term>> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| &attribute.1)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        if let TermKind::Constant(value) = &self.get(name)?.kind { value.as_str() } else { None }
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name) == Some("true") || self.get(name).and_then(|term| term.literal()) == Some(Value::Bool(true))
    }

    /// The items of an attribute that is written as a list.
    pub fn items(&self, name: &str) -> &[Rc<Term>] {
        if let Some(TermKind::Tuple(items)) = self.get(name).map(|term| &term.kind) { items } else { &[] }
    }

    pub fn blocks_of(&self, kind: &str) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    /// Visits every term of its arguments and nested blocks.
    pub fn for_each_term<'a>(&'a self, visit: &mut dyn FnMut(&'a Term)) {
        self.attributes.iter().for_each(|(_, term)| term.for_each(visit));
        self.blocks.iter().for_each(|block| block.body.for_each_term(visit));
    }

    /// Applies an override file's block: its attributes and each kind of its nested blocks replace those here.
    pub fn override_with(&mut self, other: &Self) {
        self.attributes.retain(|(name, _)| other.get(name).is_none());
        self.attributes.extend_from_slice(&other.attributes);
        let is_replaced = |ours: &Block| other.blocks.iter().any(|theirs| theirs.name() == ours.name());
        self.blocks.retain(|ours| ours.kind == "lifecycle" || !is_replaced(ours));
        for theirs in &other.blocks {
            match self.blocks.iter_mut().find(|ours| ours.kind == "lifecycle" && theirs.kind == "lifecycle") {
                Some(lifecycle) => lifecycle.body.override_with(&theirs.body),
                None => self.blocks.push(theirs.clone()),
            }
        }
    }
}

impl Block {
    /// The kind of block that this is, or that a `dynamic` one makes.
    pub fn name(&self) -> &str {
        self.labels.first().filter(|_| self.kind == "dynamic").unwrap_or(&self.kind)
    }

    /// `type.name` or `data.type.name`, if the block declares a resource.
    pub fn resource_address(&self) -> Option<String> {
        match (self.kind.as_str(), &self.labels[..]) {
            ("resource", [resource_type, name]) => Some(format!("{resource_type}.{name}")),
            (mode @ ("data" | "ephemeral"), [resource_type, name]) => Some(format!("{mode}.{resource_type}.{name}")),
            _ => None,
        }
    }
}
