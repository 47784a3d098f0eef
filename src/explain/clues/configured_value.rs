//! What the configuration puts into an attribute, and what a change does to its inputs.

use super::apply::Apply;
use super::{names, prefilter, shape};
use crate::explain::graph::{Origin, Source};
use crate::model::{Action, Address, Argument, Change, Expression, Path, Value};

/// How many arguments are followed for one path. A set of blocks can have hundreds.
const MAX_ARGUMENTS: usize = 32;

pub enum ConfiguredValue<'a> {
    /// No input describes the configuration.
    Unseen,
    /// The configuration leaves the attribute to the provider, or sets it in a `dynamic` block.
    Unset,
    Set {
        arguments: Vec<&'a Argument>,
        sources: Vec<Source>,
    },
}

impl<'a> ConfiguredValue<'a> {
    pub fn of(apply: &Apply<'a>, address: &Address, path: &Path) -> Self {
        let (Some(tracer), Some(arguments)) = (apply.tracer, arguments_at(apply, address, path)) else {
            return Self::Unseen;
        };
        if arguments.is_empty() {
            return Self::Unset;
        }
        let sources =
            arguments.iter().flat_map(|argument| tracer.sources(address, &argument.expression)).collect::<Vec<_>>();
        Self::Set { arguments, sources }
    }

    pub fn sources(&self) -> &[Source] {
        if let Self::Set { sources, .. } = self { sources } else { &[] }
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::Set { .. })
    }

    pub fn is_unset(&self) -> bool {
        matches!(self, Self::Unset)
    }

    pub fn is_constant(&self) -> bool {
        let is_constant = |argument: &&Argument| matches!(argument.expression, Expression::Constant(_));
        matches!(self, Self::Set { arguments, .. } if arguments.iter().all(is_constant))
    }

    /// Whether the configuration sets it to more than a constant.
    pub fn varies(&self) -> bool {
        self.is_set() && !self.is_constant()
    }

    pub fn local(&self) -> Option<&Address> {
        self.sources()
            .iter()
            .find_map(|source| if let Origin::Local(local) = &source.origin { Some(local) } else { None })
    }

    /// The first source that the plan does not know yet.
    pub fn unknown_source(&self, apply: &Apply<'_>) -> Option<&Source> {
        self.sources().iter().find(|source| is_unknown(apply, source))
    }
}

/// The arguments that make up the value at `path`; `None` without a configuration.
fn arguments_at<'a>(apply: &Apply<'a>, address: &Address, path: &Path) -> Option<Vec<&'a Argument>> {
    let arguments = apply.tracer?.block(address)?.arguments.iter().filter(|_| !path.is_empty());
    // The blocks of a set are written in one order and planned in another, so indexes only put the likeliest first.
    let (mut found, by_name): (Vec<_>, Vec<_>) = arguments
        .filter(|argument| names::overlap(&argument.path, path))
        .partition(|argument| argument.path.overlaps(path));
    if found.iter().all(|argument| matches!(argument.expression, Expression::Constant(_))) {
        found.extend(by_name);
    }
    found.truncate(MAX_ARGUMENTS);
    Some(found)
}

/// Whether the configuration sets the attribute; `None` without a configuration.
pub fn is_configured(apply: &Apply<'_>, address: &Address, path: &Path) -> Option<bool> {
    Some(apply.tracer?.block(address)?.arguments.iter().any(|argument| names::overlap(&argument.path, path)))
}

/// Whether the path leads into, or to, a list of blocks that the configuration does not mention.
pub fn may_be_dynamic_block(apply: &Apply<'_>, change: &Change, path: &Path) -> bool {
    (1..=path.len()).any(|len| {
        let blocks = change.after().at(&path[..len]).and_then(Value::as_list);
        blocks.is_some_and(|blocks| blocks.iter().all(|block| block.as_object().is_some()))
            && is_configured(apply, &change.address, &path[..len].into()) == Some(false)
    })
}

pub fn is_unknown(apply: &Apply<'_>, source: &Source) -> bool {
    let Origin::Resource(address, path) = &source.origin else { return false };
    let change = apply.change(address).filter(|change| prefilter::may_have_unknown(change));
    change.is_some_and(|change| match change.after().at(path).filter(|_| !path.is_empty()) {
        Some(value) => value.has_unknown(),
        None => change.action.creates() || change.action == Action::Read,
    })
}

/// The paths of the unknown values that the configuration supplies, as opposed to those that the provider computes.
///
/// Without a configuration the two cannot be told apart, and those with a computed-looking name are left out.
pub fn unknown_inputs(apply: &Apply<'_>, change: &Change) -> Vec<Path> {
    let mut inputs = Vec::new();
    if prefilter::may_have_unknown(change) {
        change.after().for_each_leaf(&mut |path, value| {
            if value.is_unknown() && inputs.len() < MAX_ARGUMENTS && is_input(apply, change, path) {
                inputs.push(path.clone());
            }
        });
    }
    inputs
}

fn is_input(apply: &Apply<'_>, change: &Change, path: &Path) -> bool {
    let name = names::first(path);
    let Some(arguments) = arguments_at(apply, &change.address, path) else {
        let is_computed =
            path.len() == 1 && (names::is_volatile(name) && !names::is_from_file(name) || names::is_own_address(name));
        return change.action == Action::Update && !is_computed && names::merged_from(name).is_none();
    };
    let varies = |argument: &&Argument| !matches!(argument.expression, Expression::Constant(_));
    arguments.iter().any(varies) || change.action == Action::Update && may_be_dynamic_block(apply, change, path)
}

/// The top-level attributes whose known part an update changes. Null, absent and empty count as the same.
pub fn changed_attributes(change: &Change) -> Vec<&str> {
    let (Some(before), Some(after)) = (change.before().as_object(), change.after().as_object()) else { return vec![] };
    let changed = before.zip(after).filter(|(_, before, after)| really_differ(*before, *after));
    changed.map(|(name, ..)| name).collect()
}

/// Whether two values differ in more than unknowns, and ways to say nothing.
pub fn really_differ(left: Option<&Value>, right: Option<&Value>) -> bool {
    let (left, right) = (left.unwrap_or(&Value::Null).unmarked(), right.unwrap_or(&Value::Null).unmarked());
    match (left, right) {
        (Value::Unknown, _) | (_, Value::Unknown) => false,
        (Value::Object(left), Value::Object(right)) => {
            left.zip(right).any(|(_, left, right)| really_differ(left, right))
        }
        (Value::List(left), Value::List(right)) if left.items.len() == right.items.len() => {
            left.items.iter().zip(&right.items).any(|(left, right)| really_differ(Some(left), Some(right)))
        }
        _ => left.differs(right) && !(shape::is_blank(left) && shape::is_blank(right)),
    }
}
