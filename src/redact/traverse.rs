//! Where raw text and values sit in the types that reach a report.
//!
//! Each struct is taken apart without `..`, so that a new field does not compile until it is dealt with.

use std::rc::Rc;

use super::names::is_secret_name;
use super::{Mask, PLACEHOLDER};
use crate::catalogue::resources::has_secret_import_id;
use crate::explain::{Aftermath, Alternative, Cause, Declared, Finding, Link, Symptom};
use crate::graph::Neighbour;
use crate::json::MAX_DEPTH;
use crate::model::quote::{quote, unquote};
use crate::model::{Address, Change, Component, Import, Path, Sides, Sighting, Step, Trigger, Unit, Value, Versions};
use crate::model::{Excerpt, Location};
use crate::phrase::{Phrase, Term};

pub trait Redact {
    fn redact(&mut self, mask: &mut Mask<'_>);
}

/// `redact_fields!(Type { redacted, fields } harmless { other, fields })`.
macro_rules! redact_fields {
    ($name:ident { $($raw:ident),* $(,)? } $(harmless { $($harmless:ident),* $(,)? })?) => {
        impl $crate::redact::Redact for $name {
            fn redact(&mut self, mask: &mut $crate::redact::Mask<'_>) {
                let Self { $($raw,)* $($($harmless: _,)*)? } = self;
                $($raw.redact(mask);)*
            }
        }
    };
}
pub(crate) use redact_fields;

impl<T: Redact> Redact for Vec<T> {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        self.iter_mut().for_each(|item| item.redact(mask));
    }
}

impl<T: Redact + Clone> Redact for Rc<T> {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        Rc::make_mut(self).redact(mask);
    }
}

impl<T: Redact> Redact for Option<T> {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        self.iter_mut().for_each(|item| item.redact(mask));
    }
}

impl Redact for String {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        mask.text(self);
    }
}

/// Names are written in the configuration, so only the keys can hold a secret.
impl Redact for Address {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let (mut out, mut rest) = (String::new(), self.as_str());
        while let Some(at) = rest.find('"') {
            let (key, after) = unquote(&rest[at..]).unwrap_or_else(|| (rest[at + 1..].into(), ""));
            let mut shown = key.clone();
            mask.text(&mut shown);
            out.push_str(&mask.names(&rest[..at]));
            out.push_str(&if shown == key { rest[at..rest.len() - after.len()].to_owned() } else { quote(&shown) });
            rest = after;
        }
        out.push_str(&mask.names(rest));
        if out != self.as_str() {
            *self = Self::new(&out);
        }
    }
}

impl Redact for Path {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let shown = |step: &Step| {
            let Some(name) = step.name() else { return step.clone() };
            let mut shown = name.to_owned();
            mask.key("", &mut shown);
            if shown == name { step.clone() } else { Step::Key(shown.into()) }
        };
        *self = self.iter().map(shown).collect();
    }
}

impl Redact for Change {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        mask.changes(&mut [self]);
    }
}

impl Mask<'_> {
    /// Redacts the changes that several plans make to one object, so that a secret that differs between them shows.
    pub fn changes(&mut self, changes: &mut [&mut Change]) {
        let (mut name, mut sides) = (String::new(), Vec::new());
        for change in changes.iter_mut() {
            let Change {
                unit,
                why,
                trigger,
                address,
                deposed,
                reason,
                replace_paths,
                moved_from,
                import,
                values,
                edits,
                action: _,
                has_gaps: _,
                provider,
            } = change;
            // Masking covers both sides alike, and would hide that only one of them is sensitive.
            let Sides { before, after } = values.sides();
            if before.has_sensitive() || after.has_sensitive() {
                edits.mark_sensitivity(before, after);
            }
            // An output has no attributes, so its own name tells whether it is a secret.
            address.as_str().strip_prefix("output.").unwrap_or_default().clone_into(&mut name);
            *provider = None;
            for side in values.sides_mut() {
                self.mark_by_schema(address.resource_type(), side);
            }
            address.redact(self);
            deposed.redact(self);
            reason.redact(self);
            replace_paths.iter_mut().for_each(|path| *path = up_to_secret(path, values.sides()));
            replace_paths.redact(self);
            moved_from.redact(self);
            let secret_id =
                import.as_mut().and_then(|it| it.id.as_mut()).filter(|_| has_secret_import_id(address.resource_type()));
            secret_id.into_iter().for_each(|id| *id = format!("{PLACEHOLDER})"));
            import.redact(self);
            unit.redact(self);
            trigger.redact(self);
            why.redact(self);
            sides.extend(values.sides_mut());
        }
        self.side_by_side(&name, &mut sides);
        for change in changes.iter_mut().filter(|change| !change.edits.is_empty()) {
            change.edits = change.edits.within(&[change.before(), change.after()], &mut |step| self.step(step));
        }
    }

    fn step(&mut self, step: Step) -> Step {
        let mut path = Path::from_iter([step]);
        path.redact(self);
        path.pop().expect("redaction keeps the length of a path")
    }
}

