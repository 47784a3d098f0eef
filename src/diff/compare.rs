//! Matches the changes of two plans, and judges each pair.

use std::borrow::Cow;

use super::applied::was_applied;
use super::reconcile::{Reconciled, reconcile};
use super::rules::{Types, check_action, check_object};
use super::{Aspect, Compared, Comparison, Relation, Status, Warning};
use crate::hash::HashMap;
use crate::limits::LimitsHit;
use crate::model::{Action, Case, Change, Import, Path, Plan, PlanForm, RawSide, Sides, Value};

/// Below this share of resources in common, two plans are probably of different configurations.
const MIN_OVERLAP_PERCENT: usize = 25;

/// Plan A against plan B, if the case has both.
pub fn compare(case: &Case<'_>) -> Option<Comparison> {
    let (a, b) = case.plan.zip(case.replan)?;
    let limits = LimitsHit::default();
    // The stream has no values to fill a text in with.
    let has_values = a.form != PlanForm::Stream && b.form != PlanForm::Stream;
    let are_text = [a, b].map(|plan| has_values && matches!(plan.form, PlanForm::Text | PlanForm::Fragment));
    let judge = Judge { are_text, are_binary: [a, b].map(|plan| plan.binary.is_some()), limits: &limits };
    let pair_up = |ours, theirs| pair_up(ours, theirs, are_text.contains(&true));
    let pairs = pair_up(&a.changes, &b.changes);
    let shared = pairs.iter().filter(|(in_a, in_b)| in_a.is_some() && in_b.is_some()).count();
    let differing = |ours: &[Change], theirs: &[Change], (in_a, in_b): Pair, case: Option<&Case<'_>>| {
        let judged = match (in_a.map(|at| &ours[at]), in_b.map(|at| &theirs[at])) {
            (Some(ours), Some(theirs)) => judge.changed(ours, theirs, || case.map(|case| types(ours, case))),
            (Some(ours), None) => one_sided(Status::Removed, ours, b),
            (None, theirs) => one_sided(Status::Added, theirs?, a),
        };
        Some(Compared { a: in_a, b: in_b, ..judged? })
    };
    let resources: Vec<_> =
        pairs.iter().filter_map(|&pair| differing(&a.changes, &b.changes, pair, Some(case))).collect();
    let unjudged = |ours, theirs| -> Vec<_> {
        pair_up(ours, theirs).into_iter().filter_map(|pair| differing(ours, theirs, pair, None)).collect()
    };
    // Text names a check without its module, and a fragment may end before its warnings.
    let lists_checks = a.form == PlanForm::Json && b.form == PlanForm::Json;
    Some(Comparison {
        relation: relation(&resources, a, b),
        warnings: warnings(a, b, shared),
        same: shared - resources.iter().filter(|resource| resource.status == Status::Changed).count(),
        outputs: unjudged(&a.outputs, &b.outputs),
        invocations: unjudged(&a.invocations, &b.invocations),
        failed_checks: if lists_checks { unjudged(&a.failed_checks, &b.failed_checks) } else { Vec::new() },
        resources,
        limits: limits.to_set(),
    })
}

/// A position in A and one in B.
type Pair = (Option<usize>, Option<usize>);

fn pair_up<'a>(a: &'a [Change], b: &'a [Change], has_text: bool) -> Vec<Pair> {
    let key = |change: &'a Change| {
        let (address, deposed, trigger) = change.key();
        // Text may print an action without its instance key.
        (if has_text && trigger.is_some() { change.address.without_key() } else { address }, deposed, trigger)
    };
    let mut unpaired: HashMap<_, _> = b.iter().enumerate().rev().map(|(at, change)| (key(change), at)).collect();
    // An action may be invoked twice for one change. Its repeats are paired in order.
    let repeats = b.iter().enumerate().filter(|(at, change)| unpaired[&key(change)] != *at);
    let mut repeats: Vec<_> = repeats.map(|(at, change)| (key(change), at)).collect();
    let mut partner = |key| {
        unpaired.remove(&key).or_else(|| Some(repeats.remove(repeats.iter().position(|(other, _)| *other == key)?).1))
    };
    let mut pairs: Vec<Pair> = a.iter().enumerate().map(|(at, change)| (Some(at), partner(key(change)))).collect();
    let mut is_paired = vec![false; b.len()];
    pairs.iter().filter_map(|pair| pair.1).for_each(|at| is_paired[at] = true);
    pairs.extend((0..b.len()).filter(|&at| !is_paired[at]).map(|at| (None, Some(at))));
    pairs
}

