//! Which resource uses which: by the references in the configuration and, where those end, by what state recorded.

mod arguments;
mod users;
mod waits;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use self::users::Users;
pub use self::waits::Wait;
use crate::eval::{Evaluator, World};
use crate::hash::{HashMap, HashSet};
use crate::json::holds;
use crate::limits::Limit;
use crate::model::instances::Instances;
use crate::model::instances::block_of;
use crate::model::{Address, ConfigResource, Plan, RelevantAttribute, StateResource};

/// A resource that another depends on, or is used by.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Neighbour {
    pub address: Address,
    /// The link is recorded in state, and not a reference in the configuration.
    pub inferred: bool,
}

/// Indexes over one plan, each built on first use. Every method takes the plan that the graph was made for.
#[derive(Default)]
pub struct Graph {
    instances: OnceCell<Instances>,
    planned: OnceCell<Evaluator>,
    prior: OnceCell<Evaluator>,
    users: OnceCell<Users>,
    state: OnceCell<HashMap<Address, usize>>,
    /// For each block, the positions in state of the resources that depend on it.
    recorded: OnceCell<HashMap<String, Vec<usize>>>,
    /// `block.attribute` for each relevant attribute.
    relevant: OnceCell<HashSet<String>>,
}

impl Graph {
    /// The limits that the questions so far have hit.
    pub fn limits(&self, plan: &Plan) -> BTreeSet<Limit> {
        let of_sources = plan.configuration.sources.iter().flat_map(|sources| sources.limits.to_set());
        let evaluators = [&self.planned, &self.prior].into_iter().filter_map(OnceCell::get);
        evaluators.flat_map(|evaluator| evaluator.limits.to_set()).chain(of_sources).collect()
    }

    /// The resources that `address` uses directly, in order of address.
    pub fn dependencies(&self, plan: &Plan, address: &Address) -> Vec<Neighbour> {
        let tracer = self.over(plan);
        let recorded = tracer.recorded_directly(address);
        let recorded = recorded.flat_map(|block| tracer.instances().of_block(block.as_str(), Some(address)));
        neighbours(tracer.used_by(address), recorded.collect())
    }

    /// The resources that use `address` directly, in order of address.
    pub fn dependents(&self, plan: &Plan, address: &Address) -> Vec<Neighbour> {
        let (tracer, block) = (self.over(plan), block_of(address));
        let mut certain = tracer.possible_users(&block, None, &mut HashSet::default());
        let mut uses_it = tracer.which_use(&certain, &|used| used == address).into_iter();
        certain.retain(|user| uses_it.next() == Some(true) && user != address);

        let mut recorded: Vec<_> =
            tracer.recorded_users(&block).filter(|user| shares_module_instances(user, address)).cloned().collect();
        // A reference to any instance explains the record. One search rules out all such users.
        let mut is_explained = tracer.which_use(&recorded, &|used| block_of(used) == block).into_iter();
        recorded.retain(|user| {
            is_explained.next() == Some(false) && tracer.recorded_directly(user).any(|used| used.as_str() == block)
        });
        neighbours(certain, recorded)
    }

    pub fn over<'a>(&'a self, plan: &'a Plan) -> Tracer<'a> {
        Tracer { plan, graph: self }
    }
}

fn neighbours(mut certain: Vec<Address>, recorded: Vec<Address>) -> Vec<Neighbour> {
    certain.sort();
    let mut all = [certain.clone(), recorded].concat();
    all.sort();
    all.dedup();
    all.into_iter().map(|address| Neighbour { inferred: certain.binary_search(&address).is_err(), address }).collect()
}

/// Whether the two are in the same instance of every module that both are in.
pub fn shares_module_instances(left: &Address, right: &Address) -> bool {
    let mut shared = left.modules().zip(right.modules()).take_while(|(left, right)| left.0 == right.0);
    shared.all(|(left, right)| left.1 == right.1)
}

/// A plan with its graph.
#[derive(Clone, Copy)]
pub struct Tracer<'a> {
    pub plan: &'a Plan,
    graph: &'a Graph,
}

impl<'a> Tracer<'a> {
    /// Whether the plan describes its configuration, as plan text does not.
    pub fn has_configuration(self) -> bool {
        let root = &self.plan.configuration.root;
        !root.resources.is_empty() || !root.calls.is_empty()
    }

