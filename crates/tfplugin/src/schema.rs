//! What a provider tells Terraform about itself. Every description is Markdown.

use std::collections::BTreeMap;
use std::fmt;

/// The sorts of thing that have a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// The provider block, whose type name is empty.
    Provider,
    Resource,
    DataSource,
    Ephemeral,
    /// A `list` block, named after the resource type that it finds.
    List,
    Action,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Provider => "provider block",
            Self::Resource => "resource",
            Self::DataSource => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::List => "list resource",
            Self::Action => "action",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Number,
    String,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Object(BTreeMap<String, Type>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schema {
    /// Stored with each resource in state.
    pub version: i64,
    pub block: Block,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub description: String,
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<NestedBlock>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attribute {
    pub name: String,
    pub description: String,
    pub shape: Shape,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    /// Present in configuration, and null in every plan and state.
    pub write_only: bool,
    pub deprecated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Plain(Type),
    /// Objects whose attributes each have flags of their own.
    Nested(Nesting, Vec<Attribute>),
}

impl Default for Shape {
    fn default() -> Self {
        Self::Plain(Type::String)
    }
}

/// How many objects a nested attribute or block holds, and in what collection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Nesting {
    #[default]
    Single,
    List,
    Set,
    Map,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NestedBlock {
    pub name: String,
    pub nesting: Nesting,
    pub block: Block,
}

/// The attributes that name one remote object for good.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IdentitySchema {
    pub version: i64,
    pub attributes: Vec<IdentityAttribute>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdentityAttribute {
    pub name: String,
    pub description: String,
    pub ty: Type,
    /// Otherwise an `import` block may leave it out.
    pub required_for_import: bool,
}

/// The signature of a provider function. Its arguments are never null or unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub summary: String,
    pub description: String,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub description: String,
    pub ty: Type,
}

impl Block {
    /// The object type of this block's values.
    pub fn ty(&self) -> Type {
        let blocks = self.blocks.iter().map(|b| (b.name.clone(), b.ty()));
        Type::Object(fields(&self.attributes).chain(blocks).collect())
    }
}

impl NestedBlock {
    pub fn ty(&self) -> Type {
        self.nesting.of(self.block.ty())
    }
}

impl Shape {
    pub fn ty(&self) -> Type {
        match self {
            Self::Plain(ty) => ty.clone(),
            Self::Nested(nesting, attributes) => {
                nesting.of(Type::Object(fields(attributes).collect()))
            }
        }
    }
}

impl IdentitySchema {
    /// The object type of an identity.
    pub fn ty(&self) -> Type {
        let attributes = self.attributes.iter();
        Type::Object(attributes.map(|a| (a.name.clone(), a.ty.clone())).collect())
    }
}

impl Nesting {
    fn of(self, object: Type) -> Type {
        match self {
            Self::Single => object,
            Self::List => Type::List(Box::new(object)),
            Self::Set => Type::Set(Box::new(object)),
            Self::Map => Type::Map(Box::new(object)),
        }
    }
}

fn fields(attributes: &[Attribute]) -> impl Iterator<Item = (String, Type)> {
    attributes.iter().map(|a| (a.name.clone(), a.shape.ty()))
}
