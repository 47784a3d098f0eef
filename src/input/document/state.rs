//! `prior_state`.

use super::{Result, Source, fields};
use crate::json::{Lazy, Reader};
use crate::model::{Address, RawSide, StateResource, Value};

pub(super) fn read(reader: &mut Reader<'_>, source: &Source<'_>) -> Result<Vec<StateResource>> {
    let mut resources = Vec::new();
    fields!(reader {
        "values" => fields!(reader { "root_module" => module(reader, source, &mut resources)? }),
    });
    Ok(resources)
}

fn module(reader: &mut Reader<'_>, source: &Source<'_>, resources: &mut Vec<StateResource>) -> Result<()> {
    let (mut own, mut address) = (Vec::new(), None);
    fields!(reader {
        "resources" => own = reader.list(|reader| resource(reader, source))?,
        "child_modules" => reader.elements(&mut |reader| module(reader, source, resources))?,
        "address" => address = reader.optional_string()?,
    });
    // Terraform 0.12 writes addresses relative to their module.
    if let Some(module) = address {
        for resource in own.iter_mut().filter(|resource| !resource.address.as_str().starts_with("module.")) {
            resource.address = Address::new(&format!("{module}.{}", resource.address));
        }
    }
    resources.append(&mut own);
    Ok(())
}

fn resource(reader: &mut Reader<'_>, source: &Source<'_>) -> Result<StateResource> {
    let (mut address, mut index) = ("".into(), None);
    let (mut values, mut depends_on) = (RawSide::default(), Lazy::default());
    fields!(reader {
        "address" => address = reader.string()?,
        "index" => index = Some(Value::read(reader)?),
        "values" => values.value = source.slice(reader)?,
        "sensitive_values" => values.sensitive = source.mask(reader)?,
        "depends_on" => depends_on = source.lazy(reader, addresses)?,
    });
    // It also leaves out the instance key.
    if let Some(index) = index.filter(|index| !index.is_null() && !address.ends_with(']')) {
        address = format!("{address}[{}]", index.to_json()).into();
    }
    Ok(StateResource { address: Address::new(&address), values, depends_on })
}

fn addresses(reader: &mut Reader<'_>) -> Result<Vec<Address>> {
    reader.list(|reader| Ok(Address::new(&reader.string()?)))
}
