//! Follows the direct reasons to where they start, and gathers the changes of each cause in a tree.

use std::rc::Rc;

use super::edits::{Edit, Judge};
use super::inquiry::Inquiry;
use super::reason::{Ground, Note, Reason, Start, Upstream};
use super::words::edit_start;
use super::{Account, Advice, Avoidable, Cause, Effect};
use crate::hash::{HashMap, HashSet};
use crate::model::{Action, Address, Change, Location, Mode, Plan, PlanForm, Step, Why, WhyKind};
use crate::phrase::phrase;

/// A change inherits this many starts at most. Without a cap, a hub would hand all of its own to all that use it.
const MOST_THREADS: usize = 32;
/// Of one cause.
const MOST_ADVICE: usize = 5;

/// One way from a change back to a start.
#[derive(Clone)]
struct Thread {
    cause: usize,
    origin: Option<Address>,
    kind: Option<WhyKind>,
    /// The change's own attribute that it explains, unless it explains all.
    attribute: Option<Step>,
    is_incidental: bool,
    avoidable: Avoidable,
    /// How to cut a link on the way.
    advice: Option<Rc<Advice>>,
    /// The change's position among the effects of the cause.
    effect: usize,
}

struct Group {
    lead: Rc<Start>,
    /// How many changes start it.
    starts: usize,
    advice: Vec<Rc<Advice>>,
    effects: Vec<Effect>,
    notes: Vec<Rc<Note>>,
}

struct Chains<'a> {
    plan: &'a Plan,
    judge: Judge<'a>,
    groups: Vec<Group>,
    by_key: HashMap<(Option<WhyKind>, String), usize>,
    /// For each change. Empty until it has been followed.
    threads: Vec<Vec<Thread>>,
    /// The cause, origin, attribute and avoidability of each thread of the change that is being followed.
    distinct: HashSet<(usize, Option<Address>, Option<Step>, Avoidable)>,
    is_partial: bool,
}

/// `reasons` has those of each of the plan's changes.
pub fn follow<'a>(inquiry: &'a Inquiry<'a>, reasons: &[Vec<Reason>]) -> Account {
    let (plan, threads) = (inquiry.plan, vec![Vec::new(); reasons.len()]);
    let judge = Judge::new(inquiry, reasons.iter().flatten().filter_map(Reason::edit));
    let (groups, by_key, distinct) = Default::default();
    let mut chains = Chains { plan, judge, groups, by_key, threads, distinct, is_partial: false };
    for position in upstream_first(reasons).into_iter().filter(|&position| is_followed(&plan.changes[position])) {
        chains.add(position, &reasons[position]);
    }
    let whys = plan.changes.iter().zip(&chains.threads).map(|(change, threads)| why(change, threads)).collect();
    let is_of_resources = |group: &Group| group.effects.iter().any(|effect| effect.address.mode() == Mode::Managed);
    let causes = chains.groups.into_iter().filter(is_of_resources).map(|group| cause(plan, group)).collect();
    Account { causes, whys, moves: Vec::new(), is_partial: chains.is_partial }
}

fn is_followed(change: &Change) -> bool {
    change.action == Action::Read || !change.is_idle() && change.address.mode() == Mode::Managed
}

/// Every position, each after those that it comes from. A cycle, which only guesses can make, is cut anywhere.
fn upstream_first(reasons: &[Vec<Reason>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; reasons.len()]);
    for first in 0..reasons.len() {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let mut path = vec![(first, reasons[first].iter())];
        while let Some((position, rest)) = path.last_mut() {
            let mut upstream = rest.filter_map(Reason::upstream).map(|upstream| upstream.position);
            if let Some(next) = upstream.find(|&next| !is_seen[next]) {
                is_seen[next] = true;
                path.push((next, reasons[next].iter()));
            } else {
                order.push(*position);
                path.pop();
            }
        }
    }
    order
}

