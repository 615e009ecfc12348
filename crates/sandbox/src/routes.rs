//! Finds the operation that a request names. One table serves every sandbox of a process.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use http::Method;
use percent_encoding::percent_decode_str;

use crate::api::{Handler, TABLE};
use crate::{Error, storage};

/// An operation of the API, as the OpenAPI document names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    pub id: &'static str,
    pub method: &'static str,
    /// Relative to `/api`, with parameters in braces.
    pub path: &'static str,
}

pub struct Route {
    pub operation: Operation,
    pub handler: Handler,
    /// `None` stands for a parameter.
    segments: Vec<Option<&'static str>>,
}

/// Every operation that the sandbox serves.
pub fn operations() -> impl Iterator<Item = Operation> {
    TABLE
        .iter()
        .map(|&(id, method, path, _)| Operation { id, method, path })
}

/// By first segment, and then with literal segments ahead of parameters.
static ROUTES: LazyLock<BTreeMap<&str, Vec<Route>>> = LazyLock::new(|| {
    let mut routes = BTreeMap::<_, Vec<_>>::new();
    for (operation, &(.., handler)) in operations().zip(TABLE) {
        let segments: Vec<_> = segments(operation.path)
            .map(|part| (!part.starts_with('{')).then_some(part))
            .collect();
        routes
            .entry(segments[0].unwrap_or_default())
            .or_default()
            .push(Route {
                operation,
                handler,
                segments,
            });
    }
    for family in routes.values_mut() {
        family.sort_by(|a, b| b.segments.cmp(&a.segments));
    }
    routes
});

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').skip(1)
}

pub fn find(method: &Method, path: &str) -> Option<&'static Route> {
    let method = if method == Method::HEAD {
        "GET"
    } else {
        method.as_str()
    };
    let given: Vec<_> = segments(path).collect();
    ROUTES.get(*given.first()?)?.iter().find(|route| {
        route.segments.len() == given.len()
            && route.operation.method == method
            && route
                .segments
                .iter()
                .zip(&given)
                .all(|(own, given)| own.map_or(!given.is_empty(), |own| own == *given))
    })
}

impl Route {
    pub fn parameters(&self, path: &str) -> Vec<String> {
        let values = self
            .segments
            .iter()
            .zip(segments(path))
            .filter(|(own, _)| own.is_none());
        values
            .map(|(_, value)| percent_decode_str(value).decode_utf8_lossy().into_owned())
            .collect()
    }
}

pub fn check_operation(name: &str) -> Result<(), Error> {
    let known = || {
        operations()
            .map(|operation| operation.id)
            .chain([storage::UPLOAD, storage::DOWNLOAD])
    };
    if known().any(|id| id == name) {
        return Ok(());
    }
    let nearest = known()
        .min_by_key(|id| strsim::levenshtein(id, name))
        .unwrap_or_default();
    Err(Error::UnknownOperation {
        name: name.to_owned(),
        nearest,
    })
}
