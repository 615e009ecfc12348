//! Model and client to glue: for each write a function that builds progenitor's request type, and
//! for each read one that maps its answer type. The compiler then checks the seam between them.

mod calls;
mod client_types;
mod code;
mod description;
mod objects;
mod operations;
mod paths;
mod reads;
mod requests;
mod scope;
mod unused;
mod writes;

use crate::functions::Functions;
use crate::mistakes::Mistakes;
use crate::model::Provider;
use crate::{DOCUMENT, FUNCTIONS, Files};
use client_types::ClientTypes;
use scope::{Scope, TypedOperation};

/// Rust code that is not yet formatted.
pub struct Glue {
    pub operations: String,
    /// In the order of the model's.
    pub resources: Vec<String>,
}

pub fn generate(
    provider: &Provider,
    client: &str,
    functions: &Functions,
    token_check: Option<(&str, &str)>,
    sources: &Files,
    mistakes: &Mistakes,
) -> Option<Glue> {
    let report = |cause| mistakes.add(DOCUMENT, 1, cause);
    let types = &ClientTypes::read(client)
        .map_err(|error| report(format!("progenitor's client is not valid Rust: {error}")))
        .ok()?;
    for (_, source) in
        crate::under(sources, FUNCTIONS).filter(|(path, _)| !path.ends_with("tests.rs"))
    {
        unused::note_named(source, types);
    }
    let mut used = Vec::new();
    for one in provider
        .operations
        .iter()
        .filter(|one| !one.users.is_empty())
    {
        let operation = &one.operation;
        let Some(method) = types.method(operation) else {
            report(format!(
                "progenitor's client has no method for `{}`",
                operation.id
            ));
            return None;
        };
        used.push(TypedOperation { operation, method });
    }
    let resources = provider.resources.iter().map(|resource| {
        let scope = Scope {
            resource,
            source: sources.get(&resource.source).map_or("", String::as_str),
            operations: &used,
            types,
            functions,
            mistakes,
            items: Default::default(),
        };
        description::lower(&scope).to_string()
    });
    Some(Glue {
        resources: resources.collect(),
        operations: operations::lower(provider, &used, token_check, types).to_string(),
    })
}
