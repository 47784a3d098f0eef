//! A configuration, from plan JSON or from its sources.
//!
//! Plan JSON has no locals, functions, `dynamic` blocks, `lifecycle` or places. Only the sources add those.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Address, Files, OnDemand, Path, Place, Sources, Term, Value};
use crate::json::Lazy;

/// Cheap to clone. The files of a module are parsed when it is first looked into.
#[derive(Clone, Default)]
pub struct Configuration {
    pub providers: OnDemand<Vec<ProviderConfig>>,
    pub root: OnDemand<Module>,
    pub sources: Option<Rc<Sources>>,
    /// The root module's directory among the sources.
    pub root_directory: String,
    /// What `file()` and `templatefile()` read, and the variable files, as far as they were given.
    pub files: Files,
}

impl Configuration {
    /// The module that holds `address`.
    pub fn module_of(&self, address: &Address) -> Option<&Module> {
        address.modules().try_fold(&*self.root, |module, (name, _)| Some(&*module.call(name)?.module))
    }

    /// The block that declares `address`.
    pub fn resource(&self, address: &Address) -> Option<&ConfigResource> {
        self.module_of(address)?.resource(address.in_module())
    }
}

#[derive(Clone, Default)]
pub struct ProviderConfig {
    /// What [`ConfigResource::provider_key`] refers to.
    pub key: String,
    pub name: String,
    /// The source address, from Terraform 1.2.
    pub full_name: Option<String>,
    pub version_constraint: Option<String>,
    pub arguments: Lazy<Vec<Argument>>,
    /// `None` if it is known only from plan JSON.
    pub content: Option<Rc<Content>>,
}

/// Its lists are in order of name once it is [`sorted`](Self::sorted).
#[derive(Clone, Default)]
pub struct Module {
    /// Its `path.module`. `None` if it is known only from plan JSON.
    pub directory: Option<String>,
    pub resources: Vec<ConfigResource>,
    pub calls: Vec<ModuleCall>,
    /// Its own `provider` blocks, as they are written. Plan JSON has none.
    pub providers: Vec<ProviderConfig>,
    pub variables: Vec<Variable>,
    pub outputs: Vec<ConfigOutput>,
    pub locals: Vec<(String, Rc<Term>)>,
    /// In the order in which they are written. Plan JSON has none.
    pub moves: Vec<WrittenMove>,
}

/// A `moved` block, with its ends as its module writes them.
#[derive(Clone)]
pub struct WrittenMove {
    pub from: String,
    pub to: String,
    pub place: Place,
}

impl Module {
    /// Of entries with the same name, the first stays.
    #[must_use]
    pub fn sorted(mut self) -> Self {
        sort(&mut self.resources, |resource| &resource.address);
        sort(&mut self.calls, |call| &call.name);
        sort(&mut self.variables, |variable| &variable.name);
        sort(&mut self.outputs, |output| &output.name);
        sort(&mut self.locals, |local| &local.0);
        self
    }

    pub fn resource(&self, address: &str) -> Option<&ConfigResource> {
        find(&self.resources, address, |resource| &resource.address)
    }

    pub fn call(&self, name: &str) -> Option<&ModuleCall> {
        find(&self.calls, name, |call| &call.name)
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        find(&self.variables, name, |variable| &variable.name)
    }

    pub fn output(&self, name: &str) -> Option<&ConfigOutput> {
        find(&self.outputs, name, |output| &output.name)
    }

    pub fn local(&self, name: &str) -> Option<&Term> {
        find(&self.locals, name, |local| &local.0).map(|local| &*local.1)
    }
}

fn sort<T>(items: &mut Vec<T>, name: fn(&T) -> &str) {
    items.sort_by(|left, right| name(left).cmp(name(right)));
    items.dedup_by(|left, right| name(left) == name(right));
}

fn find<'a, T>(items: &'a [T], wanted: &str, name: fn(&T) -> &str) -> Option<&'a T> {
    items.get(items.binary_search_by(|item| name(item).cmp(wanted)).ok()?)
}

#[derive(Clone, Default)]
pub struct ConfigResource {
    /// Relative to its module and without keys: `data.aws_ami.base`.
    pub address: String,
    /// `None` if it is known only from plan JSON.
    pub place: Option<Place>,
    pub provider_key: String,
    pub arguments: Lazy<Vec<Argument>>,
    /// The same arguments as they are nested. `None` if it is known only from plan JSON.
    pub content: Option<Rc<Content>>,
    /// The `for_each` of each `dynamic` block, at the path of the list of blocks. Its content is among the arguments.
    pub dynamic_blocks: Vec<Argument>,
    /// The `count` or `for_each` expression.
    pub repetition: Option<Expression>,
    pub depends_on: Vec<Expression>,
    pub lifecycle: Option<Lifecycle>,
    /// The type of each provisioner: `local-exec`.
    pub provisioners: Vec<String>,
}

