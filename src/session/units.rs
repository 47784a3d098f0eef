//! Sorts the evidence by unit: each gets its plans A and B, and the errors that are its own.

use std::cmp::Reverse;
use std::rc::Rc;

use super::runs::{Member, Run};
use crate::hash::HashMap;
use crate::live::{LivePlan, LiveUnit};
use crate::model::{Address, Case, Diagnostic, Evidence, Unit, UnitLabel};

/// A unit with its evidence.
pub struct Sorted<'a> {
    pub live: LiveUnit,
    pub case: Case<'a>,
    /// The user gave a plan B that takes the place of A, so gates leave out A.
    pub is_a_superseded: bool,
}

/// A unit while the evidence is being sorted.
#[derive(Default)]
struct Draft<'a> {
    label: Option<UnitLabel>,
    plans: [Option<Rc<LivePlan>>; 2],
    is_a_superseded: bool,
    /// Only its errors and its progress.
    log: Case<'a>,
}

/// Inputs that name none and hold one plan make one unit without a name.
///
/// `unplanned` are the units that are known to have no plan.
pub fn sort<'a>(runs: &[Run], pieces: &[&'a Evidence], unplanned: &[&UnitLabel]) -> Vec<Sorted<'a>> {
    let mut units = Units { all: paired(runs), ..Units::default() };
    units.name_after(pieces);
    for label in unplanned {
        if !units.all.iter().any(|unit| unit.label.as_ref().is_some_and(|it| it.unit == label.unit)) {
            units.all.push(Draft { label: Some(UnitLabel::clone(label)), ..Draft::default() });
        }
    }
    units.index_addresses();
    // Tools repeat the errors of their units at the end, without names. Those are placed last.
    let (named, unnamed): (Vec<&Evidence>, Vec<_>) = pieces.iter().partition(|piece| units.named_like(piece).is_some());
    named.iter().chain(&unnamed).for_each(|piece| units.take_log(piece));
    if units.all.is_empty() {
        units.all.push(Draft::default());
    }

    let is_alone = units.all.len() == 1;
    let finish = |(position, Draft { label, plans, is_a_superseded, log }): (usize, Draft<'a>)| {
        let is_own = |piece: &&&Evidence| piece.label.as_ref().map(|it| &it.unit) == label.as_ref().map(|it| &it.unit);
        let own: Vec<_> = named.iter().filter(is_own).chain(&unnamed).copied().collect();
        let Case { versions, engine, schemas, .. } = Case::new(&own);
        let unit = match label {
            Some(label) => Some(label.unit).filter(|_| !is_alone || label.runner.is_some()),
            None => {
                (!is_alone && plans.iter().any(Option::is_some)).then(|| Unit::new(&format!("plan {}", position + 1)))
            }
        };
        Sorted { live: LiveUnit { unit, plans }, case: Case { versions, engine, schemas, ..log }, is_a_superseded }
    };
    units.all.into_iter().enumerate().map(finish).collect()
}

/// Sets each plan of run A beside the plan of run B that has its name, or else most of its addresses.
fn paired<'a>(runs: &[Run]) -> Vec<Draft<'a>> {
    let [in_a, in_b] = [0, 1].map(|side| runs.get(side).map_or(&[][..], |run| &run.members));
    let mut unpaired: Vec<&Member> = in_b.iter().collect();
    let take = |at: Option<usize>, unpaired: &mut Vec<_>| at.map(|at| unpaired.remove(at));
    let mut partners: Vec<Option<&Member>> = Vec::new();
    for a in in_a {
        let is_partner = |b: &&Member| in_a.len() + in_b.len() == 2 || a.label.is_some() && a.name() == b.name();
        partners.push(take(unpaired.iter().position(is_partner), &mut unpaired));
    }
    for (a, partner) in in_a.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
        let may_pair = |b: &Member| !(a.has_sure_name() && b.has_sure_name());
        let shared = |b: &Member| if may_pair(b) { a.addresses().filter(|it| b.has(it)).count() } else { 0 };
        let overlaps = unpaired.iter().map(|b| shared(b)).enumerate().filter(|(_, shared)| *shared > 0);
        *partner = take(overlaps.min_by_key(|&(_, shared)| Reverse(shared)).map(|(at, _)| at), &mut unpaired);
    }
    let pairs = in_a.iter().map(Some).zip(partners).chain(unpaired.into_iter().map(|b| (None, Some(b))));
    let draft = |(a, b): (Option<&Member>, Option<&Member>)| Draft {
        label: [a, b].into_iter().flatten().find_map(|member| member.label.clone()),
        plans: [a, b].map(|member| member.map(|member| Rc::clone(&member.live))),
        is_a_superseded: a.zip(b).is_some_and(|(a, b)| b.supersedes(a)),
        ..Draft::default()
    };
    pairs.map(draft).collect()
}

