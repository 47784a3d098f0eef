//! The comment above a change, which says what happens and why.

use super::body::Body;
use super::draft::Section;
use super::invocations;
use crate::input::cue::{self, Cue};
use crate::input::progress::{self, Subject};
use crate::model::quote::unquote;
use crate::model::{Action, Address, Change, Import, Value, Values};

/// The words after the address, the action unless the symbol says better, and the reason in plan JSON's words.
const VERBS: [(&str, Action, &str); 18] = [
    ("will be created", Action::Create, ""),
    ("will be updated in-place", Action::Update, ""),
    ("will be destroyed", Action::Delete, ""),
    ("will be read during apply", Action::Read, ""),
    ("must be replaced, but the existing", Action::CreateThenForget, ""),
    ("must be replaced", Action::DeleteThenCreate, "replace_because_cannot_update"),
    ("is tainted, so", Action::DeleteThenCreate, "replace_because_tainted"),
    ("will be replaced, as requested", Action::DeleteThenCreate, "replace_by_request"),
    ("will be replaced due to changes in", Action::DeleteThenCreate, "replace_by_triggers"),
    ("will be invoked", Action::Invoke, ""),
    ("will be imported", Action::NoOp, ""),
    ("has moved to ", Action::NoOp, ""),
    ("will no longer be managed by", Action::Forget, ""),
    ("will be removed from", Action::Forget, ""),
    ("was deferred", Action::Update, ""),
    ("has changed", Action::Update, ""),
    ("has been changed", Action::Update, ""),
    ("has been deleted", Action::Delete, ""),
];

/// Words in a note, and the reason that they stand for. The first that fits counts.
const REASONS: [(&str, &str); 10] = [
    ("config refers to values not yet known", "read_because_config_unknown"),
    ("depends on a resource or a module with changes", "read_because_dependency_pending"),
    ("config will be reloaded to verify a check", "read_because_check_nested"),
    (", which is not in configuration", "delete_because_no_move_target"),
    (" is not in configuration", "delete_because_no_resource_config"),
    ("because resource uses ", "delete_because_wrong_repetition"),
    ("because resource does not use ", "delete_because_wrong_repetition"),
    ("is out of range for count", "delete_because_count_index"),
    ("is not in for_each map", "delete_because_each_key"),
    ("because enabled is false", "delete_because_enabled_false"),
];

pub struct Header {
    section: Section,
    change: Change,
    /// The JSON of an import's identity, which takes several lines.
    identity: Option<String>,
}

impl Header {
    pub fn of(address: Address, action: Action) -> Self {
        Self { section: Section::Changes, change: Change::new(address, action, Values::default()), identity: None }
    }

    pub fn parse(subject: &Subject<'_>, words: &str) -> Option<Self> {
        let &(verb, action, reason) = VERBS.iter().find(|(verb, ..)| words.starts_with(verb))?;
        let mut header = Self::of(subject.address.clone(), action);
        let change = &mut header.change;
        change.deposed = subject.deposed.map(String::from);
        change.reason = (!reason.is_empty()).then(|| reason.into());
        match verb {
            "has moved to " => {
                let (target, _) = Address::parse_prefix(&words[verb.len()..])?;
                change.moved_from = Some(std::mem::replace(&mut change.address, target));
            }
            "will be imported" => change.import = Some(Import::default()),
            "will be invoked" => header.section = Section::Invocations,
            "was deferred" => header.section = Section::Deferred,
            _ if verb.starts_with("has ") => header.section = Section::Drift,
            _ => {}
        }
        Some(header)
    }

    /// Takes a line under the header, without its `#`.
    pub fn take_note(&mut self, note: &str) {
        let change = &mut self.change;
        if let Some(start) = note.strip_prefix("imported using resource identity: ") {
            (change.import, self.identity) = (Some(Import::default()), Some(start.into()));
        } else if let Some(identity) = self.identity.as_mut().filter(|_| !note.starts_with("Warning")) {
            identity.push_str(note);
        } else if let Some((address, _)) = note.strip_prefix("(moved from ").and_then(Address::parse_prefix) {
            change.moved_from = Some(address);
        } else if let Some(id) = note.strip_prefix("(imported from ") {
            change.import = Some(Import::of_id(unquote(id).map(|(id, _)| id)));
        } else if ["(will be imported first", "(config will be generated", "imported using"]
            .iter()
            .any(|it| note.starts_with(it))
        {
            change.import.get_or_insert_default();
        } else if let Some(&(_, reason)) = REASONS.iter().find(|(words, _)| note.contains(words)) {
            let missing = note.strip_prefix("(because ").filter(|_| reason == "delete_because_no_resource_config");
            let is_module = missing.is_some_and(|missing| Address::parse_prefix(missing).is_none());
            change.reason = Some(if is_module { "delete_because_no_module" } else { reason }.into());
        }
    }

    /// Only the symbol gives the order of a replacement, or the action of a deferred change.
    pub fn take_symbol(&mut self, symbol: &str) {
        let action = &mut self.change.action;
        match Action::from_symbol(symbol) {
            Some(Action::NoOp) | None => {}
            // Markdown helpers shorten `-/+` to one character.
            Some(drawn) if action.replaces() && !drawn.replaces() => {}
            Some(drawn) if drawn.replaces() || *action == Action::Update => *action = drawn,
            Some(_) => {}
        }
    }

    pub fn into_change(self, body: Body) -> (Section, Change) {
        let mut change = self.change;
        let (before, after) = match change.action {
            Action::Create | Action::Read => (Value::Null, body.after),
            Action::Invoke => (Value::Null, invocations::configuration(&body.after)),
            Action::Delete | Action::Forget => (body.before, Value::Null),
            _ => {
                change.edits = body.edits;
                (body.before, body.after)
            }
        };
        (change.values, change.has_gaps) = (Values::new(before, after), body.has_gaps);
        if let Some((import, identity)) = change.import.as_mut().zip(self.identity) {
            import.identity = Value::from_json(&identity);
        }
        if change.action.replaces() {
            change.replace_paths = body.replace_paths;
        }
        (self.section, change)
    }
}

pub fn is_header(text: &str) -> bool {
    let parse = |at: usize| Header::parse(&progress::subject(&text[..at])?, &text[at + 1..]);
    text.starts_with('#') && cue::find(text).any(|(at, cue)| cue == Cue::Header && parse(at).is_some())
}
