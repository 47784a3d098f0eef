//! The plans behind a report that was just made, with what is worked out of them on demand. A shared report has none.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::graph::Graph;
use crate::model::{Evidence, Plan, Unit, Versions};
use crate::redact::Secrets;
use crate::rehearse::Rehearsal;
use crate::why::{self, Account};

/// A unit with its plans A and B.
pub struct LiveUnit {
    /// `None` if the inputs have no units, and for the errors that belong to none.
    pub unit: Option<Unit>,
    pub plans: [Option<Rc<LivePlan>>; 2],
}

/// A plan that is loaded, with its graph.
pub struct LivePlan {
    evidence: Rc<Evidence>,
    content: Content,
    pub graph: Graph,
    account: OnceCell<Account>,
    configured_secrets: OnceCell<Rc<Secrets>>,
    /// Set once the plan has been rehearsed.
    pub rehearsal: OnceCell<Rehearsal>,
}

enum Content {
    /// The plan at this position in the evidence.
    Given(usize),
    /// A plan that was made of others, or of one and its sources.
    Combined(Box<Plan>, Vec<Rc<LivePlan>>),
}

impl LivePlan {
    pub fn all_in(evidence: &Rc<Evidence>) -> Vec<Rc<Self>> {
        (0..evidence.plans.len()).map(|position| Self::new(evidence, Content::Given(position))).collect()
    }

    /// `plan` in place of this one and `others`. It keeps the evidence of this one.
    pub fn combined(self: &Rc<Self>, plan: Plan, others: &[Rc<Self>]) -> Rc<Self> {
        let parts = std::iter::once(self).chain(others).cloned().collect();
        Self::new(&self.evidence, Content::Combined(Box::new(plan), parts))
    }

    fn new(evidence: &Rc<Evidence>, content: Content) -> Rc<Self> {
        Rc::new(Self {
            evidence: Rc::clone(evidence),
            content,
            graph: Graph::default(),
            account: OnceCell::new(),
            configured_secrets: OnceCell::new(),
            rehearsal: OnceCell::new(),
        })
    }

    pub fn plan(&self) -> &Plan {
        match &self.content {
            Content::Given(position) => &self.evidence.plans[*position],
            Content::Combined(plan, _) => plan,
        }
    }

    /// Why its changes are there. The first call reads all of them.
    pub fn account(&self) -> &Account {
        self.account
            .get_or_init(|| why::account(self.plan(), &self.graph, Versions(self.evidence.versions.clone()).engine()))
    }

    /// What its sources show to be secret.
    pub fn configured_secrets(&self) -> Rc<Secrets> {
        Rc::clone(self.configured_secrets.get_or_init(|| Rc::new(Secrets::in_configuration(self.plan()))))
    }

    /// Whether this is `other`, or was made of it.
    pub fn includes(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || matches!(&self.content, Content::Combined(_, parts) if parts.iter().any(|part| part.includes(other)))
    }

    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }
}
