//! Which resource uses which.

use crate::model::{Address, Plan};

/// A resource that another depends on, or is used by.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Neighbour {
    pub address: Address,
    /// The link is recorded in state, and not a reference in the configuration.
    pub inferred: bool,
}

/// An index over one plan. Every method takes the plan that it was made for.
#[derive(Default)]
pub struct Graph {}

impl Graph {
    pub fn new(_plan: &Plan) -> Self {
        Self {}
    }

    pub fn dependencies(&self, _plan: &Plan, _address: &Address) -> Vec<Neighbour> {
        Vec::new()
    }

    pub fn dependents(&self, _plan: &Plan, _address: &Address) -> Vec<Neighbour> {
        Vec::new()
    }
}
