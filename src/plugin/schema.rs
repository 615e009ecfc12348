//! The generated descriptions as the protocol's schemas.

use tfplugin::{
    Block, IdentityAttribute, IdentitySchema, Kind, NestedBlock, Nesting, Schema, Shape,
};

use crate::spec::{Attribute, ID, Mode, Resource, Role, Type, View};

pub fn kind(role: Role) -> Kind {
    match role {
        Role::Resource => Kind::Resource,
        Role::Query | Role::Lookup | Role::Collection => Kind::DataSource,
        Role::Credentials | Role::Temporary => Kind::Ephemeral,
        Role::Listing => Kind::List,
        Role::Action => Kind::Action,
    }
}

/// Every version is 0, as in the official provider, so that state moves both ways.
pub fn of(view: &View) -> Schema {
    let resource = view.resource;
    let is_written = matches!(view.role, Role::Resource | Role::Action | Role::Query);
    let mut block = Block {
        description: view.description.to_owned(),
        ..Block::default()
    };
    for (own, mode) in view
        .attributes
        .iter()
        .filter_map(|(name, mode)| Some((resource.attribute(name)?, *mode)))
    {
        // An action has no state to compute anything into.
        let mode = if view.role == Role::Action && mode == Mode::OptionalComputed {
            Mode::Optional
        } else {
            mode
        };
        let mut attribute = attribute(own, mode);
        match attribute.shape {
            Shape::Nested(nesting, attributes) if own.block && mode != Mode::Computed => {
                block.blocks.push(NestedBlock {
                    name: attribute.name,
                    nesting,
                    block: Block {
                        description: attribute.description,
                        attributes,
                        blocks: Vec::new(),
                    },
                })
            }
            _ => {
                if let Some(summary) = own.summary.filter(|_| !is_written) {
                    summary.clone_into(&mut attribute.description);
                }
                block.attributes.push(attribute);
            }
        }
    }
    if let Some((name, members)) = view.collection {
        let members = resource
            .attributes_named(members)
            .map(|member| attribute(member, Mode::Computed));
        block.attributes.push(tfplugin::Attribute {
            name: name.to_owned(),
            description: view.description.to_owned(),
            shape: Shape::Nested(Nesting::List, members.collect()),
            computed: true,
            ..tfplugin::Attribute::default()
        });
    }
    Schema { version: 0, block }
}

fn attribute(own: &Attribute, mode: Mode) -> tfplugin::Attribute {
    let nested = |fields: &[Attribute]| {
        fields
            .iter()
            .map(|field| {
                attribute(
                    field,
                    if mode == Mode::Computed {
                        mode
                    } else {
                        field.mode
                    },
                )
            })
            .collect()
    };
    tfplugin::Attribute {
        name: own.name.to_owned(),
        description: own
            .summary
            .filter(|_| mode == Mode::Computed && own.mode != mode)
            .unwrap_or(own.description)
            .to_owned(),
        shape: match &own.ty {
            Type::Object(fields) => Shape::Nested(Nesting::Single, nested(fields)),
            Type::List(Type::Object(fields)) => Shape::Nested(Nesting::List, nested(fields)),
            other => Shape::Plain(plain(other)),
        },
        required: mode == Mode::Required,
        optional: matches!(mode, Mode::Optional | Mode::OptionalComputed),
        computed: matches!(mode, Mode::Computed | Mode::OptionalComputed),
        sensitive: own.sensitive,
        write_only: own.write_only,
        deprecated: own.deprecated,
    }
}

fn plain(ty: &Type) -> tfplugin::Type {
    match ty {
        Type::String | Type::Time => tfplugin::Type::String,
        Type::Number => tfplugin::Type::Number,
        Type::Bool => tfplugin::Type::Bool,
        Type::List(element) => tfplugin::Type::List(Box::new(plain(element))),
        Type::Set(element) => tfplugin::Type::Set(Box::new(plain(element))),
        Type::Map(element) => tfplugin::Type::Map(Box::new(plain(element))),
        Type::Object(fields) => tfplugin::Type::Object(
            fields
                .iter()
                .map(|field| (field.name.to_owned(), plain(&field.ty)))
                .collect(),
        ),
    }
}

pub fn identity(resource: &Resource) -> IdentitySchema {
    let names: Vec<_> = [ID]
        .into_iter()
        .chain(resource.scope().map(|parent| parent.attribute))
        .collect();
    let attributes = resource
        .attributes_named(&names)
        .map(|own| IdentityAttribute {
            name: own.name.to_owned(),
            description: own.summary.unwrap_or(own.description).to_owned(),
            ty: tfplugin::Type::String,
            required_for_import: true,
        });
    IdentitySchema {
        version: 0,
        attributes: attributes.collect(),
    }
}
