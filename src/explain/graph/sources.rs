//! Where a value comes from.

use std::rc::Rc;

use crate::model::{Address, Path, Place};

/// One way from an expression back to something that feeds it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub origin: Origin,
    /// The variables, locals and outputs on the way, starting with the one nearest to the user of the value.
    pub via: Vec<Address>,
    /// Where each of `via` is referred to, and last where the origin is written. `None` in what only plan JSON has.
    pub places: Vec<Option<Place>>,
    /// The functions that the value passes through, the outermost first. A directory adds `path.cwd` or its like.
    pub functions: Vec<Rc<str>>,
    pub role: Role,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// The path is empty where the whole object is used, or where plan JSON or a computed key hides the attribute.
    Resource(Address, Path),
    /// A local, variable or output that no input defines. Plan JSON does not say what any local is made of.
    Local(Address),
    /// `path.module` or its like, which hints at a file being read.
    Directory,
    /// A function that reads the disk, the clock or chance. It is the last of [`Source::functions`].
    ///
    /// In plan JSON it is any function of constants, and has no name.
    Function,
    /// A constant, an instance key, or a root variable, which is the last of [`Source::via`].
    /// It is the same in plan and apply.
    Fixed,
}

/// How an origin bears on the value, the most direct first. Plan JSON cannot tell, and always gives the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Supplies,
    /// It is behind a condition or a key whose value is not known.
    MaySupply,
    /// It is a condition, a key or a filter: it decides which value is taken, and is no part of it.
    Selects,
}

impl Source {
    pub fn resource(&self) -> Option<&Address> {
        if let Origin::Resource(address, _) = &self.origin { Some(address) } else { None }
    }

    pub fn calls(&self, function: &str) -> bool {
        self.functions.iter().any(|called| **called == *function)
    }

    /// Where the origin is written.
    pub fn place(&self) -> Option<&Place> {
        self.places.last()?.as_ref()
    }
}
