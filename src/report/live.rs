//! The plans behind a report that was just made. A shared report has none.

use std::rc::Rc;

use crate::explain::Graph;
use crate::model::{Evidence, Plan, Unit};

/// A unit with its plans A and B.
pub struct LiveUnit {
    /// `None` if the inputs have no units, and for the errors that belong to none.
    pub unit: Option<Unit>,
    pub plans: [Option<Rc<LivePlan>>; 2],
}

/// A plan that is loaded, with its graph.
pub struct LivePlan {
    evidence: Rc<Evidence>,
    position: usize,
    pub graph: Graph,
}

impl LivePlan {
    pub fn all_in(evidence: &Rc<Evidence>) -> Vec<Rc<Self>> {
        let live =
            |(position, plan)| Rc::new(Self { evidence: Rc::clone(evidence), position, graph: Graph::new(plan) });
        evidence.plans.iter().enumerate().map(live).collect()
    }

    pub fn plan(&self) -> &Plan {
        &self.evidence.plans[self.position]
    }

    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }
}
