//! The values that an update plans as unchanged, and is apt to change all the same.

use super::apply::Apply;
use super::knowledge::{self, KnownEffect};
use super::{configured_value, names, prefilter, shape};
use crate::eval::{Origin, Role};
use crate::model::{Address, Change, Object, Path, Value};

/// A shorter name is found inside other values by chance.
const MIN_NAME_LEN: usize = 3;
/// A longer text with dots in it is a token, not a release such as `8.0.35`.
const MAX_RELEASE_LEN: usize = 24;

/// Why a value is expected to change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Staleness {
    /// It is the cause of an error.
    Blamed,
    /// The catalogue says that a change of `trigger` changes it. `is_certain`: and that is sure to happen here.
    KnownEffect { trigger: Path, is_certain: bool },
    /// It is the same as that attribute was, which the plan does leave unknown.
    TwinOf { other: Path, is_certain: bool },
    /// It is a revision, or ends in one.
    Revision,
    /// It has in it the old value of that attribute, which changes.
    MadeFrom(Path),
    /// It is the id, and nothing but the old value of that attribute. A provider could not find the object by it.
    Renamed(Path),
    /// It refers to the same object as that attribute, which changes.
    OtherFormOf(Path),
    /// It is a value of the object `from`, which `input` referred to and no longer does.
    TakenFrom { input: Path, from: Address, is_certain: bool },
    /// It counts that collection, which grows or shrinks.
    CountOf(Path),
    /// It is empty, and that attribute, which is named like it, changes.
    SwitchedOnBy(Path),
}

pub struct StaleValue {
    pub path: Path,
    pub value: Value,
    pub why: Staleness,
}

impl StaleValue {
    pub fn is_certain(&self) -> bool {
        match self.why {
            Staleness::KnownEffect { is_certain, .. }
            | Staleness::TwinOf { is_certain, .. }
            | Staleness::TakenFrom { is_certain, .. } => is_certain,
            Staleness::Renamed(_) => true,
            _ => false,
        }
    }
}

/// The stale values of an update, within the top-level attributes that are `wanted`.
pub fn of(apply: &Apply<'_>, change: &Change, wanted: impl Fn(&str) -> bool) -> Vec<StaleValue> {
    if !prefilter::may_have_attribute(change, &wanted) {
        return Vec::new();
    }
    let narrowed = prefilter::without_unchanged(change, &wanted);
    let change = narrowed.as_ref().unwrap_or(change);
    let Some(update) = Update::of(apply, change) else { return Vec::new() };
    let mut found = Vec::new();
    for (name, attribute) in update.after.iter().filter(|(name, _)| wanted(name)) {
        attribute.for_each_leaf(&mut |inner, value| {
            let path: Path = Path::attribute(name).iter().chain(inner.iter()).cloned().collect();
            let is_kept = shape::is_shown(value) && change.before().at(&path).is_some_and(|old| !old.differs(value));
            if is_kept
                && let Some(why) = update.staleness(&path, value)
                // A module often sets an argument to null, which leaves it to the provider all the same.
                && (configured_value::is_configured(apply, &change.address, &path) != Some(true)
                    || shape::is_blank(value) && matches!(why, Staleness::KnownEffect { .. }))
                && let Some(value) = change.after().extract(&path)
            {
                found.push(StaleValue { path, value, why });
            }
        });
    }
    found
}

struct Update<'a> {
    apply: &'a Apply<'a>,
    change: &'a Change,
    before: &'a Object,
    after: &'a Object,
    effects: Vec<KnownEffect>,
    edits: Vec<Path>,
    unknown_inputs: Vec<Path>,
    /// The top-level attributes that change or may, without tags.
    changed: Vec<String>,
    repointed: Vec<Repointed<'a>>,
}

/// An argument that goes from one object to another of the same type.
struct Repointed<'a> {
    input: Path,
    old: &'a Change,
    new: &'a Change,
}

