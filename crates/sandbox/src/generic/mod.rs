//! The generic store: serves from the document itself each operation that has no handler.

mod answers;
mod changes;
pub mod description;
mod jobs;
mod kinds;
pub mod objects;
mod paging;
mod place;
mod schema;
mod values;
mod words;
mod writes;

use std::collections::BTreeSet;

use contract::{Contract, Difference, Side};
use serde_json::Value;

use crate::api::Call;
use crate::reply::{Outcome, Problems};
use description::Described;
use kinds::{Kind, Origin};
use place::Place;
use writes::Writer;

/// Why a sandbox cannot serve a document.
#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("cannot read the OpenAPI document: {0}")]
    Document(document::Problem),
    #[error("cannot read the conventions: {0}")]
    Conventions(document::Problem),
}

/// What the store knows of the API.
pub struct Api {
    pub operations: Vec<Described>,
    kinds: Vec<Kind>,
    /// The fields that any request of the store's can give.
    settable: BTreeSet<String>,
    conventions: Value,
    contract: Contract,
}

impl Api {
    /// `is_generic` tells by method and template which operations lack a handler. `None` if none does.
    pub fn read(
        document: &str,
        conventions: &str,
        is_generic: impl Fn(&str, &str) -> bool,
    ) -> Result<Option<Self>, DocumentError> {
        let conventions = document::parse(conventions).map_err(DocumentError::Conventions)?;
        let conventions = conventions.json();
        let document = document::Document::parse(document).map_err(DocumentError::Document)?;
        let written = document.operations();
        if !written
            .iter()
            .any(|one| is_generic(&one.method, &description::template(&one.path)))
        {
            return Ok(None);
        }
        let operations: Vec<_> = written.iter().map(description::describe).collect();
        let is_generic = |one: &Described| is_generic(&one.method, &one.template);
        let requests = operations.iter().filter(|one| is_generic(one));
        Ok(Some(Self {
            contract: Contract::of(&written),
            settable: requests
                .flat_map(|one| schema::settable(&one.request))
                .collect(),
            kinds: kinds::find(&operations, is_generic, &conventions),
            operations,
            conventions,
        }))
    }

    fn operation(&self, method: &str, template: &str) -> Option<&Described> {
        let mut operations = self.operations.iter();
        operations.find(|one| one.method == method && one.template == template)
    }

    /// The write whose path differs from the operation's in that it ends in `word`.
    fn beside(&self, operation: &Described, word: &str) -> Option<&Described> {
        let (start, _) = operation.template.rsplit_once('/')?;
        let mut methods = ["PUT", "POST", "PATCH"].into_iter();
        methods.find_map(|method| self.operation(method, &format!("{start}/{word}")))
    }

    pub fn serve(&self, operation: &Described, call: &mut Call) -> Outcome {
        self.validate(operation, call)?;
        let place = Place::of(self, operation, call.parameters);
        let collection = (self.kinds.iter()).find(|kind| {
            kind.collections.contains(&operation.template) && kind.origin != Origin::HandWritten
        });
        let item = place.kind().filter(|_| operation.tail().is_empty());
        if ["GET", "HEAD", "OPTIONS", "TRACE"].contains(&operation.method.as_str()) {
            return match collection
                .filter(|_| schema::list_in(&operation.answer().schema).is_some())
            {
                Some(kind) => {
                    place.check(call.account, usize::MAX)?;
                    answers::list(self, call, operation, kind, &place, place.steps.len())
                }
                None => self.read_one(operation, &place, call),
            };
        }
        let is_stored = |kind: &&Kind| kind.origin == Origin::Stored;
        let is_made_by_put = |kind: &Kind| {
            let mut collections = kind.collections.iter();
            is_stored(&kind) && collections.all(|one| self.operation("POST", one).is_none())
        };
        let is_absent = item.is_some() && !objects::exists(call.account, &place.path);
        let writer = Writer {
            api: self,
            operation,
            place,
            call,
        };
        match (
            operation.method.as_str(),
            collection.filter(is_stored),
            item,
        ) {
            ("POST", Some(kind), _) => writer.create(kind),
            ("PUT", _, Some(kind)) if is_absent && is_made_by_put(kind) => writer.create(kind),
            ("DELETE", _, Some(kind)) => writer.delete(kind),
            _ => writer.change(),
        }
    }

    /// Refuses a request that differs from the document, with a message under each wrong field.
    fn validate(&self, operation: &Described, call: &Call) -> Outcome<()> {
        let request = call.request;
        // No body at all lacks the required fields as an empty one does.
        let is_bare = request.body.is_empty() && schema::is_object(&operation.request);
        let differences = self.contract.check(&contract::Exchange {
            method: &operation.method,
            path_and_query: &format!("{}?{}", request.path, request.query),
            request_body: if is_bare { b"{}" } else { request.body },
            status: operation.answer().status,
            content_type: None,
            response_body: &[],
        });
        let mut problems = Problems::default();
        for Difference {
            side,
            location,
            kind,
            ..
        } in differences
        {
            let field = location.trim_start_matches(['$', '.', '?']);
            let top = field.split(['.', '[']).next().filter(|top| !top.is_empty());
            match (side, kind) {
                (Side::Response, _) => {}
                // Such an id names nothing, which the store answers with a 404.
                _ if location.starts_with('{') && operation.method != "PUT" => {}
                (_, kind) if field.is_empty() => problems.add("_", format!("The body: {kind}")),
                (_, kind) => problems.add(top.unwrap_or("_"), format!("{field}: {kind}")),
            }
        }
        problems.finish()
    }

    /// Reads an object, or something below one.
    fn read_one(&self, operation: &Described, place: &Place, call: &mut Call) -> Outcome {
        let (kind, object) = (place.kind(), place.load(call));
        let words = kind.and_then(|kind| kind.words.as_ref());
        let is_shown_as_gone = !object.is_live()
            && !call.config.readings.deleted_404
            && words.is_some_and(|words| {
                words.gone.is_some() && ["", &words.field].contains(&operation.tail())
            });
        place.check(
            call.account,
            place.steps.len() - usize::from(is_shown_as_gone),
        )?;
        let answer = operation.answer();
        let mut view = answers::view(kind, &object);
        if !operation.tail().is_empty() {
            view = changes::below(self, operation, kind, &object, view);
        }
        let view = answers::enveloped(kind, &answer.schema, view);
        let own = kind.filter(|_| operation.tail().is_empty());
        let filler = answers::filler(
            call,
            own.map_or(&self.settable, |kind| &kind.settable),
            &object,
        );
        Ok(answers::one(operation, answer, &filler, view))
    }
}
