//! `configuration`.

use super::{Result, Source, fields, named, strings};
use crate::json::Reader;
use crate::model::{Argument, ConfigOutput, ConfigResource, Configuration, Expression, Module, ModuleCall, Object};
use crate::model::{Path, ProviderConfig, Step, Value, Variable};
use crate::order::Order;

pub(super) fn read(reader: &mut Reader<'_>, source: &Source<'_>) -> Result<Configuration> {
    let mut configuration = Configuration::default();
    fields!(reader {
        "provider_config" => configuration.providers = named(reader, |key, reader| provider(key, reader, source))?,
        "root_module" => configuration.root = module(reader, source)?,
    });
    Ok(configuration)
}

fn provider(key: &str, reader: &mut Reader<'_>, source: &Source<'_>) -> Result<ProviderConfig> {
    let mut provider = ProviderConfig { key: key.into(), ..ProviderConfig::default() };
    fields!(reader {
        "name" => provider.name = reader.string()?.into(),
        "full_name" => provider.full_name = reader.optional_string()?,
        "version_constraint" => provider.version_constraint = reader.optional_string()?,
        "expressions" => provider.arguments = source.lazy(reader, arguments)?,
    });
    Ok(provider)
}

fn module(reader: &mut Reader<'_>, source: &Source<'_>) -> Result<Module> {
    let mut module = Module::default();
    fields!(reader {
        "resources" => module.resources = reader.list(|reader| resource(reader, source))?,
        "module_calls" => module.calls = named(reader, |name, reader| call(name, reader, source))?,
        "variables" => module.variables = named(reader, variable)?,
        "outputs" => module.outputs = named(reader, output)?,
    });
    module.resources.order_by(|left, right| left.address.cmp(&right.address));
    module.calls.order_by(|left, right| left.name.cmp(&right.name));
    Ok(module)
}

fn resource(reader: &mut Reader<'_>, source: &Source<'_>) -> Result<ConfigResource> {
    let mut resource = ConfigResource::default();
    fields!(reader {
        "address" => resource.address = reader.string()?.into(),
        "provider_config_key" => resource.provider_key = reader.string()?.into(),
        "expressions" => resource.arguments = source.lazy(reader, arguments)?,
        "count_expression" | "for_each_expression" => resource.repetition = expression(&Value::read(reader)?),
        "depends_on" => resource.depends_on = strings(reader)?,
        "provisioners" => reader.elements(&mut |reader| {
            fields!(reader { "type" => resource.provisioners.push(reader.string()?.into()) });
            Ok(())
        })?,
    });
    Ok(resource)
}

fn call(name: &str, reader: &mut Reader<'_>, source: &Source<'_>) -> Result<ModuleCall> {
    let mut call = ModuleCall { name: name.into(), ..ModuleCall::default() };
    fields!(reader {
        "expressions" => call.arguments = source.lazy(reader, arguments)?,
        "count_expression" | "for_each_expression" => call.repetition = expression(&Value::read(reader)?),
        "depends_on" => call.depends_on = strings(reader)?,
        "module" => call.module = module(reader, source)?,
    });
    Ok(call)
}

fn variable(name: &str, reader: &mut Reader<'_>) -> Result<Variable> {
    let mut variable = Variable { name: name.into(), ..Variable::default() };
    fields!(reader {
        "default" => variable.default = Some(Value::read(reader)?),
        "sensitive" => variable.sensitive = reader.flag()?,
    });
    Ok(variable)
}

fn output(name: &str, reader: &mut Reader<'_>) -> Result<ConfigOutput> {
    let mut output = ConfigOutput { name: name.into(), ..ConfigOutput::default() };
    fields!(reader {
        "expression" => output.expression = expression(&Value::read(reader)?).unwrap_or_default(),
        "sensitive" => output.sensitive = reader.flag()?,
    });
    Ok(output)
}

/// Reads `expressions`, with the arguments of nested blocks flattened into the list.
fn arguments(reader: &mut Reader<'_>) -> Result<Vec<Argument>> {
    let mut arguments = Vec::new();
    collect_block(&Value::read(reader)?, &Path::default(), &mut arguments);
    Ok(arguments)
}

fn collect_block(block: &Value, path: &Path, arguments: &mut Vec<Argument>) {
    for (name, member) in block.as_object().into_iter().flat_map(Object::iter) {
        let path = path.join(Step::named(name));
        if let Some(expression) = expression(member) {
            arguments.push(Argument { path, expression });
        } else if let Some(blocks) = member.as_list() {
            for (index, block) in blocks.iter().enumerate() {
                collect_block(block, &path.join(Step::Index(index)), arguments);
            }
        } else {
            collect_block(member, &path, arguments);
        }
    }
}

/// `None` if the value is a nested block.
fn expression(value: &Value) -> Option<Expression> {
    let members = value.as_object()?;
    if let Some(references) = members.get("references").and_then(Value::as_list) {
        let references = references.iter().map(|reference| reference.as_str().map(str::to_owned));
        return references.collect::<Option<_>>().map(Expression::References);
    }
    match members.get("constant_value") {
        Some(constant) => Some(Expression::Constant(constant.clone())),
        None => members.is_empty().then_some(Expression::Opaque),
    }
}