    pub fn block(self, address: &Address) -> Option<&'a ConfigResource> {
        self.plan.configuration.resource(address)
    }

    pub fn planned(self) -> &'a Evaluator {
        self.graph.planned.get_or_init(|| Evaluator::new(Rc::new(self.plan.clone()), World::Planned))
    }

    /// Today's sources over the objects as they were before the plan.
    pub fn prior(self) -> &'a Evaluator {
        self.graph.prior.get_or_init(|| self.planned().in_world(World::Prior))
    }

    /// The instances of every block that may use a block, or one attribute of it. See [`Users::of_block`].
    pub fn possible_users(self, block: &str, attribute: Option<&str>, seen: &mut HashSet<Rc<str>>) -> Vec<Address> {
        let blocks = self.users().of_block(block, attribute, seen);
        blocks.iter().flat_map(|block| self.instances().of_block(block, None)).collect()
    }

    pub fn is_used(self, block: &str, attribute: &str) -> bool {
        self.users().is_used(block, attribute)
    }

    /// Whether `user` depended on `used` when it was last applied, however indirectly.
    pub fn recorded_dependency(self, user: &Address, source: &Address) -> bool {
        let quoted = ["\"", &block_of(source), "\""].concat();
        self.state(user).is_some_and(|user| holds(user.depends_on.text(), &quoted))
            && shares_module_instances(user, source)
    }

    /// The resources that `user` depended on when it was last applied, however indirectly.
    pub fn recorded_sources(self, user: &Address) -> Vec<Address> {
        let blocks = self.state(user).into_iter().flat_map(|resource| resource.depends_on.iter());
        blocks.flat_map(|block| self.instances().of_block(block.as_str(), Some(user))).collect()
    }

    /// The resources that depended on a block when they were last applied, however indirectly.
    pub fn recorded_users(self, block: &str) -> impl Iterator<Item = &'a Address> + use<'a> {
        let index = self.graph.recorded.get_or_init(|| {
            let mut index: HashMap<String, Vec<usize>> = HashMap::default();
            for (at, resource) in self.plan.state.iter().enumerate() {
                // Blocks have no keys, and so no quotes or escapes of their own.
                for block in resource.depends_on.text().split('"').skip(1).step_by(2) {
                    match index.get_mut(block) {
                        Some(users) => users.push(at),
                        None => drop(index.insert(block.into(), vec![at])),
                    }
                }
            }
            index
        });
        index.get(block).into_iter().flatten().map(|&at| &self.plan.state[at].address)
    }

    /// Whether the plan lists that attribute of a block, or all of the block, as feeding one of its changes.
    pub fn is_relevant(self, block: &str, attribute: &str) -> bool {
        let relevant = self.graph.relevant.get_or_init(|| {
            let key = |listed: &RelevantAttribute| {
                [&block_of(&listed.resource), ".", listed.path.names().next().unwrap_or_default()].concat()
            };
            self.plan.relevant_attributes.iter().map(key).collect()
        });
        !relevant.is_empty() && [attribute, ""].iter().any(|name| relevant.contains(&[block, ".", name].concat()))
    }

    pub fn dependents(self, address: &Address) -> Vec<Neighbour> {
        self.graph.dependents(self.plan, address)
    }

    /// The blocks that state records for `user`, less those that the references explain, and those that it only
    /// depends on through another.
    fn recorded_directly(self, user: &Address) -> impl Iterator<Item = &'a Address> + use<'a> {
        let recorded = self.state(user).map_or(&[][..], |resource| &resource.depends_on);
        let mut explained: HashSet<_> = self.used_by(user).iter().map(|used| Address::new(&block_of(used))).collect();
        for block in recorded {
            let first = self.instances().each_of_block(block.as_str(), Some(user)).next();
            let further = first.and_then(|instance| self.state(instance));
            explained.extend(further.into_iter().flat_map(|resource| resource.depends_on.iter().cloned()));
        }
        recorded.iter().filter(move |block| !explained.contains(*block))
    }

    fn state(self, address: &Address) -> Option<&'a StateResource> {
        let index = self.graph.state.get_or_init(|| {
            self.plan.state.iter().enumerate().map(|(at, resource)| (resource.address.clone(), at)).collect()
        });
        index.get(address).map(|&at| &self.plan.state[at])
    }

    fn instances(self) -> &'a Instances {
        self.graph.instances.get_or_init(|| Instances::of(self.plan, |_| true))
    }

    fn users(self) -> &'a Users {
        self.graph.users.get_or_init(|| Users::of(&self.plan.configuration.root))
    }
}

#[cfg(test)]
mod tests;
