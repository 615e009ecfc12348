//! The Rust types of progenitor's client and of named functions, as far as the glue cares.

use std::fmt;

use quote::ToTokens;
use syn::{GenericArgument, PathArguments, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum RustType {
    /// One of progenitor's, by its name.
    Struct(String),
    Option(Box<RustType>),
    List(Box<RustType>),
    /// Anything that is not an object of the API, as it is written.
    Plain(String),
}

impl RustType {
    /// A type that names progenitor's structs as `is_struct` says.
    pub fn read(ty: &Type, is_struct: &dyn Fn(&str) -> bool) -> Self {
        let inner = |ty| Box::new(Self::read(ty, is_struct));
        match (ty, name_and_argument(ty)) {
            (Type::Reference(reference), _) => Self::read(&reference.elem, is_struct),
            (Type::Slice(slice), _) => Self::List(inner(&slice.elem)),
            (_, (name, Some(argument))) if name == "Option" => Self::Option(inner(argument)),
            (_, (name, Some(argument))) if name == "Vec" => Self::List(inner(argument)),
            (_, (name, None)) if is_struct(&name) => Self::Struct(name),
            _ => Self::Plain(ty.to_token_stream().to_string()),
        }
    }

    pub fn plain(name: &str) -> Self {
        Self::Plain(name.to_owned())
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Option(_))
    }

    pub fn without_option(&self) -> &Self {
        match self {
            Self::Option(inner) => inner,
            other => other,
        }
    }

    /// The struct that this is, or is a list of.
    pub fn struct_name(&self) -> Option<&str> {
        match self {
            Self::Struct(name) => Some(name),
            Self::Option(inner) | Self::List(inner) => inner.struct_name(),
            Self::Plain(_) => None,
        }
    }
}

impl fmt::Display for RustType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Struct(name) => write!(f, "types::{name}"),
            Self::Option(inner) => write!(f, "Option<{inner}>"),
            Self::List(inner) => write!(f, "Vec<{inner}>"),
            Self::Plain(name) => f.write_str(name),
        }
    }
}

/// The last name in a type's path, and its first type argument.
pub fn name_and_argument(ty: &Type) -> (String, Option<&Type>) {
    let last = match ty {
        Type::Path(ty) => ty.path.segments.last(),
        _ => None,
    };
    let argument = last.and_then(|last| match &last.arguments {
        PathArguments::AngleBracketed(all) => all.args.iter().find_map(|one| match one {
            GenericArgument::Type(ty) => Some(ty),
            _ => None,
        }),
        _ => None,
    });
    let name = last.map(|last| last.ident.to_string());
    (name.unwrap_or_default(), argument)
}