impl ConfigResource {
    /// Whether `ignore_changes` covers the value at `path`.
    pub fn ignores(&self, path: &Path) -> bool {
        self.lifecycle.iter().flat_map(|lifecycle| &lifecycle.ignore_changes).any(|ignored| path.starts_with(ignored))
    }

    /// The expressions that the engine reads itself: `count` or `for_each`, `depends_on` and `replace_triggered_by`.
    pub fn settings(&self) -> impl Iterator<Item = &Expression> {
        let triggers = self.lifecycle.iter().flat_map(|lifecycle| &lifecycle.replace_triggered_by);
        self.repetition.iter().chain(&self.depends_on).chain(triggers)
    }
}

/// What a block hands to its provider.
#[derive(Default)]
pub struct Content {
    pub attributes: Vec<(String, Rc<Term>)>,
    pub blocks: Vec<NestedBlock>,
}

pub struct NestedBlock {
    pub name: String,
    pub place: Place,
    pub dynamic: Option<DynamicLoop>,
    pub content: Content,
}

/// What repeats a `dynamic` block.
pub struct DynamicLoop {
    pub iterator: String,
    pub collection: Rc<Term>,
}

#[derive(Clone)]
pub struct Lifecycle {
    pub place: Place,
    pub create_before_destroy: bool,
    pub prevent_destroy: bool,
    /// `all` is the empty path.
    pub ignore_changes: Vec<Path>,
    pub replace_triggered_by: Vec<Expression>,
}

#[derive(Clone, Default)]
pub struct ModuleCall {
    pub name: String,
    /// `None` if it is known only from plan JSON, or assumed.
    pub place: Option<Place>,
    pub source: Option<String>,
    /// No input has this call, but an address runs through it. Its arguments are not known.
    pub is_assumed: bool,
    pub arguments: Lazy<Vec<Argument>>,
    /// The `count` or `for_each` expression.
    pub repetition: Option<Expression>,
    pub depends_on: Vec<Expression>,
    pub module: OnDemand<Module>,
}

impl ModuleCall {
    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.path.names().eq([name]))
    }
}

#[derive(Clone, Default)]
pub struct Variable {
    pub name: String,
    pub place: Option<Place>,
    pub default: Option<Value>,
    /// This and the type are only in the sources.
    pub written_default: Option<Rc<Term>>,
    pub written_type: Option<Rc<Term>>,
    /// `nullable = false`: a null that is passed brings in the default.
    pub refuses_null: bool,
    pub sensitive: bool,
}

#[derive(Clone, Default)]
pub struct ConfigOutput {
    pub name: String,
    /// That of its value. `None` if it is known only from plan JSON.
    pub place: Option<Place>,
    pub expression: Expression,
    pub sensitive: bool,
}

/// One `name = expression`. Inside nested blocks, the path leads through them: `.environment[0].variables`.
///
/// The sources do not say which blocks there can be only one of, so there every block has an index.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Argument {
    pub path: Path,
    pub expression: Expression,
    pub place: Option<Place>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Expression {
    Constant(Value),
    /// As plan JSON lists them: from Terraform 1.0.1, each traversal followed by its shorter prefixes.
    References(Vec<String>),
    /// Plan JSON lists nothing for it: it calls a function and refers to nothing, as `file("a")` does.
    #[default]
    Opaque,
    /// From the sources.
    Written(Rc<Term>),
}

impl Expression {
    pub fn of(term: &Rc<Term>) -> Self {
        term.literal().map_or_else(|| Self::Written(Rc::clone(term)), Self::Constant)
    }

    /// The references as they were written. Those from the sources include the variables of loops.
    pub fn references(&self) -> Vec<Cow<'_, str>> {
        let mut references = Vec::new();
        match self {
            Self::References(listed) => references.extend(without_prefixes(listed).map(Cow::Borrowed)),
            Self::Written(term) => term.for_each(&mut |term| references.extend(term.reference().map(Cow::Owned))),
            Self::Constant(_) | Self::Opaque => {}
        }
        references
    }

    pub fn place(&self) -> Option<&Place> {
        if let Self::Written(term) = self { Some(&term.place) } else { None }
    }
}

/// The references that were written, without the shorter prefixes that plan JSON lists after each.
pub fn without_prefixes<T: AsRef<str>>(listed: &[T]) -> impl Iterator<Item = &str> {
    let mut previous = "";
    listed.iter().map(AsRef::as_ref).filter(move |text| {
        let is_prefix = previous.strip_prefix(text).is_some_and(|rest| rest.starts_with(['.', '[']));
        previous = text;
        !is_prefix
    })
}
