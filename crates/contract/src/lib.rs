//! Checks HTTP exchanges against the OpenAPI document.
//!
//! What it reports is safe to publish: it tells where an exchange differs and what the document
//! expects there, never what was sent or answered.

mod check;
pub mod conformance;
mod difference;
mod operation;
mod route;
mod schema;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

pub use difference::{Difference, Kind, Side};
pub use document::Problem as Error;

use operation::Operation;

/// Where the project's own document is, from the project's root.
pub const DOCUMENT_PATH: &str = env!("DOCUMENT_PATH");
pub const DOCUMENT: &str = include_str!(concat!("../../../", env!("DOCUMENT_PATH")));

/// An OpenAPI document, ready to check exchanges against.
#[derive(Debug)]
pub struct Contract {
    operations: Vec<Operation>,
}

/// A request and its answer. It has no `Debug`, because bodies hold secrets.
#[derive(Clone, Copy)]
pub struct Exchange<'a> {
    pub method: &'a str,
    /// Relative to the API's base, such as `/targets?domain_name=example.com`.
    pub path_and_query: &'a str,
    pub request_body: &'a [u8],
    pub status: u16,
    /// The `Content-Type` of the answer.
    pub content_type: Option<&'a str>,
    pub response_body: &'a [u8],
}

impl Exchange<'_> {
    fn succeeded(&self) -> bool {
        (200..300).contains(&self.status)
    }
}

impl Contract {
    /// Reads any document that the generator can. What has no meaning here is left unchecked: the
    /// generator stops at such a keyword wherever the provider would depend on it.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Ok(Self::of(&document::Document::parse(text)?.operations()))
    }

    pub fn of(operations: &[document::Operation]) -> Self {
        let operations = operations.iter().map(Operation::read).collect();
        Self { operations }
    }

    /// The project's own document.
    pub fn bundled() -> &'static Self {
        static BUNDLED: LazyLock<Contract> = LazyLock::new(|| {
            Contract::parse(DOCUMENT).unwrap_or_else(|error| panic!("{DOCUMENT_PATH}: {error}"))
        });
        &BUNDLED
    }

    /// The operation that a request calls. Literal path segments win over parameters.
    pub fn operation_id(&self, method: &str, path_and_query: &str) -> Option<&str> {
        route::find(&self.operations, method, path_and_query).map(|operation| &*operation.id)
    }

    /// Every way in which the exchange differs from the document, each reported once.
    ///
    /// A request that the server refused may lack fields and break value constraints, since
    /// refusing those is the server's job. Its route, types and field names are still checked.
    pub fn check(&self, exchange: &Exchange<'_>) -> Vec<Difference> {
        match route::find(&self.operations, exchange.method, exchange.path_and_query) {
            Some(operation) => check::exchange(operation, exchange),
            None => vec![Difference {
                operation: None,
                side: Side::Request,
                location: route::masked(&self.operations, exchange.method, exchange.path_and_query),
                kind: Kind::UnknownRoute,
            }],
        }
    }
}
