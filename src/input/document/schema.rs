//! `providers schema -json`.

use super::{Result, Source, fields, named};
use crate::json::Cursor;
use crate::model::{Attribute, Block, BlockType, Nesting, Schemas, Type, Value};

pub(super) fn read(cursor: &mut Cursor<'_>, source: &Source<'_>) -> Result<Schemas> {
    let mut schemas = Schemas::default();
    cursor.members(&mut |_provider, cursor| {
        fields!(cursor {
            "resource_schemas" => cursor.members(&mut |resource_type, cursor| {
                fields!(cursor { "block" => drop(schemas.0.insert(resource_type.into(), source.lazy(cursor, block)?)) });
                Ok(())
            })?,
        });
        Ok(())
    })?;
    Ok(schemas)
}

fn block(cursor: &mut Cursor<'_>) -> Result<Block> {
    let mut block = Block::default();
    fields!(cursor {
        "attributes" => block.attributes = named(cursor, attribute)?,
        "block_types" => block.blocks = named(cursor, block_type)?,
    });
    Ok(block)
}

fn block_type(name: &str, cursor: &mut Cursor<'_>) -> Result<(String, BlockType)> {
    let mut block_type = BlockType::default();
    fields!(cursor {
        "nesting_mode" => block_type.nesting = nesting(&cursor.string()?),
        "block" => block_type.block = block(cursor)?,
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

fn attribute(name: &str, cursor: &mut Cursor<'_>) -> Result<(String, Attribute)> {
    let mut attribute = Attribute::default();
    fields!(cursor {
        "type" => attribute.value_type = value_type(&Value::read(cursor)?),
        "nested_type" => attribute.value_type = nested_type(cursor)?,
        "sensitive" => attribute.sensitive = cursor.flag()?,
        "computed" => attribute.computed = cursor.flag()?,
    });
    Ok((name.into(), attribute))
}

/// To the consistency rules, nested attributes are plain objects.
fn nested_type(cursor: &mut Cursor<'_>) -> Result<Type> {
    let (mut mode, mut attributes) = (Nesting::Single, Vec::new());
    fields!(cursor {
        "nesting_mode" => mode = nesting(&cursor.string()?),
        "attributes" => attributes = named(cursor, attribute)?,
    });
    let object = Type::Object(attributes.into_iter().map(|(name, attribute)| (name, attribute.value_type)).collect());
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
            Type::Tuple(elements.items.iter().map(value_type).collect())
        }
        Value::Object(attributes) => {
            Type::Object(attributes.iter().map(|(name, json)| (name.into(), value_type(json))).collect())
        }
        element => collection(nesting(kind.as_str().unwrap_or_default()), value_type(element)),
    }
}
