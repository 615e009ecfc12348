//! The facts of this build: the schema that it serves, and what only its descriptions tell.

use provider::spec::{self, Preset, Replace, Role, View};
use provider::{Cloider, Surroundings};
use tfplugin::{Attribute, Block, Function, IdentitySchema, Kind, Provider, Shape, Type};

use super::facts::{Attributes, Fact, Facts};

pub fn facts() -> Facts {
    let provider = Cloider::new(Surroundings::real());
    let mut facts = Facts::default();
    let kinds = [
        Kind::Resource,
        Kind::DataSource,
        Kind::Ephemeral,
        Kind::List,
        Kind::Action,
    ];
    let types = kinds.into_iter().flat_map(|kind| {
        provider
            .type_names(kind)
            .into_iter()
            .map(move |name| (kind, name))
    });
    for (kind, name) in types.chain([(Kind::Provider, String::new())]) {
        let schema = provider
            .schema(kind, &name)
            .expect("a schema for each type");
        let mut attributes = of_block(&schema.block, "");
        if let Some(view) = View::all()
            .find(|view| view.type_name == name && kind_with_defaults(view.role) == Some(kind))
        {
            add_behaviour(view.resource.attributes, "", kind, &mut attributes);
        }
        facts
            .0
            .insert(format!("{kind} {name}").trim_end().to_owned(), attributes);
    }
    for name in provider.type_names(Kind::Resource) {
        let identity = provider.identity_schema(&name);
        facts.0.extend(
            identity.map(|identity| (format!("identity of {name}"), of_identity(&identity))),
        );
    }
    let functions = provider.functions().into_iter();
    facts.0.extend(functions.map(|function| {
        (
            format!("function {}", function.name),
            of_function(&function),
        )
    }));
    facts
}

fn kind_with_defaults(role: Role) -> Option<Kind> {
    match role {
        Role::Resource => Some(Kind::Resource),
        Role::Query => Some(Kind::DataSource),
        Role::Temporary => Some(Kind::Ephemeral),
        Role::Action => Some(Kind::Action),
        Role::Lookup | Role::Collection | Role::Credentials | Role::Listing => None,
    }
}

fn of_block(block: &Block, prefix: &str) -> Attributes {
    let mut facts = of_attributes(&block.attributes, prefix);
    for nested in &block.blocks {
        let path = format!("{prefix}{}", nested.name);
        facts.extend(of_block(&nested.block, &format!("{path}.")));
        facts.insert(
            path,
            Fact::new(format!("block({:?})", nested.nesting).to_lowercase(), []),
        );
    }
    facts
}

fn of_attributes(attributes: &[Attribute], prefix: &str) -> Attributes {
    let mut facts = Attributes::new();
    for attribute in attributes {
        let path = format!("{prefix}{}", attribute.name);
        let ty = match &attribute.shape {
            Shape::Plain(ty) => spell(ty),
            Shape::Nested(nesting, fields) => {
                facts.extend(of_attributes(fields, &format!("{path}.")));
                format!("nested({nesting:?})").to_lowercase()
            }
        };
        let flags = [
            ("required", attribute.required),
            ("optional", attribute.optional),
            ("computed", attribute.computed),
            ("sensitive", attribute.sensitive),
            ("write-only", attribute.write_only),
        ];
        facts.insert(path, Fact::new(ty, flags));
    }
    facts
}

fn of_identity(identity: &IdentitySchema) -> Attributes {
    // Stored identities need every attribute, so a new one breaks like a required argument.
    let fact = |ty| Fact::new(spell(ty), [("required", true)]);
    identity
        .attributes
        .iter()
        .map(|one| (one.name.clone(), fact(&one.ty)))
        .collect()
}

fn of_function(function: &Function) -> Attributes {
    let parameters = (1..).zip(&function.parameters);
    let mut facts: Attributes = parameters
        .map(|(place, one)| {
            (
                format!("argument {place}"),
                Fact::new(spell(&one.ty), [("required", true)]),
            )
        })
        .collect();
    facts.insert("result".into(), Fact::new(spell(&function.returns), []));
    facts
}

fn spell(ty: &Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::Number => "number".into(),
        Type::String => "string".into(),
        Type::List(element) => format!("list({})", spell(element)),
        Type::Set(element) => format!("set({})", spell(element)),
        Type::Map(element) => format!("map({})", spell(element)),
        Type::Object(fields) => {
            let fields: Vec<_> = fields
                .iter()
                .map(|(name, ty)| format!("{name}={}", spell(ty)))
                .collect();
            format!("object({})", fields.join(","))
        }
    }
}

fn add_behaviour(described: &[spec::Attribute], prefix: &str, kind: Kind, facts: &mut Attributes) {
    for attribute in described {
        let path = format!("{prefix}{}", attribute.name);
        if let Some(fact) = facts.get_mut(&path) {
            fact.default = default(attribute);
            fact.flags.extend(match attribute.replace {
                Replace::Always if kind == Kind::Resource => Some("replaces".into()),
                Replace::When(_) if kind == Kind::Resource => Some("may-replace".into()),
                _ => None,
            });
        }
        if let spec::Type::Object(fields) | spec::Type::List(&spec::Type::Object(fields)) =
            attribute.ty
        {
            add_behaviour(fields, &format!("{path}."), kind, facts);
        }
    }
}

fn default(attribute: &spec::Attribute) -> Option<String> {
    match (&attribute.default, &attribute.initial) {
        (Some(default), _) => Some(source(default)),
        (None, Some(initial @ Preset::Constant(_))) => {
            Some(format!("initially {}", source(initial)))
        }
        (None, Some(_)) => Some("chosen at create".into()),
        (None, None) => None,
    }
}

fn source<F>(value: &Preset<F>) -> String {
    match value {
        Preset::Constant(constant) => constant.value().to_json().to_string(),
        Preset::Function(_, inputs) => format!("derived from {}", inputs.join(", ")),
    }
}
