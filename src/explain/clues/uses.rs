//! Finds the resources that were planned with a stale value.

use super::apply::Apply;
use super::configured_value::{self, ConfiguredValue};
use super::shape::{self, Haystack};
use super::stale_values::StaleValue;
use super::text_index::TextIndex;
use super::{functions, names};
use crate::eval::{Origin, Role};
use crate::graph::Tracer;
use crate::hash::{HashMap, HashSet};
use crate::model::instances::block_of;
use crate::model::{Action, Address, Argument, Change, Expression, Path, Value};

/// A change with the values that it changes unannounced, or may.
pub struct StaleSource<'a> {
    pub change: &'a Change,
    pub values: Vec<StaleValue>,
}

/// One place where a stale value is used.
pub struct Use<'u> {
    pub source: &'u Change,
    pub stale: &'u StaleValue,
    pub user: &'u Change,
    pub path: Path,
    /// The variables, outputs and locals on the way, starting at the user.
    pub via: Vec<Address>,
    /// It is found by its value, and no reference names it.
    pub inferred: bool,
}

impl Use<'_> {
    /// A user without a change of its own is not planned again during apply, so it raises no error.
    pub fn is_silent(&self) -> bool {
        self.user.action == Action::NoOp
    }
}

pub fn find<'u>(apply: &Apply<'u>, sources: &'u [StaleSource<'u>]) -> Vec<Use<'u>> {
    let Some(tracer) = apply.tracer else { return Vec::new() };
    let mut all = by_reference(apply, tracer, sources);
    let referenced: HashSet<_> = all.iter().map(|found| (&found.source.address, &found.user.address)).collect();
    let hidden = by_value(apply, tracer, sources).into_iter();
    all.extend(hidden.filter(|found| !referenced.contains(&(&found.source.address, &found.user.address))));
    all
}

fn may_be_misled(user: &Change) -> bool {
    user.action.is_replanned() || user.action == Action::NoOp
}

fn by_reference<'u>(apply: &Apply<'u>, tracer: Tracer<'u>, sources: &'u [StaleSource<'u>]) -> Vec<Use<'u>> {
    let by_address: HashMap<_, _> = sources.iter().map(|source| (&source.change.address, source)).collect();
    let (mut seen, mut candidates) = (HashSet::default(), Vec::new());
    for StaleSource { change, values } in sources {
        let block = block_of(&change.address);
        for stale in values {
            candidates.extend(tracer.possible_users(&block, Some(names::first(&stale.path)), &mut seen));
        }
    }
    let mut uses = Vec::new();
    for user in candidates.iter().filter_map(|user| apply.change(user)).filter(|user| may_be_misled(user)) {
        let arguments = tracer.block(&user.address).into_iter().flat_map(|block| block.arguments.iter());
        for argument in arguments.filter(|argument| !matches!(argument.expression, Expression::Constant(_))) {
            uses.extend(in_argument(apply, user, argument, &by_address));
        }
    }
    uses
}

/// The surest use in one argument.
fn in_argument<'u>(
    apply: &Apply<'u>,
    user: &'u Change,
    argument: &Argument,
    by_address: &HashMap<&Address, &'u StaleSource<'u>>,
) -> Option<Use<'u>> {
    let mut doubtful = None;
    for origin in apply.tracer?.sources(&user.address, &argument.expression) {
        let Origin::Resource(address, attribute) = &origin.origin else { continue };
        let Some(source) = by_address.get(address).filter(|_| *address != user.address) else { continue };
        let is_named = !attribute.is_empty() && origin.role != Role::Selects;
        for stale in source.values.iter().filter(|stale| stale.path.overlaps(attribute)) {
            let is_proven = is_named
                && (origin.role == Role::Supplies
                    || shape::scalar_text(&stale.value).is_some_and(shape::is_distinctive));
            let is_sure = is_proven && stale.is_certain();
            if doubtful.is_some() && !is_sure || !apply.may_go_on() {
                continue;
            }
            let is_in_argument =
                |path: &Path| names::overlap(path, &argument.path) && (is_named || is_telling(stale, path));
            // A value that is hashed or empty cannot be found again, but the reference says that it is there.
            let may_hide_it = |value: &Value| {
                !value.has_unknown()
                    && (shape::is_blank(&stale.value) || shape::holds_digest(value) || functions::is_hashed(&origin))
            };
            let is_hidden = || {
                is_named && origin.role == Role::Supplies && user.after().at(&argument.path).is_some_and(may_hide_it)
            };
            if let Some(path) = find_holder(user, stale, is_in_argument)
                .or_else(|| is_hidden().then(|| argument.path.clone()))
                .filter(|path| !configured_value::is_ignored(apply, user, path))
            {
                let found = Use { source: source.change, stale, user, path, via: origin.via(), inferred: !is_proven };
                if is_sure {
                    return Some(found);
                }
                doubtful = Some(found);
            }
        }
    }
    doubtful
}