impl<'a> Repointed<'a> {
    fn at(apply: &Apply<'a>, change: &Change, input: &Path) -> Option<Self> {
        let (tracer, old_value) = (apply.tracer?, change.before().at(input).filter(|old| old.as_str().is_some())?);
        let recorded = tracer.recorded_sources(&change.address);
        let mut formers: Vec<_> = recorded.iter().filter_map(|used| apply.change(used)).collect();
        formers.retain(|former| former.before().any(&|held| held == old_value));
        // Evaluating the argument takes far longer than that look at the state.
        let sources = if formers.is_empty() { Vec::new() } else { tracer.sources_at(&change.address, input) };
        sources.iter().filter(|it| it.role != Role::Selects).find_map(|source| {
            let Origin::Resource(address, attribute) = &source.origin else { return None };
            let new = apply.change(address).filter(|new| new.after().at(attribute) == change.after().at(input))?;
            let is_other =
                |old: &&&Change| old.address != *address && old.address.resource_type() == address.resource_type();
            let old = formers.iter().filter(is_other).find(|old| old.before().at(attribute) == Some(old_value))?;
            Some(Self { input: input.clone(), old, new })
        })
    }
}

impl<'a> Update<'a> {
    fn of(apply: &'a Apply<'a>, change: &'a Change) -> Option<Self> {
        let (before, after) = (change.before().as_object()?, change.after().as_object()?);
        let (edits, unknown_inputs) =
            (configured_value::edits(change), configured_value::unknown_inputs(apply, change));
        let names = edits.iter().chain(&unknown_inputs).map(|path| names::first(path));
        let mut changed: Vec<_> = names.filter(|name| !names::is_tags(name)).map(str::to_owned).collect();
        changed.dedup();
        let effects = knowledge::changed_by_update(apply, &change.address);
        let inputs = edits.iter().chain(&unknown_inputs).filter(|input| !names::is_tags(names::first(input)));
        let repointed = inputs.filter_map(|input| Repointed::at(apply, change, input)).collect();
        Some(Self { apply, change, before, after, effects, edits, unknown_inputs, changed, repointed })
    }

    fn staleness(&self, path: &Path, value: &Value) -> Option<Staleness> {
        let text = shape::scalar_text(value).unwrap_or_default();
        // An alias such as `$LATEST` stays what it is.
        if text.contains('$') {
            return None;
        }
        if !self.effects.iter().any(|effect| effect.is_about(path)) {
            return self
                .renamed(path, value)
                .or_else(|| self.taken_from(path, value))
                .or_else(|| self.twin(value, false))
                .or_else(|| self.by_shape(path, text));
        }
        let in_force = self.effects.iter().filter(|effect| {
            effect.is_about(path) && !effect.is_fixed && (!effect.fact.when_blank || shape::is_blank(value))
        });
        let (trigger, is_certain) =
            in_force.filter_map(|effect| self.trigger(effect)).max_by_key(|(_, is_certain)| *is_certain)?;
        self.twin(value, true).or_else(|| Some(Staleness::KnownEffect { trigger: trigger.clone(), is_certain }))
    }

    /// The change that sets an effect off, and whether the effect is then sure to reach the users of the value.
    fn trigger(&self, effect: &KnownEffect) -> Option<(&Path, bool)> {
        if let Some(edit) = self.edits.iter().find(|edit| effect.is_set_off_by(edit)) {
            return Some((edit, effect.is_certain && !effect.fact.rejected));
        }
        let input = self.unknown_inputs.iter().find(|input| effect.is_set_off_by(input))?;
        // Where the provider notices the change during apply, the resource itself fails before its users do.
        let reaches_users = effect.is_certain && !effect.fact.replanned && !effect.fact.rejected;
        Some((input, reaches_users && configured_value::will_differ(self.apply, self.change, input)))
    }