/// The keys inside a sensitive value are a part of it.
fn up_to_secret(path: &Path, Sides { before, after }: &Sides) -> Path {
    let is_marked =
        |len: &usize| [before, after].iter().any(|side| matches!(side.at(&path[..*len]), Some(Value::Sensitive(_))));
    path[..(1..path.len().min(MAX_DEPTH)).find(is_marked).unwrap_or(path.len())].into()
}

impl Redact for Versions {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        for Sighting { component, version: _, source: _ } in &mut self.0 {
            if let Component::Provider(name) = component {
                mask.key("", name);
            }
        }
    }
}

fn last_name(path: &Path) -> String {
    path.names().next_back().unwrap_or_default().to_owned()
}

impl Redact for Symptom {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let Self { address, path, planned, actual, detail, diagnostic: _, kind: _, actual_is_prior: _, side_effect: _ } =
            self;
        mask.side_by_side(&last_name(path), &mut [planned, actual]);
        address.redact(mask);
        path.redact(mask);
        detail.redact(mask);
    }
}

impl Redact for Phrase {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let Self { terms, words: _ } = self;
        // A sentence that holds two values sets them against each other.
        let (mut name, mut values) = (String::new(), Vec::new());
        for term in terms {
            match term {
                Term::Address(address) => address.redact(mask),
                Term::Path(path) => path.redact(mask),
                Term::Name(text) | Term::Plain(text) => mask.key("", text),
                Term::Value(path, value) => {
                    if !is_secret_name(&name) {
                        name = last_name(path);
                    }
                    path.redact(mask);
                    values.push(value);
                }
            }
        }
        mask.side_by_side(&name, &mut values);
    }
}

redact_fields!(Finding { unit, address, cause, verdict, symptoms, chain, evidence, alternatives, declared,
    would_replace }
    harmless { basis, confidence, pattern, known_issues, blame, provider, is_about_plan_a, rehearsed });
redact_fields!(Cause { address, attribute });
redact_fields!(Link { address, path, note, location } harmless { inferred });
redact_fields!(Declared { block, argument, lifecycle, lifecycle_settings });
redact_fields!(Alternative { decided_by } harmless { pattern });
redact_fields!(Aftermath { unit, applied, failed, not_started, destroyed, tainted, next_destroys } harmless { next_is_planned });
redact_fields!(Neighbour { address } harmless { inferred });
redact_fields!(Trigger { resource } harmless { timing });

impl Redact for Excerpt {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let Self { text, first_line: _, last_own_line: _ } = self;
        mask.source_lines(&mut [text]);
    }
}

impl Redact for Location {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let Self { file, excerpt, place, line: _ } = self;
        *place = None;
        file.redact(mask);
        excerpt.redact(mask);
    }
}

impl Redact for Import {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let Self { id, identity } = self;
        id.redact(mask);
        mask.side_by_side("identity", &mut identity.iter_mut().collect::<Vec<_>>());
    }
}

impl Redact for Unit {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let mut name = self.to_string();
        mask.key("", &mut name);
        *self = Self::new(&name);
    }
}
