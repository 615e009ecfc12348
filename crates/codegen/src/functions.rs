//! The named functions that overrides can choose, read from their Rust signatures.

use std::cell::Cell;
use std::collections::BTreeMap;

use indexmap::IndexSet;
use syn::{Attribute, Expr, FnArg, Item, ItemFn, ItemMod, Lit, Pat, ReturnType, Type, Visibility};

use crate::FUNCTIONS;
use crate::mistakes::Mistakes;
use crate::rust_type::{RustType, name_and_argument};

/// What a function is for, which its signature shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// It is a module with a `from_api`, a `to_api` or both.
    Conversion,
    /// Its first parameter is a `Pair`.
    Comparison,
    /// It returns `Verdict`.
    Check,
    Derivation,
}

pub struct Function {
    pub name: String,
    pub module: String,
    pub purpose: Purpose,
    pub inputs: Vec<String>,
    pub description: String,
    /// The function itself, or those in a conversion's module.
    pub signatures: Vec<Signature>,
    /// Whether an override so far names it.
    pub is_called: Cell<bool>,
}

/// Each type is given only where it holds objects of the API, and not plain values.
pub struct Signature {
    pub name: String,
    /// What a conversion converts.
    pub subject: Option<RustType>,
    pub inputs: Vec<(String, Option<RustType>)>,
    pub result: Option<RustType>,
}

pub const FROM_API: &str = "from_api";
pub const TO_API: &str = "to_api";

pub struct Functions(pub BTreeMap<String, Function>);

impl Functions {
    pub fn scan<'a>(files: impl Iterator<Item = (&'a str, &'a str)>, mistakes: &Mistakes) -> Self {
        let mut functions = BTreeMap::new();
        for (path, text) in files.filter(|(path, _)| !path.ends_with("tests.rs")) {
            let items = syn::parse_file(text)
                .map(|file| file.items)
                .unwrap_or_else(|error| {
                    mistakes.add(
                        path,
                        1,
                        format!("this is not valid Rust ({error}); `rustfmt {path}` shows where"),
                    );
                    Vec::new()
                });
            for function in items.iter().filter_map(|item| read(&module_of(path), item)) {
                if let Some(twin) = functions.insert(function.name.clone(), function) {
                    let cause = format!("`{}` is in {}.rs too", twin.name, twin.module);
                    mistakes.add(path, 1, cause);
                }
            }
        }
        Self(functions)
    }

    pub fn with(&self, purpose: Purpose) -> impl Iterator<Item = &Function> {
        self.0
            .values()
            .filter(move |function| function.purpose == purpose)
    }
}

fn module_of(path: &str) -> String {
    let path = path.trim_start_matches(FUNCTIONS).trim_start_matches('/');
    let path = path.trim_end_matches(".rs").trim_end_matches("/mod");
    path.replace('/', "::")
}

fn read(module: &str, item: &Item) -> Option<Function> {
    let (name, purpose, docs, signatures) = match item {
        Item::Fn(item) if is_public(&item.vis) => (
            &item.sig.ident,
            purpose(item),
            &item.attrs,
            vec![signature(item)],
        ),
        Item::Mod(item) if is_public(&item.vis) => {
            let directions = Some(directions(item)).filter(|found| !found.is_empty())?;
            (&item.ident, Purpose::Conversion, &item.attrs, directions)
        }
        _ => return None,
    };
    let inputs = signatures.iter().flat_map(|one| &one.inputs);
    let inputs: IndexSet<_> = inputs.map(|(name, _)| name.clone()).collect();
    Some(Function {
        name: name.to_string(),
        module: module.to_owned(),
        purpose,
        inputs: inputs.into_iter().collect(),
        description: description(docs),
        signatures,
        is_called: Cell::new(false),
    })
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn directions(conversion: &ItemMod) -> Vec<Signature> {
    let items = conversion.content.iter().flat_map(|(_, items)| items);
    let functions = items.filter_map(|item| match item {
        Item::Fn(item) if item.sig.ident == FROM_API || item.sig.ident == TO_API => Some(item),
        _ => None,
    });
    functions.map(signature).collect()
}

fn parameters(item: &ItemFn) -> impl Iterator<Item = (&Pat, &Type)> {
    item.sig.inputs.iter().filter_map(|one| match one {
        FnArg::Typed(typed) => Some((&*typed.pat, &*typed.ty)),
        FnArg::Receiver(_) => None,
    })
}

fn result(item: &ItemFn) -> (String, Option<&Type>) {
    match &item.sig.output {
        ReturnType::Type(_, ty) => name_and_argument(ty),
        ReturnType::Default => (String::new(), None),
    }
}

fn purpose(item: &ItemFn) -> Purpose {
    match parameters(item).next() {
        Some((_, ty)) if name_and_argument(ty).0 == "Pair" => Purpose::Comparison,
        _ if result(item).0 == "Verdict" => Purpose::Check,
        _ => Purpose::Derivation,
    }
}

fn signature(item: &ItemFn) -> Signature {
    let input = |(pattern, ty): (&Pat, &Type)| match (pattern, name_and_argument(ty)) {
        (Pat::Ident(name), (kind, objects)) if kind == "Input" || kind == "Api" => {
            Some((name.ident.to_string(), objects.map(rust_type)))
        }
        _ => None,
    };
    let subject = parameters(item)
        .next()
        .filter(|first| input(*first).is_none());
    let of_objects = |ty| Some(rust_type(ty)).filter(|ty| ty.struct_name().is_some());
    Signature {
        name: item.sig.ident.to_string(),
        subject: subject.and_then(|(_, ty)| of_objects(ty)),
        inputs: parameters(item).filter_map(input).collect(),
        result: result(item).1.and_then(of_objects),
    }
}

fn rust_type(ty: &Type) -> RustType {
    let is_struct = |name: &str| {
        name.starts_with(char::is_uppercase) && !["Pair", "String", "Value"].contains(&name)
    };
    RustType::read(ty, &is_struct)
}

fn description(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Str(line),
                ..
            }) => Some(line.value().trim().to_owned()),
            _ => None,
        }
    });
    lines.collect::<Vec<_>>().join(" ")
}
