//! An input once it is read, and which inputs make up an analysis.

use std::rc::Rc;

use crate::hash::HashMap;
use crate::input::{self, Content, Input};
use crate::model::{Change, Evidence, Plan, PlanForm};
use crate::protocol::{InputId, PlanSource, Setup};
use crate::redact::Secrets;
use crate::report::{self, LivePlan, Report};

pub enum Loaded {
    Evidence(Live),
    Report(Box<Report>),
    /// With the reason.
    Unusable(String),
}

pub struct Live {
    pub evidence: Rc<Evidence>,
    pub secrets: Rc<Secrets>,
    pub plans: Vec<Rc<LivePlan>>,
}

impl Loaded {
    pub fn read(content: Content) -> Self {
        let report = match input::read(content) {
            Ok(Input::Evidence(evidence)) => {
                let evidence = Rc::from(evidence);
                let (secrets, plans) = (Rc::new(Secrets::in_evidence(&evidence)), LivePlan::all_in(&evidence));
                return Self::Evidence(Live { evidence, secrets, plans });
            }
            Ok(Input::Report(json)) => report::from_json(&json),
            Ok(Input::Link(link)) => report::from_link(&link),
            Err(error) => return Self::Unusable(error.to_string()),
        };
        report.map_or_else(|error| Self::Unusable(error.to_string()), |report| Self::Report(Box::new(report)))
    }
}

/// The usable inputs, in order.
#[derive(Default)]
pub struct Selection<'a> {
    pub live: Vec<&'a Live>,
    /// The report to show, if there is nothing else. It cannot be combined: its values are masked and trimmed.
    pub shared: Option<(InputId, &'a Report)>,
    /// A, then B.
    pub plans: Vec<Rc<LivePlan>>,
    pub unused_plans: usize,
}

impl<'a> Selection<'a> {
    pub fn of(inputs: &'a HashMap<InputId, Loaded>, setup: &Setup) -> Self {
        let mut selection = Self::default();
        for id in &setup.inputs {
            match inputs.get(id) {
                Some(Loaded::Evidence(live)) => selection.live.push(live),
                Some(Loaded::Report(report)) => selection.shared = selection.shared.or(Some((*id, report))),
                Some(Loaded::Unusable(_)) | None => {}
            }
        }
        selection.shared.take_if(|_| !selection.live.is_empty());
        selection.plans =
            without_echoes(&selection.live.iter().flat_map(|live| live.plans.clone()).collect::<Vec<_>>());
        selection.unused_plans = selection.plans.drain(selection.plans.len().min(2)..).len();
        if setup.swapped {
            selection.plans.reverse();
        }
        selection
    }

    pub fn evidence(&self) -> Vec<&'a Evidence> {
        self.live.iter().map(|live| &*live.evidence).collect()
    }
}

pub fn source(plan: &Rc<LivePlan>, inputs: &HashMap<InputId, Loaded>) -> Option<PlanSource> {
    inputs.iter().find_map(|(&input, loaded)| {
        let Loaded::Evidence(live) = loaded else { return None };
        Some(PlanSource { input, position: live.plans.iter().position(|ours| Rc::ptr_eq(ours, plan))? })
    })
}

/// An apply log often prints the plan that it applies. Beside that plan's JSON this is no second plan, so the JSON
/// takes its place.
fn without_echoes(plans: &[Rc<LivePlan>]) -> Vec<Rc<LivePlan>> {
    let mut distinct: Vec<Rc<LivePlan>> = Vec::new();
    for plan in plans {
        let original = plans.iter().find(|original| is_echo(plan, original.plan())).unwrap_or(plan);
        if !distinct.iter().any(|seen| Rc::ptr_eq(seen, original)) {
            distinct.push(Rc::clone(original));
        }
    }
    distinct
}

fn is_echo(printed: &LivePlan, original: &Plan) -> bool {
    let (log, plan) = (printed.evidence(), printed.plan());
    let is_apply_log = !log.events.is_empty() || !log.diagnostics.is_empty() || log.apply_completed;
    let changes = |plan: &'_ Plan| plan.changes.iter().filter(|change| !change.is_idle()).count();
    let is_in_original = |change: &Change| {
        let twin = original.change(&change.address);
        change.deposed.is_some() || twin.is_some_and(|twin| twin.action == change.action)
    };
    is_apply_log
        && plan.form != PlanForm::Json
        && original.form == PlanForm::Json
        && (plan.form == PlanForm::Fragment || changes(plan) == changes(original))
        && plan.changes.iter().all(is_in_original)
}