impl Chains<'_> {
    fn add(&mut self, position: usize, reasons: &[Reason]) {
        self.distinct = HashSet::default();
        let is_guess = |reason: &Reason| reason.upstream().is_some_and(|upstream| upstream.is_guess);
        let guesses = reasons.iter().filter(|reason| is_guess(reason)).filter_map(Reason::upstream);
        let mut causes = guesses.flat_map(|upstream| self.inherited(upstream)).map(|thread| thread.cause);
        let guesses_agree = causes.next().is_some_and(|first| causes.all(|cause| cause == first));
        // These starts only stand in for a guess that does not hold.
        let is_stand_in = |reason: &Reason| matches!(&reason.ground, Ground::Start(start) if matches!(start.kind, Some(WhyKind::Triggered | WhyKind::ValueChanged)));
        let mut kept: Vec<_> =
            reasons.iter().filter(|it| if guesses_agree { !is_stand_in(it) } else { !is_guess(it) }).collect();
        kept.sort_by_key(|reason| (reason.is_incidental, matches!(reason.ground, Ground::Edit(_))));
        for reason in kept {
            match &reason.ground {
                Ground::Start(start) => self.start(position, reason, start),
                Ground::Edit(edit) => self.edit(position, reason, edit),
                Ground::Upstream(upstream) => self.inherit(position, reason, upstream),
            }
        }
        if self.threads[position].iter().all(|thread| thread.is_incidental) {
            self.unexplained(position);
        }
        self.decide_avoidable(position);
    }

    /// An edit that has already reached the change through another one does not start a second chain here.
    fn edit(&mut self, position: usize, reason: &Reason, edit: &Edit) {
        let start = Rc::new(edit_start(edit, &self.judge.attribute(edit)));
        let cause = self.by_key.get(&(start.kind, start.key.clone())).copied();
        let mut inherited =
            self.threads[position].iter().filter(|it| self.groups[it.cause].effects[it.effect].parent.is_some());
        // Behind a local that no input defines, there may be that very edit.
        let may_be_inherited = edit.is_hidden && inherited.clone().next().is_some();
        if !inherited.any(|thread| Some(thread.cause) == cause) {
            let known = self.threads[position].len();
            self.start(position, reason, &start);
            self.threads[position][known..]
                .iter_mut()
                .filter(|_| may_be_inherited)
                .for_each(|thread| thread.origin = None);
        }
    }

    fn start(&mut self, position: usize, reason: &Reason, start: &Rc<Start>) {
        let cause = *self.by_key.entry((start.kind, start.key.clone())).or_insert_with(|| {
            let (advice, effects, notes) = Default::default();
            self.groups.push(Group { lead: Rc::clone(start), starts: 0, advice, effects, notes });
            self.groups.len() - 1
        });
        let group = &mut self.groups[cause];
        if start.weight > group.lead.weight {
            group.lead = Rc::clone(start);
        }
        let is_new = |note: &Rc<Note>| group.notes.iter().all(|known| known.advice.pattern != note.advice.pattern);
        group.notes.extend(reason.note.clone().filter(is_new));
        let address = &self.plan.changes[position].address;
        let is_placed = !matches!(start.kind, None | Some(WhyKind::Triggered | WhyKind::DeferredRead));
        let thread = Thread {
            cause,
            origin: is_placed.then(|| start.origin.as_ref().unwrap_or(address).clone()),
            kind: start.kind,
            attribute: reason.path.first().cloned(),
            is_incidental: reason.is_incidental,
            avoidable: reason.avoidable,
            advice: None,
            effect: 0,
        };
        self.add_thread(position, reason, thread, None);
    }

    /// The threads of another change that bear on the attribute which is used of it.
    fn inherited(&self, upstream: &Upstream) -> Vec<Thread> {
        let all = &self.threads[upstream.position];
        let is_of_attribute =
            |thread: &Thread| thread.attribute.is_some() && thread.attribute.as_ref() == upstream.path.first();
        let has_own = all.iter().any(is_of_attribute);
        all.iter()
            .filter(|thread| if has_own { is_of_attribute(thread) } else { !thread.is_incidental })
            .cloned()
            .collect()
    }

    fn inherit(&mut self, position: usize, reason: &Reason, upstream: &Upstream) {
        for from in self.inherited(upstream) {
            if self.threads[position].len() >= MOST_THREADS {
                self.is_partial |= !self.threads[position].iter().any(|thread| thread.cause == from.cause);
                continue;
            }
            let is_cut_here = upstream.advice.is_some() && reason.avoidable > from.avoidable;
            let thread = Thread {
                origin: if upstream.kind == WhyKind::Renamed {
                    Some(self.plan.changes[position].address.clone())
                } else {
                    from.origin
                },
                kind: Some(upstream.kind),
                attribute: reason.path.first().cloned(),
                is_incidental: reason.is_incidental,
                avoidable: if is_cut_here { reason.avoidable } else { from.avoidable.min(reason.avoidable) },
                advice: if is_cut_here { upstream.advice.clone() } else { from.advice },
                ..from
            };
            self.add_thread(position, reason, thread, Some(from.effect));
        }
    }

    /// Adds a thread, and puts the change into the tree of its cause if it is not there yet.
    fn add_thread(&mut self, position: usize, reason: &Reason, mut thread: Thread, parent: Option<usize>) {
        let (change, group) = (&self.plan.changes[position], &mut self.groups[thread.cause]);
        if group.effects.last().is_none_or(|last| (&last.address, &last.deposed) != (&change.address, &change.deposed))
        {
            group.starts += usize::from(parent.is_none());
            group.effects.push(Effect {
                address: change.address.clone(),
                deposed: change.deposed.clone(),
                parent,
                because: reason.because.clone(),
                incidental: thread.is_incidental,
                avoidable: Avoidable::No,
            });
        }
        thread.effect = group.effects.len() - 1;
        if self.distinct.insert((thread.cause, thread.origin.clone(), thread.attribute.clone(), thread.avoidable)) {
            self.threads[position].push(thread);
        }
    }

    fn unexplained(&mut self, position: usize) {
        let change = &self.plan.changes[position];
        let what_helps = match self.plan.form {
            _ if self.plan.binary.is_some() => None,
            PlanForm::Json => Some("The binary plan, which holds the sources, may show it."),
            _ => Some("The binary plan or its JSON, which have the references, may show it."),
        };
        let start = Start {
            summary: phrase!("It is not known why {} changes", change.address),
            weight: u8::from(change.address.mode() == Mode::Managed),
            details: what_helps.map(|text| phrase!(text)).into_iter().collect(),
            ..Start::default()
        };
        let because = match change.replace_paths.iter().find_map(|path| path.names().next()) {
            Some(name) => phrase!("its {} forces a replacement, for a reason that is not known", name),
            None => phrase!("of something that this input does not show"),
        };
        let start = Rc::new(start);
        self.start(position, &Reason::starting(Rc::clone(&start), because), &start);
    }

    /// A change can be avoided only if all that decides it can.
    fn decide_avoidable(&mut self, position: usize) {
        let deciding = || self.threads[position].iter().filter(|thread| !thread.is_incidental);
        let avoidable = deciding().map(|thread| thread.avoidable).min().unwrap_or_default();
        for thread in deciding() {
            let group = &mut self.groups[thread.cause];
            group.effects[thread.effect].avoidable = avoidable;
            let helps = self.plan.changes[position].action != Action::Read && group.advice.len() < MOST_ADVICE;
            if let Some(advice) = thread.advice.as_ref().filter(|advice| helps && !group.advice.contains(advice)) {
                group.advice.push(Rc::clone(advice));
            }
        }
    }
}

