//! The direct reasons for a change: first what its action and the engine's own reason say, and then its attributes.

use std::cell::OnceCell;

use super::infer::OldValues;
use super::inquiry::Inquiry;
use super::perpetual::Owners;
use super::reads::Waits;
use super::reason::{Reason, Start, Upstream};
use super::renames::Renames;
use super::shifts::Shifts;
use super::upstream::is_altered_at;
use crate::explain::{Origin, Phrase, block_of, phrase};
use crate::hash::HashSet;
use crate::model::{Action, Address, Change, Mode, Path, PlanForm, WhyKind};

/// What is known of the plan as a whole. The other files of this module add methods to it.
pub struct Examiner<'a> {
    pub inquiry: &'a Inquiry<'a>,
    pub renames: Renames,
    pub shifts: Shifts,
    pub old_values: OnceCell<OldValues<'a>>,
    pub owners: Owners<'a>,
    pub waits: Waits,
    /// The module instances, the root among them, that hold an object before the apply, and those that do after it.
    inhabited: OnceCell<[HashSet<&'a str>; 2]>,
}

impl<'a> Examiner<'a> {
    pub fn new(inquiry: &'a Inquiry<'a>) -> Self {
        let shifts = Shifts::find(inquiry);
        let renames = Renames::find(inquiry, |position| !shifts.involves(position));
        let (old_values, owners, waits, inhabited) = Default::default();
        Self { inquiry, renames, shifts, old_values, owners, waits, inhabited }
    }

    /// The most telling first. Empty for what does not change, and where nothing is known.
    pub fn reasons(&self, position: usize) -> Vec<Reason> {
        let change = self.inquiry.change(position);
        match change.action {
            _ if change.is_idle() || self.inquiry.is_exhausted() => Vec::new(),
            Action::Read => self.read_reasons(change),
            _ if change.address.mode() != Mode::Managed => Vec::new(),
            _ if change.deposed.is_some() => vec![deposed(change)],
            _ if change.import.is_some() => vec![imported(change)],
            Action::NoOp => change.moved_from.iter().map(|from| moved(change, from)).collect(),
            Action::Create | Action::Delete => {
                let paired = self.renames.reason(position).or_else(|| self.shifts.reason(position));
                let alone =
                    || if change.action == Action::Create { self.created(change) } else { self.removed(change) };
                vec![paired.cloned().unwrap_or_else(alone)]
            }
            Action::Forget => vec![forgotten(change)],
            _ => {
                let mut reasons = self.ordered_replacement(change);
                let is_ordered = !reasons.is_empty();
                reasons.extend(self.attribute_reasons(position, is_ordered));
                reasons
            }
        }
    }

    /// A replacement that no attribute asks for.
    fn ordered_replacement(&self, change: &Change) -> Vec<Reason> {
        let address = &change.address;
        let requested = |summary, because, details| {
            let start = Start { details, ..Start::new(WhyKind::Requested, address.as_str(), summary) };
            vec![Reason::starting(start, because)]
        };
        match change.reason.as_deref() {
            Some("replace_because_tainted") => requested(
                phrase!("{} is tainted", address),
                phrase!("it is tainted"),
                vec![phrase!(
                    "A create that failed halfway does that, and so does `taint`. If the object is sound, `untaint` keeps it."
                )],
            ),
            Some("replace_by_request") => {
                requested(phrase!("`-replace` names {}", address), phrase!("`-replace` names it"), Vec::new())
            }
            Some("replace_by_triggers") => self.triggers(address),
            _ => Vec::new(),
        }
    }

    fn triggers(&self, address: &Address) -> Vec<Reason> {
        let Inquiry { tracer, .. } = self.inquiry;
        let fired = |used: &Address, path: Path, is_guess| {
            let position = self.inquiry.pending(used).filter(|&at| is_altered_at(self.inquiry.change(at), &path))?;
            let because = if is_guess {
                phrase!("its `replace_triggered_by` fires, probably on {}", used)
            } else {
                phrase!("its `replace_triggered_by` names {}, which changes", used)
            };
            Some(Reason::following(Upstream { is_guess, ..Upstream::new(position, path, WhyKind::Triggered) }, because))
        };
        let mut reasons: Vec<_> = if let Some(lifecycle) = tracer.block(address).and_then(|it| it.lifecycle.as_ref()) {
            let sources = lifecycle.replace_triggered_by.iter().flat_map(|trigger| tracer.sources(address, trigger));
            sources
                .filter_map(|source| match source.origin {
                    Origin::Resource(used, path) => fired(&used, path, false),
                    _ => None,
                })
                .collect()
        } else {
            self.nearest_recorded(address).iter().filter_map(|used| fired(used, Path::default(), true)).collect()
        };
        if reasons.iter().all(|reason| reason.upstream().is_some_and(|it| it.is_guess)) {
            let summary = phrase!("The `replace_triggered_by` of {} fires", address);
            let details = vec![phrase!("The binary plan, which holds the sources, shows what it names.")];
            let start = Start { details, ..Start::new(WhyKind::Triggered, block_of(address), summary) };
            reasons.push(Reason::starting(start, phrase!("its `replace_triggered_by` fires")));
        }
        reasons
    }

