//! Which plans are the units of one run, which are one plan in two forms, and which are A and B.

use std::rc::Rc;

use super::inputs::Live;
use crate::diff::compare;
use crate::hash::HashSet;
use crate::model::{Address, Case, Change, Plan, PlanForm, UnitLabel};
use crate::report::LivePlan;

/// The plans that one command made: one for each unit.
#[derive(Default)]
pub struct Run {
    pub members: Vec<Member>,
    /// Those of all members but the last, so that a run of one plan needs no index.
    addresses: HashSet<Address>,
}

#[derive(Clone)]
pub struct Member {
    pub label: Option<UnitLabel>,
    pub live: Rc<LivePlan>,
}

/// The runs in the order of the inputs.
pub fn runs(inputs: &[&Live]) -> Vec<Run> {
    let given: Vec<Run> = inputs.iter().flat_map(|input| runs_in(input)).collect();
    // Someone who gives only the text and the JSON of a plan is asking whether they agree.
    let has_log = inputs.iter().flat_map(|input| &input.pieces).any(|piece| piece.has_log());
    let are_joinable = |one: &Member, other: &Member| one.live.plan().joined(other.live.plan()).is_some();
    if let [first, second] = &given[..]
        && !has_log
        && !first.members.iter().any(|one| second.members.iter().any(|other| are_joinable(one, other)))
    {
        return given;
    }
    let mut runs: Vec<Run> = Vec::new();
    for run in given {
        let earlier = runs.iter_mut().find(|earlier| run.members.iter().any(|it| earlier.twin_of(it).is_some()));
        let rest = match earlier {
            Some(earlier) => earlier.join(run),
            None => run,
        };
        runs.extend(Some(rest).filter(|rest| !rest.members.is_empty()));
    }
    runs
}

fn runs_in(input: &Live) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for live in &input.plans {
        let member = Member { label: live.evidence().label.clone(), live: Rc::clone(live) };
        if let Some((at, run)) = runs.iter_mut().find_map(|run| Some((run.twin_of(&member)?, run))) {
            run.members[at].take_twin(member);
        } else if runs.iter().flat_map(|run| &run.members).any(|earlier| member.is_reprint_of(earlier)) {
            // The logs of two jobs may each print the plan.
        } else if let Some(run) = runs.iter_mut().find(|run| run.has_room_for(&member)) {
            run.push(member);
        } else {
            runs.push(Run::default());
            runs.last_mut().expect("a run was just added").push(member);
        }
    }
    runs
}

impl Run {
    pub fn holds(&self, plan: &Rc<LivePlan>) -> bool {
        self.members.iter().any(|member| member.live.includes(plan))
    }

    fn push(&mut self, member: Member) {
        self.addresses.extend(self.members.last().into_iter().flat_map(Member::addresses).cloned());
        self.members.push(member);
    }

    fn has(&self, address: &Address) -> bool {
        self.addresses.contains(address) || self.members.last().is_some_and(|last| last.has(address))
    }

    /// Plans are units of one run if the input names them, or if they share no address.
    fn has_room_for(&self, member: &Member) -> bool {
        let names: Vec<_> = self.members.iter().filter_map(|ours| ours.label.as_ref()).collect();
        match &member.label {
            Some(label) if names.iter().any(|ours| ours.unit == label.unit) => false,
            Some(_) if !names.is_empty() => true,
            _ => !member.addresses().any(|address| self.has(address)),
        }
    }

    /// The position of the same plan in another form. Units may plan the same changes, so an equal name goes first.
    fn twin_of(&self, member: &Member) -> Option<usize> {
        let twins = self.members.iter().enumerate().filter(|(_, ours)| ours.is_twin_of(member));
        twins.min_by_key(|(_, ours)| ours.name() != member.name()).map(|(at, _)| at)
    }

    /// Takes in another account of this run, and returns the plans that do not fit in.
    fn join(&mut self, other: Self) -> Self {
        let mut rest = Self::default();
        for member in other.members {
            match self.twin_of(&member) {
                Some(at) => self.members[at].take_twin(member),
                None if self.has_room_for(&member) => self.push(member),
                None => rest.push(member),
            }
        }
        rest
    }
}

impl Member {
    pub fn name(&self) -> Option<&str> {
        self.label.as_ref().map(|label| label.unit.as_str())
    }

    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.live.plan().changes.iter().map(|change| &change.address)
    }

    pub fn has(&self, address: &Address) -> bool {
        self.live.plan().position(address).is_some()
    }

    /// Whether a tool that runs units gave the name, so that another name means another unit.
    pub fn has_sure_name(&self) -> bool {
        self.label.as_ref().is_some_and(|label| label.runner.is_some())
    }

    fn is_reprint_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.live.plan(), other.live.plan());
        self.label == other.label && [ours.form, theirs.form] == [PlanForm::Text; 2] && is_same_plan(ours, theirs)
    }

    fn is_twin_of(&self, other: &Self) -> bool {
        // Only names of one kind can be held against each other: a folder may not be named like its unit.
        let labels = self.label.as_ref().zip(other.label.as_ref());
        let are_apart = labels.is_some_and(|(ours, theirs)| ours.runner == theirs.runner && ours.unit != theirs.unit);
        let (ours, theirs) = (self.live.plan(), other.live.plan());
        !are_apart && (is_lesser_form(ours, theirs) || is_lesser_form(theirs, ours) || ours.joined(theirs).is_some())
    }

    /// Keeps the form that says more, or joins a binary plan and its JSON. It keeps the surer name.
    fn take_twin(&mut self, twin: Self) {
        if self.label.is_none() || twin.has_sure_name() {
            self.label = twin.label;
        }
        if let Some(joined) = self.live.plan().joined(twin.live.plan()) {
            // The binary plan's evidence has the versions of its lock file.
            let mut parts = [Rc::clone(&self.live), twin.live];
            parts.sort_by_key(|part| part.plan().binary.is_none());
            self.live = parts[0].combined(joined, &parts[1..]);
        } else if richness(twin.live.plan()) > richness(self.live.plan()) {
            self.live = twin.live;
        }
    }
}

fn richness(plan: &Plan) -> u8 {
    match plan.form {
        PlanForm::Stream => 0,
        PlanForm::Fragment | PlanForm::Text => 1,
        PlanForm::Json => 2,
    }
}

/// Whether `lesser` is the plan `full` in a form that says less, as text does beside JSON.
pub fn is_lesser_form(lesser: &Plan, full: &Plan) -> bool {
    richness(lesser) < richness(full) && is_same_plan(lesser, full)
}

fn is_same_plan(lesser: &Plan, full: &Plan) -> bool {
    let acts_alike = |change: &Change| {
        // The stream tells neither the key of a deposed object nor the order of a replacement.
        let is_alike =
            |twin: &Change| twin.action == change.action || twin.action.replaces() && change.action.replaces();
        change.deposed.is_some() || full.change(&change.address).is_some_and(is_alike)
    };
    let count = |plan: &Plan| plan.changes.iter().filter(|change| !change.is_idle()).count() + plan.invocations.len();
    let differs = || {
        let comparison = compare(&Case { plan: Some(lesser), replan: Some(full), ..Case::default() });
        comparison.is_some_and(|comparison| !comparison.resources.is_empty() || !comparison.invocations.is_empty())
    };
    lesser.changes.iter().all(acts_alike)
        && (lesser.form == PlanForm::Fragment || count(lesser) == count(full))
        && (lesser.form == PlanForm::Stream || !differs())
}