    fn twin(&self, value: &Value, is_certain: bool) -> Option<Staleness> {
        shape::scalar_text(value).filter(|text| shape::ends_in_version(text))?;
        let mut pairs = self.before.zip(self.after);
        let (other, ..) = pairs.find(|(_, old, new)| *old == Some(value) && new.is_some_and(Value::is_unknown))?;
        Some(Staleness::TwinOf { other: Path::attribute(other), is_certain })
    }

    fn renamed(&self, path: &Path, id: &Value) -> Option<Staleness> {
        let is_id = path.names().eq(["id"]) && id.as_str().is_some_and(|text| text.len() >= MIN_NAME_LEN);
        let input =
            self.edits.iter().find(|edit| is_id && edit.len() == 1 && self.change.before().at(edit) == Some(id))?;
        // An attribute that keeps the value may be the real name, and the edited one only a title.
        let whole = self.apply.change(&self.change.address)?.after().as_object()?;
        let is_kept = whole
            .iter()
            .any(|(name, value)| name != "id" && (value.any(&|part| part == id) || !shape::is_shown(value)));
        (!is_kept && !whole.partial).then(|| Staleness::Renamed(input.clone()))
    }

    fn taken_from(&self, path: &Path, value: &Value) -> Option<Staleness> {
        let text = shape::scalar_text(value).filter(|text| shape::is_distinctive(text))?;
        self.repointed.iter().find_map(|Repointed { input, old, new }| {
            let holders = old.before().as_object()?.iter().filter(|(_, held)| held.as_str() == Some(text));
            let name = holders.map(|(name, _)| name).max_by_key(|name| *name == names::last(path))?;
            let successor = new.after().get(name).filter(|it| shape::is_real(it) || it.is_unknown())?;
            let is_certain = name == names::last(path) && !successor.is_unknown();
            (successor.as_str() != Some(text)).then(|| Staleness::TakenFrom {
                input: input.clone(),
                from: old.address.clone(),
                is_certain,
            })
        })
    }

    fn by_shape(&self, path: &Path, text: &str) -> Option<Staleness> {
        let name = names::last(path);
        let changed = |test: &dyn Fn(&str) -> bool| {
            self.changed.iter().find(|input| test(input)).map(|input| Path::attribute(input))
        };
        if text.is_empty() {
            let is_switch = |input: &str| names::share_word(name, input) && !names::is_identifier(input);
            return names::is_identifier(name).then(|| changed(&is_switch)).flatten().map(Staleness::SwitchedOnBy);
        }
        let is_made_from = |input: &str| {
            let old = self.before.get(input).and_then(Value::as_str).filter(|old| old.len() >= MIN_NAME_LEN);
            let new = self.after.get(input).and_then(Value::as_str);
            old.zip(new).is_some_and(|(old, new)| shape::occurrences(text, old) > 0 && !text.contains(new))
        };
        let is_other_form = |input: &str| {
            path.len() == 1 && names::referent(name).is_some_and(|it| names::referent(input).unwrap_or(input) == it)
        };
        let is_resized = |input: &str| {
            let [old, new] =
                [self.before, self.after].map(|side| side.get(input).and_then(Value::as_list).map(<[_]>::len));
            path.len() == 1
                && names::counted(name)
                    .is_some_and(|counted| counted == input || input.strip_suffix('s') == Some(counted))
                && old.zip(new).is_some_and(|(old, new)| old != new)
        };
        // A release changes only when someone asks for it.
        let is_release = text.contains('.') && text.len() <= MAX_RELEASE_LEN;
        let is_revision = names::is_revision(name) && !is_release || shape::ends_in_version(text);
        (changed(&is_made_from).map(Staleness::MadeFrom))
            .or_else(|| changed(&is_other_form).map(Staleness::OtherFormOf))
            .or_else(|| changed(&is_resized).map(Staleness::CountOf))
            .or_else(|| (is_revision && !self.changed.is_empty()).then_some(Staleness::Revision))
    }
}