    fn created(&self, change: &Change) -> Reason {
        let address = &change.address;
        if let Some(drift) = self.inquiry.drift(address).filter(|drift| drift.action == Action::Delete) {
            return self.removed_by_owner(drift).unwrap_or_else(|| {
                let summary = phrase!("{} was deleted outside, and the apply creates it again", address);
                Reason::starting(
                    Start::new(WhyKind::Drift, block_of(address), summary),
                    phrase!("it was deleted outside"),
                )
            });
        }
        let start = match self.outermost_empty(address, 0) {
            Some("") => whole(WhyKind::Added, "", phrase!("Nothing exists yet, so everything is new")),
            Some(module) => whole(WhyKind::Added, module, phrase!("{} is new", Address::new(module))),
            None => Start {
                place: self.inquiry.tracer.block(address).and_then(|block| block.place.clone()),
                ..Start::new(WhyKind::Added, namesakes(address), phrase!("{} is new", address))
            },
        };
        Reason::starting(start, phrase!("it is new"))
    }

    fn removed(&self, change: &Change) -> Reason {
        let address = &change.address;
        let block = self.inquiry.tracer.block(address);
        let what = match change.reason.as_deref() {
            Some("delete_because_count_index") => "is past the end of its `count`",
            Some("delete_because_each_key") => "has a key that its `for_each` no longer has",
            Some("delete_because_wrong_repetition") => "has a kind of key that its block no longer uses",
            Some("delete_because_no_move_target") => "was moved to an address that the configuration does not have",
            Some("delete_because_no_module") => "is in a module instance that is gone",
            Some("delete_because_no_resource_config") => "is no longer in the configuration",
            _ => "is destroyed, and the plan gives no reason",
        };
        let start = match self.outermost_empty(address, 1) {
            Some("") => whole(WhyKind::Removed, "", phrase!("The plan destroys everything")),
            Some(module) => whole(WhyKind::Removed, module, phrase!("All of {} goes", Address::new(module))),
            None => Start {
                place: block.and_then(|it| it.repetition.as_ref()?.place().or(it.place.as_ref()).cloned()),
                ..Start::new(WhyKind::Removed, namesakes(address), phrase!("{} ", address) + phrase!(what))
            },
        };
        Reason::starting(start, phrase!("it ") + phrase!(what))
    }

    /// The outermost module around `address` that holds nothing before the apply (side 0), or after it (side 1).
    fn outermost_empty<'x>(&self, address: &'x Address, side: usize) -> Option<&'x str> {
        let plan = self.inquiry.plan;
        if plan.form != PlanForm::Json || plan.incomplete || plan.errored {
            return None;
        }
        let inhabited = self.inhabited.get_or_init(|| {
            [Action::Create, Action::Delete].map(|absent| {
                let present = self.inquiry.managed().filter(|(_, change)| change.action != absent);
                present.flat_map(|(_, change)| modules_around(&change.address)).collect()
            })
        });
        modules_around(address).find(|module| !inhabited[side].contains(module))
    }
}

fn modules_around(address: &Address) -> impl Iterator<Item = &str> {
    std::iter::once("").chain(address.modules().map(|(_, instance)| instance))
}

fn whole(kind: WhyKind, module: &str, summary: Phrase) -> Start {
    Start { speaks_for_all: true, ..Start::new(kind, module, summary) }
}

/// The same for blocks of one name in one module, which are usually written and removed together.
pub fn namesakes(address: &Address) -> String {
    let name = address.in_module().rsplit('.').next().unwrap_or_default();
    format!("{} {name}", block_of(&Address::new(address.module())))
}

fn deposed(change: &Change) -> Reason {
    let summary = phrase!("An earlier replacement of {} left its old object behind", change.address);
    Reason::starting(Start::new(WhyKind::Deposed, "", summary), phrase!("an earlier replacement left it behind"))
}

fn imported(change: &Change) -> Reason {
    let start = Start::new(WhyKind::Imported, "", phrase!("An `import` block brings in {}", change.address));
    let because = if change.action == Action::NoOp {
        phrase!("an `import` block brings it in")
    } else {
        phrase!("it is imported, and differs from its configuration")
    };
    Reason::starting(start, because)
}

fn moved(change: &Change, from: &Address) -> Reason {
    let start = Start::new(WhyKind::Moved, "", phrase!("{} moves to {}", from, change.address));
    Reason::starting(start, phrase!("it moves here from {}", from))
}

fn forgotten(change: &Change) -> Reason {
    let summary = phrase!("{} leaves the state, and is not destroyed", change.address);
    Reason::starting(Start::new(WhyKind::Removed, "forgotten", summary), phrase!("it is removed from the state only"))
}
