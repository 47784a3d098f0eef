//! The values that an update plans as unchanged, and is apt to change all the same.

use super::apply::Apply;
use super::knowledge::{self, KnownEffect};
use super::prefilter::{self, Scalars};
use super::{configured_value, names, shape};
use crate::explain::{Phrase, phrase};
use crate::model::{Change, Path, Value};

/// Why a value is expected to change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The catalogue says that this update changes it. `is_affected`: and that the release in use does not plan for it.
    KnownEffect { is_affected: bool },
    /// It is the same as that attribute was, which the plan does leave unknown.
    TwinOf { other: Path, is_fact: bool },
    /// It is a version, or ends in one.
    Version,
    /// It has in it the old value of that attribute, which changes.
    MadeFrom(Path),
    /// It refers to the same object as that attribute, which changes.
    OtherFormOf(Path),
    /// It counts that collection, which grows or shrinks.
    CountOf(Path),
    /// It is empty, and that attribute, which is named like it, changes.
    SwitchedOnBy(Path),
}

pub struct StaleValue {
    pub path: Path,
    pub value: Value,
    pub reason: Reason,
}

impl StaleValue {
    pub fn evidence(&self) -> Phrase {
        let path = &self.path;
        match &self.reason {
            Reason::KnownEffect { .. } => phrase!("Such an update is known to change {}.", path),
            Reason::TwinOf { other, .. } => {
                phrase!("{} has the same value as {} had, and that is known only after apply.", path, other)
            }
            Reason::Version => {
                phrase!("{} looks like a version that each update raises, and the configuration does not set it.", path)
            }
            Reason::MadeFrom(input) => phrase!("{} still holds the old {}, which changes.", path, input),
            Reason::OtherFormOf(input) => {
                phrase!("By its name, {} refers to the same object as {}, which changes.", path, input)
            }
            Reason::CountOf(input) => phrase!("By its name, {} counts {}, which changes in size.", path, input),
            Reason::SwitchedOnBy(input) => phrase!("{} is empty, and {} changes.", path, input),
        }
    }
}

/// The top-level attributes that may be stale, told from the text of the change alone.
pub fn candidates(change: &Change) -> Vec<String> {
    let after = Scalars::after(change);
    let is_name = |name: &str| name.ends_with("name") || matches!(name, "path" | "identifier");
    let may_be_renamed = after.iter().any(|(name, text)| is_name(name) && !prefilter::surely_had(change, text));
    let before = if may_be_renamed || prefilter::may_have_unknown(change) {
        Scalars::before(change)
    } else {
        Scalars::default()
    };
    let outgoing = before
        .iter()
        .filter(|&(name, old)| match after.get(name) {
            Some(new) => is_name(name) && old.len() > 2 && old != new,
            None => shape::is_distinctive(old),
        })
        .collect::<Vec<_>>();
    let has_new_form = |name: &str| {
        names::referent(name).is_some_and(|referent| {
            let is_form = |other: &str| other != name && other.starts_with(referent);
            after.iter().any(|(other, text)| is_form(other) && !prefilter::surely_had(change, text))
                || outgoing.iter().any(|(other, _)| is_form(other))
        })
    };
    let is_candidate = |&(name, text): &(&str, &str)| {
        names::is_version(name)
            || (text.is_empty() || shape::ends_in_version(text)) && names::is_identifier(name)
            || outgoing.iter().any(|(_, old)| text.contains(old))
            || names::counted(name).is_some()
            || has_new_form(name)
    };
    let mut found: Vec<String> = after.iter().filter(is_candidate).map(|(name, _)| name.into()).collect::<Vec<_>>();
    let may_be_filled = |name: &&&str| {
        let feature = name.rsplit_once('_').map(|(feature, _)| feature);
        feature.is_some_and(|feature| after.switched_on.iter().any(|switch| switch.starts_with(feature)))
            && names::is_identifier(name)
    };
    found.extend(after.nulls.iter().filter(may_be_filled).map(|&name| name.into()));
    for name in knowledge::ever_changed_by_update(change.address.resource_type()) {
        if !found.iter().any(|other| other == name) {
            found.push(name.into());
        }
    }
    found
}

