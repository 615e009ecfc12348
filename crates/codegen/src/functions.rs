//! The named functions that overrides can choose, read from their Rust signatures.

use std::collections::BTreeMap;

use syn::{Expr, FnArg, Item, ItemFn, Lit, Pat, ReturnType, Type, Visibility};

use crate::mistakes::Mistakes;

/// What a function is for, which its signature shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// Its first parameter is a `Crossing`.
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
}

pub struct Functions(pub BTreeMap<String, Function>);

impl Functions {
    pub fn scan<'a>(files: impl Iterator<Item = (&'a str, &'a str)>, mistakes: &Mistakes) -> Self {
        let mut functions = BTreeMap::new();
        for (path, text) in files {
            let module = path
                .rsplit('/')
                .next()
                .unwrap_or(path)
                .trim_end_matches(".rs");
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
            for item in items {
                if let Item::Fn(item) = item
                    && matches!(item.vis, Visibility::Public(_))
                    && let Some(twin) =
                        functions.insert(item.sig.ident.to_string(), read(module, &item))
                {
                    mistakes.add(
                        path,
                        1,
                        format!("`{}` is in {}.rs too", twin.name, twin.module),
                    );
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

fn read(module: &str, item: &ItemFn) -> Function {
    let parameters = item
        .sig
        .inputs
        .iter()
        .filter_map(|parameter| match parameter {
            FnArg::Typed(typed) => Some((type_name(&typed.ty), &*typed.pat)),
            FnArg::Receiver(_) => None,
        });
    let parameters: Vec<_> = parameters.collect();
    let purpose = match (
        parameters.first().map(|(ty, _)| ty.as_str()),
        &item.sig.output,
    ) {
        (Some("Crossing"), _) => Purpose::Conversion,
        (Some("Pair"), _) => Purpose::Comparison,
        (_, ReturnType::Type(_, ty)) if type_name(ty) == "Verdict" => Purpose::Check,
        _ => Purpose::Derivation,
    };
    let inputs = parameters.iter().filter_map(|(ty, pattern)| match pattern {
        Pat::Ident(name) if ty == "Input" => Some(name.ident.to_string()),
        _ => None,
    });
    let lines = item.attrs.iter().filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Str(line),
                ..
            }) => Some(line.value().trim().to_owned()),
            _ => None,
        }
    });
    Function {
        name: item.sig.ident.to_string(),
        module: module.to_owned(),
        purpose,
        inputs: inputs.collect(),
        description: lines.collect::<Vec<_>>().join(" "),
    }
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Path(ty) => ty.path.segments.last().map(|last| last.ident.to_string()),
        _ => None,
    }
    .unwrap_or_default()
}
