//! The little of Rust that glue is made of. It has no loop and no branch.

use std::fmt::Debug;

use askama::Template;
use heck::{ToShoutySnakeCase, ToSnakeCase};
use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::model::Condition;

#[derive(Clone, PartialEq, Template)]
#[template(path = "rust/expression.rs.j2", escape = "none")]
pub enum Expr {
    /// A path or a literal.
    Atom(String),
    Call(String, Vec<Expr>),
    Method(Box<Expr>, String, Vec<Expr>),
    Field(Box<Expr>, String),
    Borrow(Box<Expr>),
    Try(Box<Expr>),
    Closure(String, Box<Expr>),
    /// The fields, and the value that gives the rest.
    Struct(String, Vec<(String, Expr)>, Option<String>),
    Array(Vec<Expr>),
    Tuple(Vec<Expr>),
}

pub fn atom(text: impl Into<String>) -> Expr {
    Expr::Atom(text.into())
}

/// A string or a number.
pub fn literal(value: impl Debug) -> Expr {
    Expr::Atom(format!("{value:?}"))
}

pub fn call(function: impl Into<String>, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Call(function.into(), arguments.into_iter().collect())
}

pub fn closure(parameters: &str, body: Expr) -> Expr {
    Expr::Closure(parameters.to_owned(), Box::new(body))
}

pub fn slice(items: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Array(items.into_iter().collect()).borrowed()
}

/// An array of pairs, each a name and its value.
pub fn pairs<S: AsRef<str>>(entries: impl IntoIterator<Item = (S, Expr)>) -> Expr {
    let pair = |(name, value): (S, _)| Expr::Tuple(vec![literal(name.as_ref()), value]);
    Expr::Array(entries.into_iter().map(pair).collect())
}

pub fn structure<const N: usize>(name: &str, fields: [(&str, Expr); N]) -> Expr {
    let fields = fields.map(|(name, value)| (name.to_owned(), value));
    Expr::Struct(name.to_owned(), fields.into(), None)
}

/// A struct with those of the fields that have a value, and its default for the rest.
pub fn with_defaults<const N: usize>(name: &str, fields: [(&str, Option<Expr>); N]) -> Expr {
    let given = fields.into_iter();
    let given = given.filter_map(|(name, value)| Some((name.to_owned(), value?)));
    let rest = format!("{name}::default()");
    Expr::Struct(name.to_owned(), given.collect(), Some(rest))
}

impl Expr {
    pub fn method(self, name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Method(
            Box::new(self),
            name.to_owned(),
            arguments.into_iter().collect(),
        )
    }

    pub fn field(self, name: &str) -> Self {
        Self::Field(Box::new(self), name.to_owned())
    }

    pub fn borrowed(self) -> Self {
        match self {
            // Every variable in the glue is a reference or a context already.
            Self::Atom(name) if name.starts_with(char::is_lowercase) && name != "context" => {
                atom(name)
            }
            other => Self::Borrow(Box::new(other)),
        }
    }

    pub fn tried(self) -> Self {
        Self::Try(Box::new(self))
    }
}

pub fn constant(json: &Json) -> Expr {
    match json {
        Json::Null => atom("Constant::Null"),
        Json::Bool(flag) => call("Constant::Bool", [literal(flag)]),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => call("Constant::Int", [literal(whole)]),
            None => call("Constant::Decimal", [literal(number.to_string())]),
        },
        Json::String(text) => call("Constant::Text", [literal(text)]),
        Json::Array(items) => call("Constant::List", [slice(items.iter().map(constant))]),
        Json::Object(entries) => {
            let entries = entries.iter().map(|(key, entry)| (key, constant(entry)));
            call("Constant::Map", [pairs(entries).borrowed()])
        }
    }
}

pub fn condition(condition: &Condition) -> Expr {
    let allowed = |value: &Json| match value {
        Json::Null => atom("Allowed::Unset"),
        _ if value == "*" => atom("Allowed::Set"),
        exact => call("Allowed::Is", [constant(exact)]),
    };
    let clauses = condition.iter();
    pairs(clauses.map(|(name, values)| (name, slice(values.iter().map(allowed))))).borrowed()
}

#[derive(PartialEq)]
pub enum Item {
    Function {
        parameters: String,
        result: String,
        body: Expr,
    },
    Static {
        ty: String,
        value: Expr,
    },
}

/// The functions and statics of one resource's module, by name.
#[derive(Default)]
pub struct Items(pub IndexMap<String, Item>);

impl Items {
    /// Adds an item unless it is there already, and gives its name, which starts with `words`.
    pub fn define(&mut self, words: &str, item: Item) -> Expr {
        let spell = |number: usize| {
            let words = match number {
                1 => words.to_owned(),
                _ => format!("{words} {number}"),
            };
            match item {
                Item::Function { .. } => words.to_snake_case(),
                Item::Static { .. } => words.to_shouty_snake_case(),
            }
        };
        let is_free = |name: &String| self.0.get(name).is_none_or(|other| *other == item);
        let name = (1..).map(spell).find(is_free).unwrap_or_default();
        self.0.entry(name.clone()).or_insert(item);
        atom(name)
    }
}