#[derive(Default)]
struct Units<'a> {
    all: Vec<Draft<'a>>,
    /// The unit whose plans have an address; `None` if several do.
    by_address: HashMap<Address, Option<usize>>,
    /// The unit that each error went to when it first came.
    by_error: HashMap<&'a Diagnostic, usize>,
}

impl<'a> Units<'a> {
    fn named_like(&self, piece: &Evidence) -> Option<usize> {
        let name = &piece.label.as_ref()?.unit;
        self.all.iter().position(|unit| unit.label.as_ref().is_some_and(|label| label.unit == *name))
    }

    /// Makes a unit of each that a runner's log names. A plan without a sure name is that of the unit which fits best.
    fn name_after(&mut self, pieces: &[&Evidence]) {
        let is_of_runner = |piece: &&Evidence| piece.label.as_ref().is_some_and(|label| label.runner.is_some());
        let logs: Vec<_> = pieces.iter().copied().filter(|piece| is_of_runner(piece) && piece.has_log()).collect();
        for at in 0..self.all.len() {
            let unit = &self.all[at];
            let is_name_of = |piece: &&&Evidence| self.named_like(piece) == Some(at);
            let is_free = |piece: &&&Evidence| self.named_like(piece).is_none();
            if unit.label.as_ref().is_none_or(|label| label.runner.is_none()) {
                let fits = logs.iter().filter(is_free).map(|piece| (unit.fit(piece), piece)).filter(|it| it.0 > (0, 0));
                let best = logs.iter().find(is_name_of).or(fits.min_by_key(|it| Reverse(it.0)).map(|it| it.1));
                if let Some(piece) = best {
                    self.all[at].label.clone_from(&piece.label);
                }
            }
        }
        for piece in logs {
            if self.named_like(piece).is_none() {
                self.all.push(Draft { label: piece.label.clone(), ..Draft::default() });
            }
        }
    }

    fn index_addresses(&mut self) {
        if self.all.len() < 2 {
            return;
        }
        for (at, unit) in self.all.iter().enumerate() {
            for change in unit.plans.iter().flatten().flat_map(|live| live.plan().changes.iter()) {
                self.by_address.entry(change.address.clone()).or_insert(Some(at)).take_if(|other| *other != at);
            }
        }
    }

    fn take_log(&mut self, piece: &'a Evidence) {
        let named = self.named_like(piece).or((self.all.len() == 1).then_some(0));
        for error in &piece.diagnostics {
            let at = self.position(named.or_else(|| self.by_error.get(error).copied()), Some(&error.address));
            self.by_error.entry(error).or_insert(at);
            self.all[at].log.add_error(error);
        }
        for error in &piece.other_errors {
            let repeats = || self.all.iter().position(|unit| unit.log.other_errors.contains(&error));
            self.log_of(named.or_else(repeats), error.address.as_ref()).add_other_error(error);
        }
        piece.events.iter().for_each(|event| self.log_of(named, Some(&event.address)).events.push(event));
        piece.tolerated.iter().for_each(|warning| self.log_of(named, Some(&warning.address)).tolerated.push(warning));
        for address in &piece.succeeded {
            if let Some(at) = named.or_else(|| *self.by_address.get(address)?) {
                self.all[at].log.succeeded.insert(address);
            }
        }
        if piece.apply_completed && (named.is_some() || self.all.len() <= 1) {
            self.log_of(named, None).apply_completed = true;
        }
    }

    fn log_of(&mut self, named: Option<usize>, address: Option<&Address>) -> &mut Case<'a> {
        let at = self.position(named, address);
        &mut self.all[at].log
    }

    /// What neither a name nor an address places in one unit is kept apart, rather than guessed.
    fn position(&mut self, named: Option<usize>, address: Option<&Address>) -> usize {
        let is_rest = |unit: &Draft<'_>| unit.label.is_none() && unit.plans.iter().all(Option::is_none);
        let known = named.or_else(|| *self.by_address.get(address?)?);
        if known.is_none() && !self.all.last().is_some_and(is_rest) {
            self.all.push(Draft::default());
        }
        known.unwrap_or(self.all.len() - 1)
    }
}

impl Draft<'_> {
    /// How many of a log's errors, and of its progress lines, are about resources in this unit's plans.
    fn fit(&self, piece: &Evidence) -> (usize, usize) {
        let has = |address| self.plans.iter().flatten().any(|live| live.plan().position(address).is_some());
        let errors = piece.diagnostics.iter().filter(|error| has(&error.address));
        (errors.count(), piece.events.iter().filter(|event| has(&event.address)).count())
    }
}
