//! What was found in each input.

use std::rc::Rc;

use super::inputs::{Live, Loaded, Selection};
use super::versions::label;
use crate::model::{Component, Plan, PlanForm, VersionSource};
use crate::protocol::{InputChip, InputId};
use crate::respond::words::{counted, prose};

const VERSIONS_NAMED: usize = 3;
const NOT_COMBINED: &str = "A shared report cannot be combined with other inputs. Open it on its own.";

pub fn chip(id: InputId, input: &Loaded, selection: &Selection<'_>) -> InputChip {
    let blank = InputChip { id, role: String::new(), found: Vec::new(), error: None };
    match input {
        Loaded::Evidence(live) => InputChip { role: role(live, selection), found: found(live), ..blank },
        Loaded::Report(_) if selection.shared.is_some_and(|(shown, _)| shown == id) => {
            InputChip { found: vec!["shared report".into()], ..blank }
        }
        Loaded::Report(_) => InputChip { error: Some(prose(NOT_COMBINED)), ..blank },
        Loaded::Unusable(why) => InputChip { error: Some(prose(why)), ..blank },
    }
}

fn role(live: &Live, selection: &Selection<'_>) -> String {
    let roles = selection.plans.iter().zip(["A", "B"]).filter(|_| selection.plans.len() == 2);
    let ours = roles.filter(|(plan, _)| live.plans.iter().any(|ours| Rc::ptr_eq(ours, plan)));
    ours.map(|(_, role)| role).collect::<Vec<_>>().join(", ")
}

fn found(live: &Live) -> Vec<String> {
    let evidence = &live.evidence;
    let mut found = evidence.plans.iter().map(plan).collect::<Vec<_>>();
    let counts = [
        (evidence.diagnostics.len(), "error"),
        (evidence.other_errors.len(), "other error"),
        (evidence.tolerated.len(), "provider warning"),
    ];
    found.extend(counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)));
    found.extend((!evidence.events.is_empty() || evidence.apply_completed).then(|| "apply log".into()));
    found.extend(evidence.schemas.as_ref().map(|schemas| format!("schemas of {}", counted(schemas.0.len(), "type"))));

    let engine = evidence.engine.unwrap_or_default();
    let mut versions = Vec::new();
    // Every plan names its engine, so that is no news.
    for seen in
        evidence.versions.iter().filter(|it| (&it.component, it.source) != (&Component::Engine, VersionSource::Plan))
    {
        let version = format!("{} {}", label(&seen.component, engine), seen.version);
        if !versions.contains(&version) {
            versions.push(version);
        }
    }
    let more = versions.drain(versions.len().min(VERSIONS_NAMED)..).len();
    found.extend(versions.into_iter().chain((more > 0).then(|| counted(more, "more version"))));
    if found.is_empty() { vec!["log without errors".into()] } else { found }
}

fn plan(plan: &Plan) -> String {
    let (form, noun) = match plan.form {
        PlanForm::Json => ("plan", "resource"),
        PlanForm::Text => ("plan text", "change"),
        PlanForm::Fragment => ("part of a plan", "change"),
        PlanForm::Stream => ("plan log", "change"),
    };
    format!("{form}, {}", counted(plan.changes.len(), noun))
}