fn why(change: &Change, threads: &[Thread]) -> Option<Why> {
    let deciding = || threads.iter().filter(|thread| !thread.is_incidental);
    let mut origins: Vec<_> = deciding().filter_map(|thread| thread.origin.clone()).collect();
    origins.sort();
    origins.dedup();
    let is_asked = change.address.mode() == Mode::Managed && !change.is_idle();
    is_asked.then(|| Why { kind: deciding().find_map(|thread| thread.kind), origins })
}

fn cause(plan: &Plan, Group { lead, starts, advice, effects, notes }: Group) -> Cause {
    let Start { kind, summary, speaks_for_all, sample, mut details, place, advice: own, .. } =
        Rc::unwrap_or_clone(lead);
    match starts.saturating_sub(1) {
        _ if speaks_for_all => {}
        0 => {}
        1 => details.insert(0, phrase!("The same goes for one more resource.")),
        more => details.insert(0, phrase!("The same goes for {} more resources.", more)),
    }
    let foreign = effects.first().and_then(|start| plan.configuration.foreign_module(&start.address));
    details.extend(notes.iter().flat_map(|note| note.details.clone()));
    // The fixes of a trap are more exact than those for a whole kind of cause.
    let own = own.filter(|_| notes.is_empty()).map(Rc::unwrap_or_clone).map(|own| match (kind, foreign) {
        (Some(WhyKind::Perpetual | WhyKind::Drift), Some(module)) => own.in_foreign_module(module),
        _ => own,
    });
    let more = notes.iter().map(|note| Rc::clone(&note.advice)).chain(advice);
    let advice = own.into_iter().chain(more.map(Rc::unwrap_or_clone)).collect();
    Cause { unit: None, kind, summary, sample, details, location: place.as_ref().map(Location::of), advice, effects }
}
