//! The reproduced faults whose conditions a change meets.

use super::apply::Apply;
use super::configured_value::{self, ConfiguredValue};
use super::{functions, knowledge, prefilter, shape};
use crate::catalogue::reproduced::{Fault, Start, Unknown};
use crate::model::{Action, Address, Change, Expression, Path, Value};

pub struct Sighting {
    pub fault: &'static Fault,
    /// The unknown input, with its indexes.
    pub input: Path,
    /// The plan shows a value in its place, and only the configuration says that it is unknown.
    pub is_hidden: bool,
}

/// The faults of a resource's type that the release in use may have.
pub fn faults(apply: &Apply<'_>, address: &Address) -> Vec<&'static Fault> {
    let may_have = |fault: &&Fault| !knowledge::release(apply, address).is_some_and(|used| fault.is_newer_than(used));
    Fault::of(address.resource_type()).filter(may_have).collect()
}

pub fn in_change(apply: &Apply<'_>, change: &Change, fault: &'static Fault) -> Option<Sighting> {
    let (input, unknown) = shown_input(apply, change, fault).or_else(|| hidden_input(apply, change, fault))?;
    let start = match change.before().at(&input) {
        _ if change.action != Action::Update => Start::New,
        Some(prior) if shape::is_real(prior) => Start::Changed,
        _ => Start::Unset,
    };
    let is_tried = fault.trials().any(|trial| trial.0 == start && unknown.is_none_or(|unknown| unknown == trial.1));
    let is_switched_on = fault.switch.is_none_or(|name| change.after().get(name) == Some(&Value::Bool(true)));
    // A provider that plans it as unknown has seen the change.
    let mut has_noticed = false;
    change.after().for_each_leaf(&mut |path, value| {
        let is_around = || !fault.fails.is_empty() && is_around(path, fault.fails);
        has_noticed |= value.is_unknown() && (is_around() || fault.fails == fault.input && path.is_within(fault.input));
    });
    (is_tried && is_switched_on && !has_noticed).then_some(Sighting { fault, input, is_hidden: unknown.is_none() })
}

/// Whether `path` leads to the attribute, or to a block around it.
fn is_around(path: &Path, dotted: &str) -> bool {
    let mut names = dotted.split('.');
    !path.is_empty() && path.names().all(|name| names.next() == Some(name))
}

fn shown_input(apply: &Apply<'_>, change: &Change, fault: &Fault) -> Option<(Path, Option<Unknown>)> {
    let leaf = configured_value::unknown_inputs(apply, change).into_iter().find(|path| path.is_within(fault.input))?;
    let len = (1..=leaf.len()).find(|&len| Path::from(&leaf[..len]).is_within(fault.input))?;
    Some((leaf[..len].into(), Some(if len == leaf.len() { Unknown::Whole } else { Unknown::Element })))
}

/// An argument that is made from an unknown value, and that the provider planned as known.
fn hidden_input(apply: &Apply<'_>, change: &Change, fault: &Fault) -> Option<(Path, Option<Unknown>)> {
    let block = apply.tracer?.block(&change.address).filter(|block| prefilter::may_name(block, fault.input))?;
    let is_fed_unknown = |path: &Path| {
        let configured = ConfiguredValue::of(apply, &change.address, path);
        let is_unknown = |source| configured_value::is_unknown(apply, source);
        let mut sources = configured.sources().iter();
        // Plan JSON shows no conditions, so there any other reference may be one.
        if configured_value::has_sources(apply, &change.address) {
            sources.any(|source| is_unknown(source) && functions::passes_on_changes(source))
        } else {
            sources.len() > 0 && sources.all(is_unknown)
        }
    };
    let written = block.arguments.iter().filter(|argument| !matches!(argument.expression, Expression::Constant(_)));
    let mut paths = written.map(|argument| &argument.path).filter(|path| path.names().eq(fault.input.split('.')));
    let path = paths.find(|path| is_fed_unknown(path) && !configured_value::is_ignored(apply, change, path))?;
    Some((path.clone(), None))
}
