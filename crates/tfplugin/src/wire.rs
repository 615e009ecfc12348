//! The generated gRPC messages, and conversions from this crate's types.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value as Json, json};

use crate::Type;

tonic::include_proto!("tfplugin6");

pub(crate) mod controller {
    tonic::include_proto!("plugin");
}

const MARKDOWN: i32 = Markup::Markdown as i32;

fn convert_all<T, W: From<T>>(items: Vec<T>) -> Vec<W> {
    items.into_iter().map(W::from).collect()
}

fn type_json(ty: &Type) -> Vec<u8> {
    fn notation(ty: &Type) -> Json {
        match ty {
            Type::Bool => json!("bool"),
            Type::Number => json!("number"),
            Type::String => json!("string"),
            Type::List(element) => json!(["list", notation(element)]),
            Type::Set(element) => json!(["set", notation(element)]),
            Type::Map(element) => json!(["map", notation(element)]),
            Type::Object(attributes) => {
                let attributes = attributes.iter().map(|(name, ty)| (name, notation(ty)));
                json!(["object", Json::from_iter(attributes)])
            }
        }
    }
    notation(ty).to_string().into_bytes()
}

impl From<crate::Schema> for Schema {
    fn from(schema: crate::Schema) -> Self {
        Self {
            version: schema.version,
            block: Some(schema.block.into()),
        }
    }
}

impl From<crate::Schema> for ActionSchema {
    fn from(schema: crate::Schema) -> Self {
        Self {
            schema: Some(schema.into()),
        }
    }
}

impl From<crate::Block> for Block {
    fn from(block: crate::Block) -> Self {
        Self {
            attributes: convert_all(block.attributes),
            blocks: convert_all(block.blocks),
            description: block.description,
            markup: MARKDOWN,
        }
    }
}

impl From<crate::NestedBlock> for NestedBlock {
    fn from(nested: crate::NestedBlock) -> Self {
        Self {
            name: nested.name,
            block: Some(nested.block.into()),
            nesting: Nesting::from(nested.nesting).into(),
        }
    }
}

impl From<crate::Attribute> for Attribute {
    fn from(attribute: crate::Attribute) -> Self {
        let (type_json, nested) = match attribute.shape {
            crate::Shape::Plain(ty) => (type_json(&ty), None),
            crate::Shape::Nested(nesting, attributes) => {
                let nested = NestedAttributes {
                    attributes: convert_all(attributes),
                    nesting: Nesting::from(nesting).into(),
                };
                (Vec::new(), Some(nested))
            }
        };
        Self {
            name: attribute.name,
            type_json,
            nested,
            description: attribute.description,
            markup: MARKDOWN,
            required: attribute.required,
            optional: attribute.optional,
            computed: attribute.computed,
            sensitive: attribute.sensitive,
            write_only: attribute.write_only,
            deprecated: attribute.deprecated,
        }
    }
}

impl From<crate::Nesting> for Nesting {
    fn from(nesting: crate::Nesting) -> Self {
        match nesting {
            crate::Nesting::Single => Self::Single,
            crate::Nesting::List => Self::List,
            crate::Nesting::Set => Self::Set,
            crate::Nesting::Map => Self::Map,
        }
    }
}

impl From<crate::IdentitySchema> for IdentitySchema {
    fn from(schema: crate::IdentitySchema) -> Self {
        Self {
            version: schema.version,
            attributes: convert_all(schema.attributes),
        }
    }
}

impl From<crate::IdentityAttribute> for IdentityAttribute {
    fn from(attribute: crate::IdentityAttribute) -> Self {
        Self {
            name: attribute.name,
            type_json: type_json(&attribute.ty),
            required: attribute.required_for_import,
            optional: !attribute.required_for_import,
            description: attribute.description,
        }
    }
}

impl From<crate::Function> for Signature {
    fn from(function: crate::Function) -> Self {
        Self {
            parameters: convert_all(function.parameters),
            returns: Some(Returns {
                type_json: type_json(&function.returns),
            }),
            summary: function.summary,
            description: function.description,
            markup: MARKDOWN,
        }
    }
}

impl From<crate::Parameter> for Parameter {
    fn from(parameter: crate::Parameter) -> Self {
        Self {
            name: parameter.name,
            type_json: type_json(&parameter.ty),
            description: parameter.description,
            markup: MARKDOWN,
        }
    }
}

impl From<crate::Path> for Path {
    fn from(path: crate::Path) -> Self {
        Self {
            steps: convert_all(path.0),
        }
    }
}

impl From<crate::Step> for Step {
    fn from(step: crate::Step) -> Self {
        let to = match step {
            crate::Step::Attribute(name) => step::To::Attribute(name),
            crate::Step::Key(key) => step::To::Key(key),
            crate::Step::Index(index) => step::To::Index(index as i64),
        };
        Self { to: Some(to) }
    }
}

impl From<SystemTime> for Instant {
    fn from(time: SystemTime) -> Self {
        let elapsed = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        Self {
            unix_seconds: elapsed.as_secs() as i64,
        }
    }
}

impl Diagnostic {
    pub(crate) fn redacted(diagnostic: crate::Diagnostic, redact: crate::Redact) -> Self {
        let severity = match diagnostic.severity {
            crate::Severity::Error => Severity::Error,
            crate::Severity::Warning => Severity::Warning,
        };
        let path = diagnostic.path.filter(|path| !path.0.is_empty());
        Self {
            severity: severity.into(),
            summary: redact(&diagnostic.summary),
            detail: redact(&diagnostic.detail),
            path: path.map(Path::from),
        }
    }
}
