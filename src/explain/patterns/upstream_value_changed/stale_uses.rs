//! Foresees the use of a value that an update will change without saying so.

use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::{self, ConfiguredValue};
use crate::explain::clues::stale_values::{self, Reason, StaleValue};
use crate::explain::clues::{names, prefilter, shape};
use crate::explain::graph::{Origin, Tracer, block_of, shares_module_instances};
use crate::explain::patterns::{Fit, Hypothesis, Prediction};
use crate::explain::phrase;
use crate::hash::{HashMap, HashSet};
use crate::model::{Action, Address, Argument, Change, Expression, Kind, Path, Value};

/// Where no reference leads to the users: for how many updates all changes are searched,
const MAX_SEARCHES: usize = 32;
/// how many dependencies in state are looked at,
const MAX_RECORDED: usize = 50_000;
/// and how many resources that mention a value are parsed.
const MAX_HIDDEN_USES: usize = 2000;

/// An update with values that it may change.
struct Update<'a> {
    change: &'a Change,
    block: String,
    values: Vec<StaleValue>,
    /// The plan says that one of its changes uses such a value, or is text and cannot say.
    is_listed: bool,
}

/// One place where a stale value is used.
struct Use<'u> {
    update: &'u Change,
    stale: &'u StaleValue,
    user: &'u Change,
    path: Path,
    via: Vec<Address>,
    inferred: bool,
}

pub fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let Some(tracer) = apply.tracer else { return Vec::new() };
    let updates = stale_updates(apply, tracer);
    let by_address: HashMap<_, _> =
        updates.iter().enumerate().map(|(at, update)| (update.change.address.clone(), at)).collect();
    let (mut seen, mut candidates) = (HashSet::default(), Vec::new());
    for Update { block, values, .. } in &updates {
        for stale in values {
            candidates.extend(tracer.possible_users(block, Some(names::first(&stale.path)), &mut seen));
        }
    }
    let mut uses = Vec::new();
    for user in candidates.iter().filter_map(|user| apply.change(user)).filter(|user| may_be_misled(user)) {
        let arguments = tracer.block(&user.address).into_iter().flat_map(|block| block.arguments.iter());
        let find = |address: &Address| by_address.get(address).map(|&at| &updates[at]);
        uses.extend(arguments.filter_map(|argument| by_reference(tracer, user, argument, &find)));
    }
    let found: HashSet<_> = uses.iter().map(|known| (&known.update.address, &known.user.address)).collect();
    let untraced = hidden_uses(apply, tracer, &updates)
        .filter(|(update, user)| !found.contains(&(&update.change.address, &user.address)));
    uses.extend(untraced.take(MAX_HIDDEN_USES).filter_map(|(update, user)| by_value(apply, user, update)));
    uses.iter().map(Use::predict).collect()
}

/// Each update with the resources that state connects to it; then, if the plan says that some change uses it, with the
/// changes.
fn hidden_uses<'u, 'a: 'u>(
    apply: &'u Apply<'a>,
    tracer: Tracer<'a>,
    updates: &'u [Update<'u>],
) -> impl Iterator<Item = (&'u Update<'u>, &'u Change)> {
    let recorded =
        updates.iter().flat_map(move |update| tracer.recorded_users(&update.block).map(move |user| (update, user)));
    let recorded =
        recorded.take(MAX_RECORDED).filter(|(update, user)| shares_module_instances(user, &update.change.address));
    let recorded = recorded.filter_map(|(update, user)| Some((update, apply.change(user)?)));
    let listed = updates.iter().filter(|update| update.is_listed).take(MAX_SEARCHES);
    let listed = listed.flat_map(|update| apply.replanned().map(move |user| (update, user)));
    let mut seen = HashSet::default();
    recorded.chain(listed).filter(move |&(update, user)| {
        let mut texts = update.values.iter().filter_map(|stale| shape::scalar_text(&stale.value));
        may_be_misled(user)
            && texts.any(|text| !text.is_empty() && prefilter::may_mention(user, text))
            && seen.insert((&update.change.address, &user.address))
    })
}

fn may_be_misled(user: &Change) -> bool {
    user.action.is_replanned() || user.action == Action::NoOp
}

fn stale_updates<'a>(apply: &Apply<'a>, tracer: Tracer<'a>) -> Vec<Update<'a>> {
    let updates = apply.changes().filter(|change| change.action == Action::Update);
    let stale_update = |change: &'a Change| {
        let mut names = stale_values::candidates(change);
        let block = (!names.is_empty()).then(|| block_of(&change.address))?;
        let is_listed = !tracer.has_configuration() || names.iter().any(|name| tracer.is_relevant(&block, name));
        let is_recorded = tracer.recorded_users(&block).next().is_some();
        names.retain(|name| is_listed || is_recorded || tracer.is_used(&block, name));
        let values = names.iter().flat_map(|name| stale_values::within(apply, change, name)).collect::<Vec<_>>();
        (!values.is_empty()).then_some(Update { change, block, values, is_listed })
    };
    updates.filter_map(stale_update).collect()
}

