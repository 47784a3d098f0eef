//! What the names in an expression mean where it is written.

use std::rc::Rc;

use super::reference::within;
use crate::model::{Address, Configuration, Expression, For, Module, ModuleCall, Path, Step, Term, Value};

/// A module instance.
pub struct Scope<'a> {
    pub module: &'a Module,
    pub address: String,
    /// The call, and the site of its arguments.
    pub caller: Option<(&'a ModuleCall, Site<'a>)>,
}

/// A place in one instance of a block.
#[derive(Clone)]
pub struct Site<'a> {
    pub scope: Rc<Scope<'a>>,
    /// The instance's `count.index` or `each.key`.
    pub key: Option<Step>,
    pub repetition: Option<&'a Expression>,
    /// The innermost loop around the place.
    pub round: Option<Rc<Round<'a>>>,
}

/// One round of a `for` expression or a `dynamic` block.
pub struct Round<'a> {
    pub names: LoopNames<'a>,
    pub collection: &'a Term,
    pub collection_value: Rc<Value>,
    /// The element of this round. `None` where it stands for all of them.
    pub at: Option<Step>,
    pub outside: Site<'a>,
}

#[derive(Clone, Copy)]
pub enum LoopNames<'a> {
    For(&'a For),
    /// One name, for an object with `key` and `value`.
    Iterator(&'a str),
}

/// What a loop's name stands for.
#[derive(Clone, Copy)]
pub enum Bound {
    Key,
    Value,
    Both,
}

impl<'a> Site<'a> {
    /// The block that declares `address`. `None` if its module is not known.
    pub fn of(configuration: &'a Configuration, address: &Address) -> Option<Self> {
        let root = Self::top_of(Rc::new(Scope { module: &configuration.root, address: String::new(), caller: None }));
        let module =
            address.modules().try_fold(root, |site, (name, at)| Some(site.enter(site.module().call(name)?, at)))?;
        let repetition = module.module().resource(address.in_module()).and_then(|block| block.repetition.as_ref());
        Some(Self { key: instance_key(address.key()), repetition, ..module })
    }

    fn top_of(scope: Rc<Scope<'a>>) -> Self {
        Self { scope, key: None, repetition: None, round: None }
    }

    /// The top level of the same module instance, where its locals, outputs and `for_each` are worked out.
    pub fn top(&self) -> Self {
        Self::top_of(Rc::clone(&self.scope))
    }

    /// The top level of the module instance at `address`, which `call` makes.
    pub fn enter(&self, call: &'a ModuleCall, address: &str) -> Self {
        let key = address.get(self.address_of("module", &call.name).len()..).and_then(instance_key);
        let caller = Some((call, Self { key, repetition: call.repetition.as_ref(), ..self.top() }));
        Self::top_of(Rc::new(Scope { module: &call.module, address: address.into(), caller }))
    }

    pub fn in_round(&self, names: LoopNames<'a>, collection: (&'a Term, &Rc<Value>), at: Option<Step>) -> Self {
        let (collection, collection_value) = (collection.0, Rc::clone(collection.1));
        let round = Round { names, collection, collection_value, at, outside: self.clone() };
        Self { round: Some(Rc::new(round)), ..self.clone() }
    }

    pub fn module(&self) -> &'a Module {
        self.scope.module
    }

    /// The address of `kind.name` in this module instance.
    pub fn address_of(&self, kind: &str, name: &str) -> String {
        within(&self.scope.address, &[kind, ".", name].concat())
    }

    /// The innermost loop that gives `name` a meaning.
    pub fn bound(&self, name: &str) -> Option<(&Round<'a>, Bound)> {
        std::iter::successors(self.round.as_deref(), |round| round.outside.round.as_deref()).find_map(|round| {
            let bound = match round.names {
                LoopNames::For(each) if each.value_name == name => Bound::Value,
                LoopNames::For(each) if each.key_name.as_deref() == Some(name) => Bound::Key,
                LoopNames::Iterator(iterator) if iterator == name => Bound::Both,
                _ => return None,
            };
            Some((round, bound))
        })
    }
}

/// Reads `[0]` or `["key"]`.
pub fn instance_key(text: &str) -> Option<Step> {
    Path::parse_prefix(text).0.pop()
}
