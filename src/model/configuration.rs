//! The configuration as plan JSON describes it. Locals, `dynamic` blocks and `lifecycle` are not in it.

use super::{Address, Path, Value};
use crate::json::Lazy;

#[derive(Default)]
pub struct Configuration {
    pub providers: Vec<ProviderConfig>,
    pub root: Module,
}

impl Configuration {
    /// The module that holds `address`.
    pub fn module_of(&self, address: &Address) -> Option<&Module> {
        address.modules().try_fold(&self.root, |module, (name, _)| Some(&module.call(name)?.module))
    }

    /// The block that declares `address`.
    pub fn resource(&self, address: &Address) -> Option<&ConfigResource> {
        self.module_of(address)?.resource(address.in_module())
    }
}

#[derive(Default)]
pub struct ProviderConfig {
    /// What [`ConfigResource::provider_key`] refers to.
    pub key: String,
    pub name: String,
    /// The source address, from Terraform 1.2.
    pub full_name: Option<String>,
    pub version_constraint: Option<String>,
    pub arguments: Lazy<Vec<Argument>>,
}

#[derive(Default)]
pub struct Module {
    /// Sorted by address.
    pub resources: Vec<ConfigResource>,
    /// Sorted by name.
    pub calls: Vec<ModuleCall>,
    pub variables: Vec<Variable>,
    pub outputs: Vec<ConfigOutput>,
}

impl Module {
    pub fn resource(&self, address: &str) -> Option<&ConfigResource> {
        let at = self.resources.binary_search_by(|resource| resource.address.as_str().cmp(address)).ok()?;
        self.resources.get(at)
    }

    pub fn call(&self, name: &str) -> Option<&ModuleCall> {
        self.calls.get(self.calls.binary_search_by(|call| call.name.as_str().cmp(name)).ok()?)
    }
}

#[derive(Default)]
pub struct ConfigResource {
    /// Relative to its module and without keys: `data.aws_ami.base`.
    pub address: String,
    pub provider_key: String,
    pub arguments: Lazy<Vec<Argument>>,
    /// The `count` or `for_each` expression.
    pub repetition: Option<Expression>,
    pub depends_on: Vec<String>,
    /// The type of each provisioner: `local-exec`.
    pub provisioners: Vec<String>,
}

#[derive(Default)]
pub struct ModuleCall {
    pub name: String,
    pub arguments: Lazy<Vec<Argument>>,
    /// The `count` or `for_each` expression.
    pub repetition: Option<Expression>,
    pub depends_on: Vec<String>,
    pub module: Module,
}

#[derive(Default)]
pub struct Variable {
    pub name: String,
    pub default: Option<Value>,
    pub sensitive: bool,
}

#[derive(Default)]
pub struct ConfigOutput {
    pub name: String,
    pub expression: Expression,
    pub sensitive: bool,
}

/// One `name = expression`. Inside nested blocks, the path leads through them: `.environment[0].variables`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Argument {
    pub path: Path,
    pub expression: Expression,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Expression {
    Constant(Value),
    /// As plan JSON lists them: from Terraform 1.0.1, each traversal followed by its shorter prefixes.
    References(Vec<String>),
    /// Calls a function and refers to nothing, as `file("a")` does.
    #[default]
    Opaque,
}