fn by_reference<'u>(
    tracer: Tracer<'_>,
    user: &'u Change,
    argument: &Argument,
    find: &dyn Fn(&Address) -> Option<&'u Update<'u>>,
) -> Option<Use<'u>> {
    if !matches!(argument.expression, Expression::References(_)) {
        return None;
    }
    tracer.sources(&user.address, &argument.expression).into_iter().find_map(|source| {
        let Origin::Resource(address, attribute) = &source.origin else { return None };
        let update = find(address).filter(|_| *address != user.address)?;
        update.values.iter().filter(|stale| stale.path.overlaps(attribute)).find_map(|stale| {
            let is_named = !attribute.is_empty();
            let holder = find_holder(user, stale, &|path| {
                names::overlap(path, &argument.path) && (is_named || is_telling(stale, path))
            });
            // A value that is hashed or empty cannot be found again, but the reference says that it is there.
            let is_digested = |value: &Value| {
                !value.has_unknown()
                    && (shape::is_blank(&stale.value) || value.any(&|part| part.as_str().is_some_and(shape::is_digest)))
            };
            let path = holder.or_else(|| {
                (is_named && is_digested(user.after().at(&argument.path)?)).then(|| argument.path.clone())
            })?;
            Some(Use { update: update.change, stale, user, path, via: source.via.clone(), inferred: !is_named })
        })
    })
}

/// Finds a use that the references do not show: through a local or a `dynamic` block, or in plan text.
fn by_value<'u>(apply: &Apply<'_>, user: &'u Change, update: &'u Update<'u>) -> Option<Use<'u>> {
    let configured_at = |path: &Path| ConfiguredValue::of(apply, &user.address, path);
    update.values.iter().filter(|_| update.change.address != user.address).find_map(|stale| {
        let has_gap = |path: &Path| match configured_at(path) {
            ConfiguredValue::Unseen => shape::scalar_text(&stale.value).is_some_and(shape::is_distinctive),
            ConfiguredValue::Unset => configured_value::may_be_dynamic_block(apply, user, path),
            set @ ConfiguredValue::Set { .. } => set.local().is_some(),
        };
        let path = find_holder(user, stale, &|path| is_telling(stale, path) && has_gap(path))?;
        let via = configured_at(&path).local().into_iter().cloned().collect::<Vec<_>>();
        Some(Use { update: update.change, stale, user, path, via, inferred: true })
    })
}

/// Whether finding the value at `path` means something: a bare number is everywhere.
fn is_telling(stale: &StaleValue, path: &Path) -> bool {
    shape::scalar_text(&stale.value).is_some_and(shape::is_distinctive)
        || names::share_word(names::last(path), names::last(&stale.path))
}

/// The path in a planned result that holds the stale value. An exact copy goes before a text that has it inside.
fn find_holder(user: &Change, stale: &StaleValue, is_allowed: &dyn Fn(&Path) -> bool) -> Option<Path> {
    let text = shape::scalar_text(&stale.value).filter(|text| !text.is_empty())?;
    let (mut exact, mut inside) = (None, None);
    user.after().for_each_leaf(&mut |path, leaf| {
        let slot = if shape::scalar_text(leaf) == Some(text) { &mut exact } else { &mut inside };
        if slot.is_none() && shape::Haystack::of(leaf).count(text) > 0 && is_allowed(path) {
            *slot = Some(path.clone());
        }
    });
    exact.or(inside)
}

impl Use<'_> {
    fn predict(&self) -> Prediction {
        let (source, StaleValue { path, reason, .. }, user) = (&self.update.address, self.stale, &self.user.address);
        let is_silent = self.user.action == Action::NoOp;
        let fit = match reason {
            _ if self.inferred => Fit::Plausible,
            Reason::KnownEffect { is_affected: true } | Reason::TwinOf { is_fact: true, .. } => Fit::Traced,
            _ => Fit::Shaped,
        };
        let will = if matches!(reason, Reason::KnownEffect { .. } | Reason::TwinOf { .. }) { "will" } else { "may" };
        let outcome = if is_silent {
            ", so {} would keep the old value without any error."
        } else {
            ", and {} would then fail during apply."
        };
        let verdict = phrase!("Updating {} ", source)
            + phrase!(will)
            + phrase!(" change its {}, which is planned as unchanged", path)
            + phrase!(outcome, user);
        let mut hypothesis =
            Hypothesis::new(fit, verdict)
                .caused_by(source, path)
                .because(self.stale.evidence())
                .because(is_silent.then(|| {
                    phrase!("{} has no change, so it is not planned again. The next plan will catch up.", user)
                }))
                .at(source, path, phrase!("planned as unchanged"))
                .through(&self.via)
                .at(
                    user,
                    &self.path,
                    phrase!(if is_silent { "would keep the old value" } else { "planned with the old value" }),
                );
        hypothesis.chain[1].inferred = self.inferred;
        let mut prediction = hypothesis.fails(self.user, &self.path, Kind::ValueChanged);
        if is_silent {
            prediction.symptom.diagnostic = None;
        }
        prediction
    }
}
