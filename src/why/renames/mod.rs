//! Destroys and creates that are one object under two addresses.
//!
//! [`candidates`] says how well a create describes an old object, [`pairing`] picks the pairs, and [`blocks`] writes
//! the fewest `moved` blocks for them.

mod blocks;
mod candidates;
mod pairing;

use std::rc::Rc;

use self::candidates::Grade;
use self::pairing::{Pair, Tie};
use super::changes::namesakes;
use super::inquiry::Inquiry;
use super::reason::{Reason, Start, Upstream};
use super::{Advice, Avoidable, Rename};
use crate::explain::{block_of, phrase};
use crate::hash::HashMap;
use crate::model::{Address, Path, Plan, WhyKind};

/// All by positions among the plan's changes.
#[derive(Default)]
pub struct Renames {
    old_halves: HashMap<usize, usize>,
    new_halves: HashMap<usize, usize>,
    reasons: HashMap<usize, Reason>,
}

impl Renames {
    /// Only the changes that pass `is_free` are paired.
    pub fn find<'a>(inquiry: &'a Inquiry<'a>, is_free: impl Fn(usize) -> bool) -> Self {
        let (pairs, ties) = pairing::pair(inquiry, is_free);
        let mut renames = Self::default();
        let blocks = blocks::fewest(inquiry, &pairs);
        let keys: Vec<_> = blocks.iter().map(|covered| cause_key(inquiry, covered, &pairs[covered.pairs[0]])).collect();
        let mut of_cause: HashMap<&str, Vec<&blocks::Covered>> = HashMap::default();
        keys.iter().zip(&blocks).for_each(|(key, covered)| of_cause.entry(key).or_default().push(covered));
        for (key, blocks) in of_cause {
            let start = Rc::new(start(key, &blocks));
            blocks.iter().flat_map(|covered| &covered.pairs).for_each(|&at| renames.add(inquiry, &pairs[at], &start));
        }
        ties.iter().for_each(|tie| renames.add_tie(inquiry, tie));
        renames
    }

    fn add(&mut self, inquiry: &Inquiry<'_>, &Pair { old, new, grade }: &Pair, start: &Rc<Start>) {
        let [from, to] = [old, new].map(|position| &inquiry.change(position).address);
        let (avoidable, remark) = match grade {
            Grade::Edited => (Avoidable::Maybe, ", though some arguments differ"),
            _ => (Avoidable::Yes, ""),
        };
        let gone = Reason::starting(Rc::clone(start), phrase!("it is now called {}", to) + phrase!(remark));
        let come = Reason::following(
            Upstream::new(old, Path::default(), WhyKind::Renamed),
            phrase!("it is {} under a new address", from),
        );
        self.reasons.extend([(old, gone.avoidable(avoidable)), (new, come)]);
        self.old_halves.insert(new, old);
        self.new_halves.insert(old, new);
    }

    fn add_tie(&mut self, inquiry: &Inquiry<'_>, Tie { old, new }: &Tie) {
        let [from, to] = [old[0], new[0]].map(|position| &inquiry.change(position).address);
        let summary = phrase!("{} may have been renamed to {}, but another pairing fits just as well", from, to);
        let text = phrase!(
            "The plan cannot tell which of these {} old and {} new objects belong together, so no move is offered. If you know, write a `moved` block for each pair.",
            old.len(),
            new.len()
        );
        let advice = Some(Advice::new("renamed-without-moved", text).into());
        let start = Rc::new(Start {
            speaks_for_all: true,
            advice,
            ..Start::new(WhyKind::Renamed, format!("tie {from}"), summary)
        });
        for (positions, other) in [(old, to), (new, from)] {
            let because = phrase!("it may be the same object as {} or one like it", other);
            let reason = Reason::starting(Rc::clone(&start), because).avoidable(Avoidable::Maybe);
            self.reasons.extend(positions.iter().map(|&position| (position, reason.clone())));
        }
    }

    pub fn reason(&self, position: usize) -> Option<&Reason> {
        self.reasons.get(&position)
    }

    pub fn old_half(&self, create: usize) -> Option<usize> {
        self.old_halves.get(&create).copied()
    }

    pub fn new_half(&self, destroy: usize) -> Option<usize> {
        self.new_halves.get(&destroy).copied()
    }

    /// In the order of the plan.
    pub fn moves(&self, plan: &Plan) -> Vec<Rename> {
        let address = |position: usize| plan.changes[position].address.clone();
        let rename = |old| Some(Rename { unit: None, from: address(old), to: address(self.new_half(old)?) });
        (0..plan.changes.len()).filter_map(rename).collect()
    }
}

/// The same for the blocks that one refactoring needs.
fn cause_key(inquiry: &Inquiry<'_>, covered: &blocks::Covered, first: &Pair) -> String {
    let [from, to] = [first.old, first.new].map(|position| &inquiry.change(position).address);
    let ends = if covered.block.from.as_str().len() <= from.module().len() {
        [&covered.block.from, &covered.block.to].map(block_of)
    } else if from.module() == to.module() {
        [from, to].map(namesakes)
    } else {
        [from, to].map(|address| block_of(&Address::new(address.module())))
    };
    ends.join(" to ")
}

fn start(key: &str, blocks: &[&blocks::Covered]) -> Start {
    let first = &blocks[0].block;
    let summary = phrase!("{} is now {}, and no `moved` block says so", first.from, first.to);
    let text = if blocks.len() == 1 {
        phrase!("Add this block, and the engine moves what it would destroy and create.")
    } else {
        phrase!("Add these blocks, and the engine moves what it would destroy and create.")
    };
    let moved = blocks.iter().map(|covered| covered.block.clone()).collect();
    Start {
        speaks_for_all: blocks.len() == 1,
        advice: Some(Advice { moved, ..Advice::new("renamed-without-moved", text) }.into()),
        ..Start::new(WhyKind::Renamed, key, summary)
    }
}
