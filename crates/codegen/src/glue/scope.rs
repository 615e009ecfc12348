//! What the glue of one resource is made from, and what has been made so far.

use std::cell::RefCell;

use super::client_types::{ClientTypes, Method};
use super::code::{Expr, Item, Items};
use crate::api::Operation;
use crate::functions::Functions;
use crate::mistakes::Mistakes;
use crate::model::{Attribute, Endpoint, Resource};

/// An operation that overrides use, with the client's method for it.
pub struct TypedOperation<'a> {
    pub operation: &'a Operation,
    pub method: Method,
}

pub struct Scope<'a> {
    pub resource: &'a Resource,
    /// The text of its override.
    pub source: &'a str,
    pub operations: &'a [TypedOperation<'a>],
    pub types: &'a ClientTypes,
    pub functions: &'a Functions,
    pub mistakes: &'a Mistakes,
    pub items: RefCell<Items>,
}

impl<'a> Scope<'a> {
    pub fn operation(&self, endpoint: &Endpoint) -> &'a TypedOperation<'a> {
        let mut operations = self.operations.iter();
        let found = operations.find(|one| one.operation.constant() == endpoint.operation);
        found.expect("the model lists every operation that it uses")
    }

    pub fn attribute(&self, name: &str) -> Option<&'a Attribute> {
        self.resource.attributes.iter().find(|one| one.name == name)
    }

    pub fn define_function(
        &self,
        words: &str,
        parameters: String,
        result: String,
        body: Expr,
    ) -> Expr {
        let function = Item::Function {
            parameters,
            result,
            body,
        };
        self.items.borrow_mut().define(words, function)
    }

    /// Gives a reference to the static.
    pub fn define_static(&self, words: &str, ty: String, value: Expr) -> Expr {
        let item = Item::Static { ty, value };
        self.items.borrow_mut().define(words, item).borrowed()
    }

    /// Reports a mistake at the first line of the override that has `word`.
    pub fn mistake(&self, word: &str, cause: String) {
        let mut lines = (1..).zip(self.source.lines());
        let line = lines.find(|(_, line)| line.contains(word));
        let number = line.map_or(1, |(number, _)| number);
        self.mistakes.add(&self.resource.source, number, cause);
    }
}