/// The stale values within one top-level attribute of an update.
pub fn within(apply: &Apply<'_>, change: &Change, name: &str) -> Vec<StaleValue> {
    let facts = knowledge::changed_by_update(apply, &change.address);
    let inputs = configured_value::unknown_inputs(apply, change);
    let mut changed = configured_value::changed_attributes(change);
    changed.extend(inputs.iter().map(|input| names::first(input)));
    let mut found = Vec::new();
    let top = Path::attribute(name);
    change.after().at(&top).unwrap_or(&Value::Unknown).for_each_leaf(&mut |inner, value| {
        let path: Path = top.iter().chain(inner.iter()).cloned().collect();
        let is_kept = shape::is_shown(value) && change.before().at(&path).is_some_and(|old| !old.differs(value));
        if !is_kept
            || value.is_unknown()
            || found.len() >= 16
            || configured_value::is_configured(apply, &change.address, &path) == Some(true)
        {
            return;
        }
        let fact = facts.iter().find(|fact| names::overlap(&fact.path, &path));
        if let (Some(reason), Some(value)) =
            (reason(change, &path, value, fact, &changed), change.after().extract(&path))
        {
            found.push(StaleValue { path, value, reason });
        }
    });
    found
}

fn reason(change: &Change, path: &Path, value: &Value, fact: Option<&KnownEffect>, changed: &[&str]) -> Option<Reason> {
    let (name, text) = (names::last(path), shape::scalar_text(value).unwrap_or_default());
    // An alias such as `$LATEST` stays what it is.
    if text.contains('$')
        || fact.is_some_and(|fact| fact.is_fixed || !changed.iter().any(|name| fact.is_set_off_by(name)))
    {
        return None;
    }
    let (before, after) = (change.before().as_object()?, change.after().as_object()?);
    let is_twin = |(_, old, new): &(&str, Option<&Value>, Option<&Value>)| {
        *old == Some(value) && new.is_some_and(Value::is_unknown)
    };
    let twin = before.zip(after).find(is_twin).filter(|_| shape::ends_in_version(text));
    if let Some((other, ..)) = twin {
        return Some(Reason::TwinOf { other: Path::attribute(other), is_fact: fact.is_some() });
    }
    if let Some(fact) = fact {
        return Some(Reason::KnownEffect { is_affected: fact.is_affected });
    }
    let mut real_changes = changed.iter().filter(|name| !names::is_tags(name));
    if text.is_empty() {
        let switch = real_changes.find(|changed| names::share_word(name, changed) && !names::is_identifier(changed));
        return switch.map(|switch| Reason::SwitchedOnBy(Path::attribute(switch)));
    }
    let is_made_from = |input: &&&str| {
        let old = before.get(input).and_then(Value::as_str).filter(|old| old.len() > 2);
        let new = after.get(input).and_then(Value::as_str);
        old.zip(new).is_some_and(|(old, new)| shape::occurrences(text, old) > 0 && !text.contains(new))
    };
    if let Some(input) = real_changes.clone().find(is_made_from) {
        return Some(Reason::MadeFrom(Path::attribute(input)));
    }
    let is_other_form = |input: &&&str| {
        names::referent(name).is_some_and(|referent| names::referent(input).unwrap_or(input) == referent)
    };
    if let Some(input) = real_changes.clone().find(is_other_form).filter(|_| path.len() == 1) {
        return Some(Reason::OtherFormOf(Path::attribute(input)));
    }
    let is_resized = |input: &&&str| {
        let [old, new] = [before, after].map(|side| side.get(input).and_then(Value::as_list).map(<[_]>::len));
        names::counted(name).is_some_and(|counted| counted == **input || input.strip_suffix('s') == Some(counted))
            && old.zip(new).is_some_and(|(old, new)| old != new)
    };
    if let Some(input) = real_changes.clone().find(is_resized).filter(|_| path.len() == 1) {
        return Some(Reason::CountOf(Path::attribute(input)));
    }
    // A release such as 8.0.35 has dots, and changes only when asked to.
    let is_version =
        names::is_version(name) && (!text.contains('.') || text.len() > 24) || shape::ends_in_version(text);
    (is_version && real_changes.next().is_some()).then_some(Reason::Version)
}