/// A stale value with what may connect it to a user that no reference leads to.
struct Lead<'u> {
    source: &'u Change,
    stale: &'u StaleValue,
    /// The plan says that one of its changes uses the value, or is text and cannot say.
    is_listed: bool,
}

/// Finds the uses that the references do not show: through a local or a `dynamic` block, or in plan text.
fn by_value<'u>(apply: &Apply<'u>, tracer: Tracer<'u>, sources: &'u [StaleSource<'u>]) -> Vec<Use<'u>> {
    let (mut leads, mut blocks, mut recorded) = (Vec::new(), HashSet::default(), HashSet::default());
    for StaleSource { change, values } in sources {
        let block = block_of(&change.address);
        for stale in values {
            let is_listed = !tracer.has_configuration() || tracer.is_relevant(&block, names::first(&stale.path));
            leads
                .extend(shape::scalar_text(&stale.value).map(|text| (text, Lead { source: change, stale, is_listed })));
        }
        if blocks.insert(block.clone()) {
            recorded.extend(tracer.recorded_users(&block));
        }
    }
    let is_any_listed = leads.iter().any(|(_, lead)| lead.is_listed);
    let index: TextIndex<_> = leads.into_iter().collect();
    if index.is_empty() {
        return Vec::new();
    }
    let is_candidate = |user: &&Change| is_any_listed && user.action.is_replanned() || recorded.contains(&user.address);
    let mut uses = Vec::new();
    for user in apply.changes().filter(|user| may_be_misled(user)).filter(is_candidate) {
        for (_, leads) in index.found_in(&Haystack::of(&user.values.peek_after())) {
            uses.extend(likeliest(apply, tracer, user, leads).and_then(|lead| through_gap(apply, user, lead)));
        }
    }
    uses
}

/// Of stale values that are spelt alike, the one that `user` most likely has.
fn likeliest<'l, 'u>(
    apply: &Apply<'_>,
    tracer: Tracer<'_>,
    user: &Change,
    leads: &'l [Lead<'u>],
) -> Option<&'l Lead<'u>> {
    let key = user.address.key();
    let others = || leads.iter().filter(|lead| lead.source.address != user.address);
    let same_key = || others().filter(|lead| !key.is_empty() && lead.source.address.as_str().ends_with(key));
    let is_recorded = |lead: &&Lead<'_>| tracer.recorded_dependency(&user.address, &lead.source.address);
    let is_listed = |lead: &&Lead<'_>| lead.is_listed && user.action.is_replanned();
    same_key()
        .find(|lead| is_recorded(lead) || is_listed(lead))
        .or_else(|| others().take_while(|_| apply.may_go_on()).find(is_recorded))
        .or_else(|| others().find(is_listed))
}

/// The use, if the value stands at a place of `user` whose source the configuration does not show.
fn through_gap<'u>(apply: &Apply<'_>, user: &'u Change, lead: &Lead<'u>) -> Option<Use<'u>> {
    let Lead { source, stale, .. } = *lead;
    let configured_at = |path: &Path| ConfiguredValue::of(apply, &user.address, path);
    let has_gap = |path: &Path| match configured_at(path) {
        ConfiguredValue::Unseen => shape::scalar_text(&stale.value).is_some_and(shape::is_distinctive),
        ConfiguredValue::Unset => configured_value::may_be_dynamic_block(apply, user, path),
        set @ ConfiguredValue::Set { .. } => set.local().is_some(),
    };
    let path = find_holder(user, stale, |path| is_telling(stale, path) && has_gap(path))?;
    let via = configured_at(&path).local().into_iter().cloned().collect();
    Some(Use { source, stale, user, path, via, inferred: true })
}

/// Whether finding the value at `path` means something: a bare number is everywhere.
fn is_telling(stale: &StaleValue, path: &Path) -> bool {
    shape::scalar_text(&stale.value).is_some_and(shape::is_distinctive)
        || names::share_word(names::last(path), names::last(&stale.path))
}

/// The path in a planned result that holds the stale value. An exact copy goes before a text that has it inside.
fn find_holder(user: &Change, stale: &StaleValue, is_allowed: impl Fn(&Path) -> bool) -> Option<Path> {
    let text = shape::scalar_text(&stale.value).filter(|text| !text.is_empty())?;
    let (mut exact, mut inside) = (None, None);
    user.after().for_each_leaf(&mut |path, leaf| {
        let slot = if shape::scalar_text(leaf) == Some(text) { &mut exact } else { &mut inside };
        if slot.is_none() && Haystack::of(leaf).count(text) > 0 && is_allowed(path) {
            *slot = Some(path.clone());
        }
    });
    exact.or(inside)
}
