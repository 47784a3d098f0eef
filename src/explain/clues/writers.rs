//! The changes that write a file during apply.

use super::apply::Apply;
use super::{configured_value, names, prefilter};
use crate::catalogue::names::{FILE_BODY, FILE_NAME, OUTPUT_FILE};
use crate::hash::HashMap;
use crate::model::{Action, Address, Change, Path};

/// A change that writes a file whose name is known.
pub struct Writer {
    pub change: Change,
    /// The attribute that names the file.
    pub attribute: Path,
    file: String,
}

impl Writer {
    fn of(change: &Change) -> Option<Self> {
        let may_have = |names: &[&str]| names.iter().any(|name| prefilter::may_mention(change, name));
        if !may_have(&OUTPUT_FILE.exact) && !may_have(&FILE_NAME.exact) {
            return None;
        }
        let attributes = change.after().as_object()?;
        // A file name without a body beside it, or on a data source, is that of a file to read.
        let has_body = change.action != Action::Read && attributes.iter().any(|(name, _)| FILE_BODY.matches(name));
        attributes.iter().find_map(|(name, value)| {
            let file = value.as_str().filter(|file| !file.is_empty())?.trim_start_matches("./");
            let is_written = OUTPUT_FILE.matches(name) || has_body && FILE_NAME.matches(name);
            is_written.then(|| Self { change: change.clone(), attribute: Path::attribute(name), file: file.into() })
        })
    }

    pub fn base_name(&self) -> &str {
        base_name(&self.file)
    }

    /// What the file held before the change, where the plan has that.
    pub fn old_content(&self) -> Option<&str> {
        FILE_BODY.exact.iter().find_map(|name| self.change.before().get(name)?.as_str())
    }

    /// Whether the plan shows other content than the file had, or content that is sure to be new.
    pub fn changes_content(&self, apply: &Apply<'_>) -> bool {
        let new = FILE_BODY.exact.iter().find_map(|name| self.change.after().get(name)?.as_str());
        let is_new = || {
            let unknown = configured_value::unknown_inputs(apply, &self.change);
            let mut bodies = unknown.iter().filter(|path| FILE_BODY.exact.contains(&names::first(path)));
            bodies.any(|body| {
                configured_value::has_sources(apply, &self.change.address)
                    && configured_value::will_differ(apply, &self.change, body)
            })
        };
        self.old_content().zip(new).is_some_and(|(old, new)| old != new) || is_new()
    }

    /// Whether `path` names the same file. Either may lack the directories that the other starts with.
    fn writes(&self, path: &str) -> bool {
        let ends_with = |long: &str, short: &str| {
            long.strip_suffix(short).is_some_and(|start| start.is_empty() || start.ends_with('/'))
        };
        ends_with(path, &self.file) || path.contains('/') && ends_with(&self.file, path)
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

#[derive(Default)]
pub struct Writers {
    by_address: HashMap<Address, Writer>,
    by_base_name: HashMap<String, Vec<Address>>,
}

impl Writers {
    pub fn among<'c>(changes: impl Iterator<Item = &'c Change>) -> Self {
        let mut writers = Self::default();
        let running = changes.filter(|change| change.action.is_replanned() || change.action == Action::Read);
        for writer in running.filter_map(Writer::of) {
            writers.by_base_name.entry(writer.base_name().into()).or_default().push(writer.change.address.clone());
            writers.by_address.insert(writer.change.address.clone(), writer);
        }
        writers
    }

    pub fn is_empty(&self) -> bool {
        self.by_address.is_empty()
    }

    pub fn at(&self, address: &Address) -> Option<&Writer> {
        self.by_address.get(address)
    }

    pub fn of_file(&self, path: &str) -> impl Iterator<Item = &Writer> {
        let path = path.trim_start_matches("./");
        let namesakes = self.by_base_name.get(base_name(path)).into_iter().flatten();
        namesakes.filter_map(|address| self.at(address)).filter(move |writer| writer.writes(path))
    }
}
