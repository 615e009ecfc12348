//! Finds the operation that a request names, and what serves it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use contract::{DOCUMENT, DOCUMENT_PATH};
use http::Method;
use percent_encoding::percent_decode_str;

use crate::api::{Call, TABLE};
use crate::generic::description::template;
use crate::generic::{Api, DocumentError};
use crate::reply::Outcome;
use crate::{Error, s3, storage};

const CONVENTIONS: &str = include_str!("../../../schema-overrides/_conventions.yaml");

/// An operation of the API, as the OpenAPI document names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    pub id: &'static str,
    pub method: &'static str,
    /// Relative to `/api`, with parameters in braces.
    pub path: &'static str,
}

type Serve = Box<dyn Fn(&mut Call) -> Outcome + Send + Sync>;

pub struct Route {
    pub operation: Operation,
    pub handler: Serve,
    segments: Vec<Segment>,
}

/// Of two that fit a request, the greater wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Segment {
    /// With the text that follows it, as in `{id}:start`.
    Parameter(&'static str),
    Literal(&'static str),
}

/// Every operation that a sandbox serves, unless it is given another document.
pub fn operations() -> impl Iterator<Item = Operation> {
    Document::bundled().operations()
}

/// The operations that have a handler of their own. The generic store serves the others.
pub fn hand_written_operations() -> impl Iterator<Item = Operation> {
    TABLE
        .iter()
        .map(|&(id, method, path, _)| Operation { id, method, path })
}

/// An OpenAPI document, ready for any number of sandboxes to serve.
#[derive(Clone, Copy)]
pub struct Document(&'static Routes);

struct Routes {
    /// The hand-written ones first.
    operations: Vec<Operation>,
    /// By the number of segments, and then with literal segments ahead of parameters.
    by_length: BTreeMap<usize, Vec<Route>>,
}

impl Document {
    /// The project's own document.
    pub fn bundled() -> Self {
        static BUNDLED: LazyLock<Document> = LazyLock::new(|| {
            Document::parse(DOCUMENT).unwrap_or_else(|error| panic!("{DOCUMENT_PATH}: {error}"))
        });
        *BUNDLED
    }

    /// Reads a document in YAML or JSON, under the project's conventions.
    ///
    /// Its memory is kept until the process ends, since the request log borrows its names.
    pub fn parse(text: &str) -> Result<Self, DocumentError> {
        Self::with_conventions(text, CONVENTIONS)
    }

    /// Like [`Document::parse`], with the text of another `_conventions.yaml`.
    pub fn with_conventions(text: &str, conventions: &str) -> Result<Self, DocumentError> {
        let handled: Vec<_> = hand_written_operations()
            .map(|own| (own.method, template(own.path)))
            .collect();
        let is_generic = |method: &str, template: &str| {
            !handled
                .iter()
                .any(|own| own.0 == method && own.1 == template)
        };
        let mut routes: Vec<_> = hand_written_operations()
            .zip(TABLE)
            .map(|(operation, &(.., handler))| Route::new(operation, Box::new(handler)))
            .collect();
        if let Some(api) = Api::read(text, conventions, is_generic)? {
            let api: &'static Api = Box::leak(Box::new(api));
            for one in api
                .operations
                .iter()
                .filter(|one| is_generic(&one.method, &one.template))
            {
                let operation = Operation {
                    id: &one.id,
                    method: &one.method,
                    path: &one.path,
                };
                routes.push(Route::new(operation, Box::new(|call| api.serve(one, call))));
            }
        }
        let operations = routes.iter().map(|route| route.operation).collect();
        routes.sort_by(|a, b| b.segments.cmp(&a.segments));
        let mut by_length = BTreeMap::<_, Vec<_>>::new();
        for route in routes {
            by_length
                .entry(route.segments.len())
                .or_default()
                .push(route);
        }
        Ok(Self(Box::leak(Box::new(Routes {
            operations,
            by_length,
        }))))
    }

    pub fn operations(self) -> impl Iterator<Item = Operation> {
        self.0.operations.iter().copied()
    }

    pub(crate) fn find(self, method: &Method, path: &str) -> Option<&'static Route> {
        let method = if method == Method::HEAD {
            "GET"
        } else {
            method.as_str()
        };
        let given: Vec<_> = segments(path).collect();
        self.0.by_length.get(&given.len())?.iter().find(|route| {
            let mut pairs = route.segments.iter().zip(&given);
            route.operation.method == method && pairs.all(|(own, given)| own.fits(given))
        })
    }

    pub(crate) fn check_operation(self, name: &str) -> Result<(), Error> {
        let known = || {
            self.operations()
                .map(|operation| operation.id)
                .chain([storage::UPLOAD, storage::DOWNLOAD])
                .chain(s3::OPERATIONS)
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
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').skip(1)
}

impl Segment {
    fn fits(&self, given: &str) -> bool {
        match self {
            Self::Parameter(rest) => given.len() > rest.len() && given.ends_with(rest),
            Self::Literal(own) => *own == given,
        }
    }
}

impl Route {
    fn new(operation: Operation, handler: Serve) -> Self {
        let segment = |part: &'static str| match part.split_once('}') {
            Some((_, rest)) if part.starts_with('{') => Segment::Parameter(rest),
            _ => Segment::Literal(part),
        };
        Self {
            operation,
            handler,
            segments: segments(operation.path).map(segment).collect(),
        }
    }

    pub fn parameters(&self, path: &str) -> Vec<String> {
        let pairs = self.segments.iter().zip(segments(path));
        let values = pairs.filter_map(|(own, given)| match own {
            Segment::Parameter(rest) => given.strip_suffix(rest),
            Segment::Literal(_) => None,
        });
        values
            .map(|value| percent_decode_str(value).decode_utf8_lossy().into_owned())
            .collect()
    }
}
