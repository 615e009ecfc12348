//! The structs and methods of progenitor's client, read from its code so that names agree.

use std::cell::Cell;
use std::collections::HashMap;

use syn::{FnArg, ImplItem, ImplItemFn, Item, ItemStruct, LitStr, Pat, ReturnType};

use crate::api::{Media, Operation};
use crate::client::method_id;
use crate::rust_type::{RustType, name_and_argument};

#[derive(Default)]
pub struct ClientTypes {
    structs: HashMap<String, Vec<Field>>,
    /// By their names in lower case and without `_`, since words are split in more ways than one.
    methods: HashMap<String, Method>,
}

pub struct Field {
    pub in_api: String,
    pub in_rust: String,
    pub ty: RustType,
    /// Whether the glue so far, or a named function, reads it.
    pub is_used: Cell<bool>,
}

#[derive(Clone)]
pub struct Method {
    pub name: String,
    pub body: Option<RustType>,
    pub answer: RustType,
}

impl ClientTypes {
    pub fn read(client: &str) -> syn::Result<Self> {
        let file = syn::parse_file(client)?;
        let structs = file.items.iter().flat_map(|item| match item {
            Item::Mod(module) if module.ident == "types" => {
                module.content.as_ref().map_or(&[][..], |(_, items)| items)
            }
            _ => &[],
        });
        let structs: Vec<_> = structs
            .filter_map(|item| match item {
                Item::Struct(item) => Some(item),
                _ => None,
            })
            .collect();
        let is_struct = |name: &str| structs.iter().any(|one| one.ident == name);
        let members = file.items.iter().flat_map(|item| match item {
            Item::Impl(block) if block.trait_.is_none() => &block.items[..],
            _ => &[],
        });
        let methods = members.filter_map(|member| match member {
            ImplItem::Fn(function) => method(function, &is_struct),
            _ => None,
        });
        Ok(Self {
            methods: methods.map(|one| (letters(&one.name), one)).collect(),
            structs: (structs.iter())
                .map(|one| (one.ident.to_string(), fields(one, &is_struct)))
                .collect(),
        })
    }

    /// None unless the type is a struct, or an optional one.
    pub fn fields(&self, ty: &RustType) -> &[Field] {
        match ty.without_option() {
            RustType::Struct(name) => self.structs.get(name).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    pub fn field(&self, ty: &RustType, in_api: &str) -> Option<&Field> {
        self.fields(ty).iter().find(|field| field.in_api == in_api)
    }

    /// With the type that the answer has once it is decoded.
    pub fn method(&self, operation: &Operation) -> Option<Method> {
        let mut method = self.methods.get(&letters(&method_id(operation)))?.clone();
        match operation.media {
            Media::Text => method.answer = RustType::plain("String"),
            Media::Events => method.answer = RustType::plain("crate::api::events::Events"),
            Media::Json | Media::Nothing => {}
        }
        Some(method)
    }
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}

fn fields(item: &ItemStruct, is_struct: &dyn Fn(&str) -> bool) -> Vec<Field> {
    let named = item.fields.iter().filter_map(|field| {
        let in_rust = field.ident.as_ref()?.to_string();
        Some(Field {
            in_api: renamed(field).unwrap_or_else(|| in_rust.clone()),
            in_rust,
            ty: RustType::read(&field.ty, is_struct),
            is_used: Cell::new(false),
        })
    });
    named.collect()
}

fn renamed(field: &syn::Field) -> Option<String> {
    let mut name = None;
    for attribute in field
        .attrs
        .iter()
        .filter(|one| one.path().is_ident("serde"))
    {
        let read = attribute.parse_nested_meta(|entry| {
            let value = entry.value().and_then(|value| value.parse::<LitStr>());
            if entry.path.is_ident("rename") {
                name = Some(value?.value());
            }
            Ok(())
        });
        read.ok()?;
    }
    name
}

/// A method that calls the API returns `Result<ResponseValue<Answer>, _>`.
fn method(function: &ImplItemFn, is_struct: &dyn Fn(&str) -> bool) -> Option<Method> {
    let ReturnType::Type(_, result) = &function.sig.output else {
        return None;
    };
    let answer = name_and_argument(name_and_argument(result).1?).1?;
    let body = function.sig.inputs.iter().find_map(|one| match one {
        FnArg::Typed(one) if matches!(&*one.pat, Pat::Ident(name) if name.ident == "body") => {
            Some(RustType::read(&one.ty, is_struct))
        }
        _ => None,
    });
    Some(Method {
        name: function.sig.ident.to_string(),
        body,
        answer: RustType::read(answer, is_struct),
    })
}