fn blank(status: Status) -> Compared {
    let (a, b, aspects, applied, violations, surprises, reconciled) = Default::default();
    Compared { a, b, status, aspects, applied, violations, surprises, reconciled }
}

/// A change that the `other` plan lacks. That is a difference only if it would have been listed there.
fn one_sided(status: Status, change: &Change, other: &Plan) -> Option<Compared> {
    let would_be_listed = match other.form {
        PlanForm::Json => true,
        PlanForm::Text | PlanForm::Stream => !change.is_idle() && change.action != Action::Open,
        PlanForm::Fragment => false,
    };
    // A whole plan lists every object in its state, so one that it lacks is gone.
    let lists_its_state = other.form == PlanForm::Json && !other.incomplete && !other.errored;
    let applied =
        status == Status::Removed && lists_its_state && matches!(change.action, Action::Delete | Action::Forget);
    would_be_listed.then(|| Compared { applied, ..blank(status) })
}

/// Holds the changes of one plan against those of another.
struct Judge<'a> {
    /// Whether A and B are plan text, which hides what does not change.
    are_text: [bool; 2],
    are_binary: [bool; 2],
    limits: &'a LimitsHit,
}

impl Judge<'_> {
    /// Without types the changes are no resources, so no rule applies.
    fn changed<'a>(&self, a: &Change, b: &Change, types: impl FnOnce() -> Option<Types<'a>>) -> Option<Compared> {
        if a.action == b.action && spelt_alike(a, b) == [true; 2] && have_same_origin(a, b) {
            return None;
        }
        let with_numbers =
            |at: usize, ours, theirs| self.are_binary[at].then(|| super::decimals::as_in(ours, theirs)).flatten();
        match (with_numbers(0, a, b), with_numbers(1, b, a)) {
            (None, None) => self.differing(a, b, types),
            (ours, theirs) => {
                let both = Box::new([ours.unwrap_or_else(|| a.clone()), theirs.unwrap_or_else(|| b.clone())]);
                let compared = self.differing(&both[0], &both[1], types)?;
                Some(Compared { reconciled: compared.reconciled.or(Some(both)), ..compared })
            }
        }
    }

    fn differing<'a>(&self, a: &Change, b: &Change, types: impl FnOnce() -> Option<Types<'a>>) -> Option<Compared> {
        let raw = a.values.raw().zip(b.values.raw());
        let [same_before, same_after] = spelt_alike(a, b);
        let same_origin = have_same_origin(a, b);
        let reconciled = self.are_text.contains(&true).then(|| reconcile([a, b], self.are_text, self.limits));
        let [ours, theirs] = match (&reconciled, raw.filter(|_| same_before)) {
            (Some(both), _) => both.changes.each_ref().map(|change| change.values.peek()),
            // The usual case, in which only the results need to be parsed.
            (None, Some((a, b))) => [a, b].map(result_only),
            (None, None) => [a, b].map(|change| change.values.peek()),
        };
        let other_state = !same_before && ours.before.differs(&theirs.before);
        let applied = match &reconciled {
            Some(both) => both.applied,
            None => other_state && was_applied(a.action, &ours, b.action, &theirs),
        };
        let differs_unseen = reconciled.as_ref().is_some_and(Reconciled::differs_unseen);
        let aspects = [
            (Aspect::Action, a.action != b.action),
            (Aspect::PriorState, other_state || applied),
            (Aspect::PlannedResult, differs_unseen || !same_after && ours.after.differs(&theirs.after)),
            (Aspect::Origin, !same_origin),
        ];
        let aspects: Vec<_> = aspects.into_iter().filter_map(|(aspect, differs)| differs.then_some(aspect)).collect();
        if aspects.is_empty() {
            return None;
        }
        let mut compared = Compared { aspects, applied, ..blank(Status::Changed) };
        match types() {
            Some(types) if applied => {
                compared.surprises = check_object(&ours.after, &theirs.before, types, self.limits);
            }
            Some(types) => {
                let mut violations = check_object(&ours.after, &theirs.after, types, self.limits);
                // What was filled in holds only if the two plans start from one state.
                let is_shown =
                    |path: &Path| [a, b].iter().all(|it| it.values.peek_after().at(path) != Some(&Value::NotShown));
                violations.iter_mut().filter(|_| reconciled.is_some()).for_each(|it| it.certain &= is_shown(&it.path));
                compared.violations = check_action(a.action, b.action).into_iter().chain(violations).collect();
            }
            None => {}
        }
        drop((ours, theirs));
        Some(Compared { reconciled: reconciled.map(|both| Box::new(both.changes)), ..compared })
    }
}

