//! The references that plan JSON lists for an expression. It does not say how they are put together.

use super::{Ask, Walk};
use crate::explain::graph::demand::{self, Pick, Select};
use crate::explain::graph::reference::{Reference, within, written};
use crate::explain::graph::site::{Site, instance_key};
use crate::explain::graph::sources::Origin;
use crate::model::{Path, Step};

impl<'a> Walk<'a> {
    /// `by_own_key` says that of several instances, the one with the key of `site` is meant.
    pub(super) fn listed(&mut self, listed: &[String], site: &Site<'a>, by_own_key: bool, ask: Ask<'_>) {
        let references: Vec<_> = written(listed).collect();
        let own_key = site.key.as_ref().filter(|_| by_own_key || references.contains(&Reference::OwnKey));
        // With several references, nothing says which of them supplies the wanted part.
        let ask = if references.len() == 1 { ask } else { ask.whole() };
        let part = |rest: &str| match rest {
            "" => ask.wanted.to_vec(),
            rest => demand::of_path(&Path::parse_prefix(rest).0),
        };
        for reference in references {
            match reference {
                Reference::Resource { name, key, rest } => {
                    let (resource, wanted) = (within(&site.scope.address, name), part(rest));
                    let exists = |key: &Step| self.tracer.remaining().find(&format!("{resource}{key}")).is_some();
                    let pick = instance_key(key).or(own_key.cloned().filter(exists)).map_or(Pick::All, pick);
                    self.resource(&resource, Some(&pick), ask.wanting(past_instance_key(&wanted)));
                }
                Reference::Output { call, key, name, rest } => {
                    let Some(call) = site.module().call(call) else { continue };
                    let base = site.address_of("module", &call.name);
                    let exists = |key: &Step| self.tracer.remaining().has_module(&format!("{base}{key}"));
                    let pick = instance_key(key).or(own_key.cloned().filter(exists)).map_or(Pick::All, pick);
                    let output =
                        (!name.is_empty()).then(|| demand::prefixed(Select::Step(Step::named(name)), &part(rest)));
                    self.module(call, Some(&pick), site, ask.wanting(&output.unwrap_or_default()));
                }
                Reference::Variable { name, rest } => self.variable(name, site, ask.wanting(&part(rest))),
                Reference::Local(name) => self.local(name, site, ask.whole()),
                Reference::EachValue { rest } => self.each_value(site, ask.wanting(&part(rest))),
                Reference::Directory(name) => self.directory(name, ask),
                Reference::OwnKey | Reference::Other => self.reach(Origin::Fixed, ask),
            }
        }
    }
}

fn pick(key: Step) -> Pick {
    match key {
        Step::Index(index) => Pick::At(index),
        Step::Attribute(name) | Step::Key(name) => Pick::Named(name),
    }
}

/// A part that was asked of a collection of instances starts with a key. A function may have changed what it means.
fn past_instance_key(wanted: &[Select]) -> &[Select] {
    match wanted {
        [Select::Step(Step::Index(_) | Step::Key(_)) | Select::Each, rest @ ..] => rest,
        _ => wanted,
    }
}
