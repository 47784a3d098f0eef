//! Provider schemas, cut down to what the consistency rules need.

use crate::hash::HashMap;
use crate::json::Lazy;

/// Resource schemas by resource type. A provider has thousands, so each is parsed when it is needed.
#[derive(Default)]
pub struct Schemas(pub HashMap<String, Lazy<Block>>);

#[derive(Debug, Default)]
pub struct Block {
    pub attributes: Vec<(String, Attribute)>,
    pub blocks: Vec<(String, BlockType)>,
}

#[derive(Debug, Default)]
pub struct Attribute {
    pub value_type: Type,
    pub sensitive: bool,
    pub computed: bool,
}

#[derive(Debug, Default)]
pub struct BlockType {
    pub nesting: Nesting,
    pub block: Block,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Nesting {
    #[default]
    Single,
    List,
    Set,
    Map,
}

#[derive(Debug, Default)]
pub enum Type {
    /// No schema says.
    #[default]
    Unspecified,
    Primitive,
    /// Whatever type the value has.
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    Object(Vec<(String, Type)>),
}