/// Whether the text alone shows the two `before`, and the two `after`, to be equal.
fn spelt_alike(a: &Change, b: &Change) -> [bool; 2] {
    let raw = a.values.raw().zip(b.values.raw());
    [0, 1].map(|side| raw.is_some_and(|(a, b)| a[side].is_spelt_like(&b[side])))
}

fn have_same_origin(a: &Change, b: &Change) -> bool {
    a.moved_from == b.moved_from && !imports_differ(a.import.as_ref(), b.import.as_ref())
}

/// Plan text does not always say what is imported.
fn imports_differ(a: Option<&Import>, b: Option<&Import>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return a.is_some() != b.is_some() };
    let ids = a.id.as_ref().zip(b.id.as_ref());
    let identities = a.identity.as_ref().zip(b.identity.as_ref());
    let is_named = |import: &Import| import.id.is_some() || import.identity.is_some();
    let are_named_apart = ids.is_none() && identities.is_none() && is_named(a) && is_named(b);
    are_named_apart || ids.is_some_and(|(a, b)| a != b) || identities.is_some_and(|(a, b)| a.differs(b))
}

fn result_only([_, after]: &[RawSide; 2]) -> Cow<'_, Sides> {
    Cow::Owned(Sides { before: Value::NotShown, after: after.parse() })
}

fn types<'a>(change: &Change, case: &Case<'a>) -> Types<'a> {
    let resource_type = change.address.resource_type();
    match case.schema(resource_type) {
        Some(block) if change.action != Action::Read => Types::Schema(block),
        // The engine's own resource takes values of any type.
        _ if resource_type == "terraform_data" => Types::GuessedDynamic,
        _ => Types::Guessed,
    }
}

fn relation(resources: &[Compared], a: &Plan, b: &Plan) -> Relation {
    let is_in_state =
        |plan: &Plan, at: Option<usize>| at.is_some_and(|at| !plan.changes[at].values.peek_before().is_null());
    let has_other_state = |resource: &Compared| match resource.status {
        Status::Changed => resource.aspects.contains(&Aspect::PriorState),
        Status::Added => a.form == PlanForm::Json && !a.incomplete && is_in_state(b, resource.b),
        Status::Removed => b.form == PlanForm::Json && !b.incomplete && is_in_state(a, resource.a),
    };
    let is_half_replaced = |resource: &Compared| {
        let actions =
            resource.a.zip(resource.b).map(|(ours, theirs)| (a.changes[ours].action, b.changes[theirs].action));
        actions == Some((Action::DeleteThenCreate, Action::Create))
    };
    if resources.iter().any(|resource| resource.applied || is_half_replaced(resource)) {
        Relation::AfterApply
    } else if resources.iter().any(has_other_state) {
        Relation::OtherState
    } else {
        Relation::SameState
    }
}

fn warnings(a: &Plan, b: &Plan, shared: usize) -> Vec<Warning> {
    let are_json = a.form == PlanForm::Json && b.form == PlanForm::Json;
    let (fewer, more) = (a.changes.len().min(b.changes.len()), a.changes.len().max(b.changes.len()));
    // Text lists only what changes, so it can be held only against the shorter list.
    let expected = if are_json { more } else { fewer };
    [
        // The engine writes timestamps in UTC, so they sort as text.
        (Warning::Swapped, a.timestamp.as_ref().zip(b.timestamp.as_ref()).is_some_and(|(a, b)| b < a)),
        (Warning::BarelyOverlap, fewer > 0 && shared * 100 < expected * MIN_OVERLAP_PERCENT),
        (Warning::OnlyWhatBothShow, !are_json),
    ]
    .into_iter()
    .filter_map(|(warning, holds)| holds.then_some(warning))
    .collect()
}
