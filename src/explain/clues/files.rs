//! What connects a resource to the files that are written during apply.

use super::apply::Apply;
use super::configured_value::ConfiguredValue;
use super::writers::Writer;
use crate::eval::Origin;
use crate::model::{Address, Change, Object};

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

/// The writer whose file name the configured value refers to, with the variables and outputs on the way.
pub fn referenced_writer<'s>(
    apply: &'s Apply<'_>,
    configured: &ConfiguredValue<'_>,
) -> Option<(&'s Writer, Vec<Address>)> {
    configured.sources().iter().find_map(|source| {
        let Origin::Resource(address, attribute) = &source.origin else { return None };
        let writer = apply.writers().at(address).filter(|writer| writer.attribute == *attribute)?;
        Some((writer, source.via()))
    })
}

/// The writer that is most closely connected to an argument of `reader`.
pub fn writer_for<'s>(
    apply: &'s Apply<'_>,
    reader: &Change,
    configured: &ConfiguredValue<'_>,
) -> Option<(Bond, &'s Writer)> {
    let writers = Some(apply.writers()).filter(|writers| !writers.is_empty())?;
    let is_another = |writer: &&Writer| writer.change.address != reader.address;
    let by_name = || {
        let texts =
            reader.after().as_object().into_iter().flat_map(Object::iter).filter_map(|(_, value)| value.as_str());
        texts.flat_map(|text| writers.of_file(text)).find(is_another)
    };
    let by_dependency = || upstream(apply, &reader.address).iter().filter_map(|used| writers.at(used)).find(is_another);
    referenced_writer(apply, configured)
        .map(|(writer, _)| (Bond::Reference, writer))
        .or_else(|| Some((Bond::SameFile, by_name()?)))
        .or_else(|| Some((Bond::Dependency, by_dependency()?)))
}

/// A resource that `reader` waits for, and that runs a local command in this apply.
pub fn command_before(apply: &Apply<'_>, reader: &Address) -> Option<Address> {
    let commands = Some(apply.local_commands()).filter(|commands| !commands.is_empty())?;
    upstream(apply, reader).into_iter().find(|used| commands.contains(used))
}

/// What a resource waits for, directly or through one other. Anything further off is too weak a sign.
fn upstream(apply: &Apply<'_>, address: &Address) -> Vec<Address> {
    let Some(tracer) = apply.tracer else { return Vec::new() };
    let near = tracer.used_by(address);
    let further: Vec<_> = near.iter().take_while(|_| apply.may_go_on()).flat_map(|near| tracer.used_by(near)).collect();
    [near, further].concat()
}
