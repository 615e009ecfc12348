//! Finds the files of named functions that the overrides need. Only those are compiled, because a
//! function that takes the client's types fits one document alone.

use std::collections::BTreeSet;

use crate::functions::Functions;
use crate::{FUNCTIONS, Files};

pub struct Needs {
    /// Modules of `src/named/`, which have `#[cfg(named = "…")]` if they are tied to the document.
    pub modules: BTreeSet<String>,
    /// What those import from the client's `types`.
    pub types: Vec<String>,
}

pub fn needs(sources: &Files, functions: &Functions) -> Needs {
    let called = functions
        .0
        .values()
        .filter(|function| function.is_called.get());
    let mut waiting: Vec<_> = called
        .map(|function| first_word(&function.module))
        .collect();
    let (mut modules, mut types) = (BTreeSet::new(), BTreeSet::new());
    while let Some(module) = waiting.pop() {
        if !modules.insert(module.to_owned()) {
            continue;
        }
        let is_part = |path: &str| first_word(&path[FUNCTIONS.len() + 1..]) == module;
        for (_, source) in crate::under(sources, FUNCTIONS).filter(|(path, _)| is_part(path)) {
            waiting.extend(source.split("super::").skip(1).map(first_word));
            let imports = source.split("client::types::").skip(1);
            let imports = imports.flat_map(|rest| rest.split(';').next());
            types.extend(
                imports
                    .flat_map(|names| names.split(is_separator))
                    .map(str::to_owned),
            );
        }
    }
    Needs {
        modules,
        types: types.into_iter().collect(),
    }
}

fn is_separator(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

fn first_word(text: &str) -> &str {
    text.split(is_separator).next().unwrap_or_default()
}
