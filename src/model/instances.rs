//! From names in the configuration to the instances that `count` and `for_each` make of them.

use super::reference::{key, next_name, within};
use super::{Address, Change, Mode, Plan};
use crate::json::holds;

/// Every resource instance of a plan, sorted, so that those of one resource or module lie together.
pub struct Instances(Vec<Address>);

impl Instances {
    /// Those whose change passes `test`, and the data sources that were read during planning.
    pub fn of(plan: &Plan, test: fn(&Change) -> bool) -> Self {
        let read_early = plan.state.iter().map(|resource| &resource.address).filter(|address| is_data(address));
        let changed = plan.changes.iter().filter(|change| test(change)).map(|change| &change.address);
        let mut all: Vec<_> = changed.chain(read_early).cloned().collect();
        all.sort();
        all.dedup();
        Self(all)
    }

    pub fn find(&self, address: &str) -> Option<&Address> {
        self.from(address).first().filter(|found| found.as_str() == address)
    }

    /// The instances of a resource, whose address has no key of its own.
    pub fn of_resource(&self, resource: &str) -> &[Address] {
        self.find(resource).map_or_else(|| self.starting_with(&[resource, "["].concat()), std::slice::from_ref)
    }

    /// Every instance inside a module call or one instance of it, however deep.
    pub fn in_module(&self, module: &str) -> impl Iterator<Item = &Address> + use<'_> {
        self.starting_with(&[module, "."].concat()).iter().chain(self.starting_with(&[module, "["].concat()))
    }

    pub fn has_module(&self, instance: &str) -> bool {
        !self.starting_with(&[instance, "."].concat()).is_empty()
    }

    /// The instances of a module call. One that holds no resource leaves no trace, and counts as having no key.
    pub fn of_module<'a>(&'a self, call: &'a str) -> impl Iterator<Item = &'a str> {
        let mut rest = self.starting_with(&[call, "["].concat());
        let unkeyed = rest.is_empty().then_some(call);
        unkeyed.into_iter().chain(std::iter::from_fn(move || {
            let first = rest.first()?.as_str();
            let instance = &first[..call.len() + key(&first[call.len()..]).0.len()];
            rest = &rest[rest.partition_point(|address| address.as_str().starts_with(instance))..];
            Some(instance)
        }))
    }

    /// The instances of a block. In a module that `near` is in too, only those in the same instance of it.
    pub fn of_block(&self, block: &str, near: Option<&Address>) -> Vec<Address> {
        self.each_of_block(block, near).cloned().collect()
    }

    pub fn each_of_block<'a>(
        &'a self,
        block: &'a str,
        near: Option<&Address>,
    ) -> impl Iterator<Item = &'a Address> + use<'a> {
        let (mut modules, mut rest) = (vec![String::new()], block);
        while let Some(after) = rest.strip_prefix("module").filter(|after| after.starts_with('.')) {
            let (name, after) = next_name(after);
            rest = after.trim_start_matches('.');
            let mut inner = Vec::new();
            for module in &modules {
                let call = within(module, &["module.", name].concat());
                match near.and_then(|near| instance_around(near, &call)) {
                    Some(shared) => inner.push(shared.to_owned()),
                    None => inner.extend(self.of_module(&call).map(str::to_owned)),
                }
            }
            modules = inner;
        }
        modules.into_iter().flat_map(move |module| self.of_resource(&within(&module, rest)))
    }

    fn from(&self, text: &str) -> &[Address] {
        &self.0[self.0.partition_point(|address| address.as_str() < text)..]
    }

    fn starting_with(&self, prefix: &str) -> &[Address] {
        let rest = self.from(prefix);
        &rest[..rest.partition_point(|address| address.as_str().starts_with(prefix))]
    }
}

fn is_data(address: &Address) -> bool {
    holds(address.as_str(), "data.") && address.mode() == Mode::Data
}

/// The instance of a module call that `address` lies in.
pub fn instance_around<'a>(address: &'a Address, call: &str) -> Option<&'a str> {
    let (key, rest) = key(address.as_str().strip_prefix(call)?);
    rest.starts_with('.').then(|| &address.as_str()[..call.len() + key.len()])
}

/// The address of the block that declares an instance: the same without any key.
pub fn block_of(address: &Address) -> String {
    let (mut block, mut rest) = (String::new(), address.as_str());
    while let Some(bracket) = rest.find('[') {
        block.push_str(&rest[..bracket]);
        rest = &rest[bracket + key(&rest[bracket..]).0.len().max(1)..];
    }
    block + rest
}
