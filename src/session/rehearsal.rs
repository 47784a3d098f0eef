//! Rehearses the plan of the latest analysis, so that the next one has the answers.

use std::io;
use std::rc::Rc;

use super::Session;
use crate::model::Plan;
use crate::rehearse::{Stage, rehearse};

impl Session {
    pub(crate) fn rehearse(&self, stage: &mut dyn Stage) -> io::Result<()> {
        let report = self.responder.as_ref().map(|responder| &responder.report);
        let plans: Vec<_> = report.iter().flat_map(|report| report.latest_live_plans()).collect();
        match (&plans[..], report) {
            ([live], Some(report)) => {
                let rehearsal = rehearse(&with_files(live.plan()), report.engine(), stage)?;
                live.rehearsal.get_or_init(|| rehearsal);
                Ok(())
            }
            ([_, _, ..], _) => Err(io::Error::other("It takes one unit at a time: run it in each unit's directory.")),
            _ => Err(io::Error::other("It needs a plan, and these inputs have none.")),
        }
    }
}

/// A binary plan lacks the templates and other files that its sources read. They are where the rehearsal is run.
#[cfg(not(target_arch = "wasm32"))]
fn with_files(plan: &Plan) -> Rc<Plan> {
    let modules = plan.configuration.sources.iter().flat_map(|sources| sources.directories());
    let (listing, mut plan) = (crate::disk::list_working_directory(modules), plan.clone());
    plan.configuration.files = crate::model::Files::new(listing.into(), "", "");
    plan.into()
}

#[cfg(target_arch = "wasm32")]
fn with_files(plan: &Plan) -> Rc<Plan> {
    plan.clone().into()
}
