//! Which changes write a file during apply, and which resources read it.

use super::apply::Apply;
use super::configured_value::ConfiguredValue;
use super::prefilter::{self, Scalars};
use crate::explain::graph::Origin;
use crate::model::{Action, Address, Change, Path};

/// How many writers are looked at.
const MAX_WRITERS: usize = 256;

/// A change that writes a file whose name is known.
pub struct Writer {
    pub address: Address,
    /// The attribute that names the file.
    pub attribute: Path,
    file: String,
}

/// What connects a resource to the writer of a file, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bond {
    /// It waits for the writer, or uses it elsewhere.
    Dependency,
    /// Another of its attributes names the same file.
    SameFile,
    /// The expression refers to the name of the file.
    Reference,
}

pub fn find_writers(apply: &Apply<'_>) -> Vec<Writer> {
    let running = apply.changes().filter(|change| change.action.is_replanned() || change.action == Action::Read);
    running.filter_map(Writer::of).take(MAX_WRITERS).collect()
}

impl Writer {
    fn of(change: &Change) -> Option<Self> {
        // A `filename` without `content` beside it, or on a data source, is a file to read.
        let holds_content = change.action != Action::Read && prefilter::may_mention(change, "\"content");
        if !(prefilter::may_mention(change, "\"output_")
            || holds_content && prefilter::may_mention(change, "\"filename\""))
        {
            return None;
        }
        let scalars = Scalars::after(change);
        let is_output = |name: &str| match name {
            "output_path" | "output_file" | "output_filename" => true,
            "filename" => holds_content && change.after().get("content").is_some(),
            _ => false,
        };
        let (name, file) = scalars.iter().find(|(name, file)| is_output(name) && !file.is_empty())?;
        Some(Self {
            address: change.address.clone(),
            attribute: Path::attribute(name),
            file: file.trim_start_matches("./").into(),
        })
    }

    /// The last part of the file's name.
    pub fn base_name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Whether the configured value refers to the name of the file; if so, through which variables and outputs.
    pub fn route<'f>(&self, configured: &'f ConfiguredValue<'_>) -> Option<&'f [Address]> {
        let wanted = Origin::Resource(self.address.clone(), self.attribute.clone());
        configured.sources().iter().find(|source| source.origin == wanted).map(|source| &source.via[..])
    }

    /// Whether one of a resource's attributes names the file too.
    pub fn is_named_in(&self, scalars: &Scalars<'_>) -> bool {
        let ends_with = |long: &str, short: &str| {
            long.strip_suffix(short).is_some_and(|start| start.is_empty() || start.ends_with('/'))
        };
        scalars
            .iter()
            .map(|(_, text)| text.trim_start_matches("./"))
            .any(|text| ends_with(text, &self.file) || text.contains('/') && ends_with(&self.file, text))
    }
}

/// The writer that is most closely connected to an argument of `reader`.
pub fn writer_for<'s>(
    apply: &'s Apply<'_>,
    reader: &Change,
    configured: &ConfiguredValue<'_>,
) -> Option<(Bond, &'s Writer)> {
    let writers = apply.writers();
    if writers.is_empty() {
        return None;
    }
    let (scalars, used) = (Scalars::after(reader), upstream(apply, &reader.address));
    let bond = |writer: &Writer| match () {
        () if writer.address == reader.address => None,
        () if writer.route(configured).is_some() => Some(Bond::Reference),
        () if writer.is_named_in(&scalars) => Some(Bond::SameFile),
        () => used.contains(&writer.address).then_some(Bond::Dependency),
    };
    writers.iter().rev().filter_map(|writer| Some((bond(writer)?, writer))).max_by_key(|(bond, _)| *bond)
}

/// A resource that `reader` waits for, and that runs a local command in this apply.
pub fn command_before(apply: &Apply<'_>, reader: &Address) -> Option<Address> {
    let tracer = apply.tracer?;
    upstream(apply, reader).into_iter().find(|used| {
        apply.change(used).is_some_and(|change| change.action.creates())
            && tracer.block(used).is_some_and(|block| block.provisioners.iter().any(|kind| kind == "local-exec"))
    })
}

/// What a resource waits for, up to two steps away.
fn upstream(apply: &Apply<'_>, address: &Address) -> Vec<Address> {
    let Some(tracer) = apply.tracer else { return Vec::new() };
    let mut used = tracer.used_by(address);
    let further = used.iter().take(8).flat_map(|near| tracer.used_by(near)).collect::<Vec<_>>();
    used.extend(further);
    used
}
