//! The arguments of a resource that the plan does not know, and where that starts.

use crate::eval::{self, Follow, Origin, Role, Select};
use crate::limits::LimitsHit;
use crate::model::{Address, ListKind, Path, Step, Value};

/// Functions that give the same result for many moments.
const COARSE: [&str; 4] = ["formatdate", "regex", "split", "substr"];

/// An unknown part of some arguments.
pub struct Input {
    /// It stops at a set, whose elements have no position.
    pub path: Path,
    pub feeders: Vec<Feeder>,
}

pub enum Feeder {
    Attribute(Address, Path),
    /// The clock or chance, such as `timestamp()`.
    Function {
        name: String,
        is_coarse: bool,
    },
}

impl Input {
    /// `plain` is `arguments` with all that the plan can add.
    pub fn all_in(arguments: &eval::Value, plain: &Value, limits: &LimitsHit) -> Vec<Self> {
        let mut paths = Vec::new();
        collect_unknown(plain, &mut Path::default(), &mut paths);
        let input = |path: Path| {
            let wanted: Vec<_> = path.iter().map(Select::from).collect();
            let feeders = arguments.sources(&wanted, Follow::Unknown, limits).into_iter().filter_map(Feeder::of);
            Self { feeders: feeders.collect(), path }
        };
        paths.into_iter().map(input).collect()
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&Address, &Path)> {
        self.feeders.iter().filter_map(|feeder| match feeder {
            Feeder::Attribute(address, path) => Some((address, path)),
            Feeder::Function { .. } => None,
        })
    }

    /// The name of the top-level argument that it is in.
    pub fn argument(&self) -> &str {
        self.path.names().next().unwrap_or_default()
    }
}

impl Feeder {
    fn of(source: eval::Source) -> Option<Self> {
        let is_coarse = source.role != Role::Supplies || COARSE.iter().any(|function| source.calls(function));
        match source.origin {
            Origin::Resource(address, path) => Some(Self::Attribute(address, path)),
            Origin::Function => Some(Self::Function { name: source.functions.last()?.to_string(), is_coarse }),
            _ => None,
        }
    }
}

fn collect_unknown(value: &Value, path: &mut Path, found: &mut Vec<Path>) {
    let mut descend = |step: Step, part: &Value| {
        path.push(step);
        collect_unknown(part, path, found);
        path.pop();
    };
    match value.unmarked() {
        Value::List(list) if list.kind != ListKind::Set => {
            list.items.iter().enumerate().for_each(|(index, item)| descend(Step::Index(index), item));
        }
        Value::Object(object) => object.iter().for_each(|(name, part)| descend(object.step(name), part)),
        other if other.has_unknown() => found.push(path.clone()),
        _ => {}
    }
}

/// A copy of `value` in which each part that `change` answers for is replaced. It is asked from the outside in.
pub fn rewritten(value: &Value, change: &mut dyn FnMut(&Path, &Value) -> Option<Value>) -> Value {
    rewrite(value, &mut Path::default(), change)
}

fn rewrite(value: &Value, path: &mut Path, change: &mut dyn FnMut(&Path, &Value) -> Option<Value>) -> Value {
    if let Value::Sensitive(inner) = value {
        return rewrite(inner, path, change).into_sensitive();
    }
    if let Some(new) = change(path, value) {
        return new;
    }
    let mut descend = |step: Step, part: &Value| {
        path.push(step);
        let new = rewrite(part, path, change);
        path.pop();
        new
    };
    match value {
        Value::List(list) => {
            let items = list.items.iter().enumerate().map(|(index, item)| descend(Step::Index(index), item));
            Value::list(list.kind, items)
        }
        Value::Object(object) => {
            let entries = object.iter().map(|(name, part)| (name.to_owned(), descend(object.step(name), part)));
            Value::Object(object.with_entries(entries))
        }
        leaf => leaf.clone(),
    }
}
