//! `providers schema -json`.

use super::{Result, Source, fields, named};
use crate::json::Reader;
use crate::lists::CollectVec;
use crate::model::{Attribute, Block, BlockType, Nesting, Schemas, Type, Value};

pub(super) fn read(reader: &mut Reader<'_>, source: &Source<'_>) -> Result<Schemas> {
    let mut schemas = Schemas::default();
    reader.members(&mut |_provider, reader| {
        fields!(reader {
            "resource_schemas" => reader.members(&mut |resource_type, reader| {
                fields!(reader { "block" => drop(schemas.0.insert(resource_type.into(), source.lazy(reader, block)?)) });
                Ok(())
            })?,
        });
        Ok(())
    })?;
    Ok(schemas)
}

fn block(reader: &mut Reader<'_>) -> Result<Block> {
    let mut block = Block::default();
    fields!(reader {
        "attributes" => block.attributes = named(reader, attribute)?,
        "block_types" => block.blocks = named(reader, block_type)?,
    });
    Ok(block)
}

fn block_type(name: &str, reader: &mut Reader<'_>) -> Result<(String, BlockType)> {
    let mut block_type = BlockType::default();
    fields!(reader {
        "nesting_mode" => block_type.nesting = nesting(&reader.string()?),
        "block" => block_type.block = block(reader)?,
    });
    Ok((name.into(), block_type))
}

fn nesting(mode: &str) -> Nesting {
    match mode {
        "list" => Nesting::List,
        "set" => Nesting::Set,
        "map" => Nesting::Map,
        _ => Nesting::Single,
    }
}

fn attribute(name: &str, reader: &mut Reader<'_>) -> Result<(String, Attribute)> {
    let mut attribute = Attribute::default();
    fields!(reader {
        "type" => attribute.value_type = value_type(&Value::read(reader)?),
        "nested_type" => attribute.value_type = nested_type(reader)?,
        "sensitive" => attribute.sensitive = reader.flag()?,
        "computed" => attribute.computed = reader.flag()?,
    });
    Ok((name.into(), attribute))
}

/// To the consistency rules, nested attributes are plain objects.
fn nested_type(reader: &mut Reader<'_>) -> Result<Type> {
    let (mut mode, mut attributes) = (Nesting::Single, Vec::new());
    fields!(reader {
        "nesting_mode" => mode = nesting(&reader.string()?),
        "attributes" => attributes = named(reader, attribute)?,
    });
    let object =
        Type::Object(attributes.into_iter().map(|(name, attribute)| (name, attribute.value_type)).collect_vec());
    Ok(collection(mode, object))
}

fn collection(nesting: Nesting, element: Type) -> Type {
    match nesting {
        Nesting::Single => element,
        Nesting::List => Type::List(Box::new(element)),
        Nesting::Set => Type::Set(Box::new(element)),
        Nesting::Map => Type::Map(Box::new(element)),
    }
}

fn value_type(json: &Value) -> Type {
    let Some([kind, inner]) = json.as_list() else {
        return if json.as_str() == Some("dynamic") { Type::Dynamic } else { Type::Primitive };
    };
    match inner {
        Value::List(elements) if kind.as_str() == Some("tuple") => {
            Type::Tuple(elements.items.iter().map(value_type).collect_vec())
        }
        Value::Object(attributes) => {
            Type::Object(attributes.iter().map(|(name, json)| (name.into(), value_type(json))).collect_vec())
        }
        element => collection(nesting(kind.as_str().unwrap_or_default()), value_type(element)),
    }
}
