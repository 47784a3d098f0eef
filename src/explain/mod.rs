//! From evidence to findings.

mod finding;
mod graph;
mod phrase;

pub use finding::{Aftermath, Alternative, Basis, Cause, Confidence, Finding, Link, Symptom};
pub use graph::{Graph, Neighbour};
pub(crate) use phrase::phrase;
pub use phrase::{Phrase, Term};

use crate::diff::Comparison;
use crate::model::{Case, Engine, Plan, Versions};

pub struct Explanation {
    /// The most important first.
    pub findings: Vec<Finding>,
    pub aftermath: Option<Aftermath>,
}

/// What the apply of a plan is likely to hit.
pub fn foresee(_plan: &Plan, _graph: &Graph, _versions: &Versions, _engine: Engine) -> Vec<Finding> {
    Vec::new()
}

/// All findings of a case. `graph` is that of plan A, and `foreseen` comes from the latest plan.
pub fn explain(
    _case: &Case<'_>,
    _graph: Option<&Graph>,
    _comparison: Option<&Comparison>,
    foreseen: &[Finding],
) -> Explanation {
    Explanation { findings: foreseen.to_vec(), aftermath: None }
}
