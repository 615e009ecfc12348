//! One operation of the document, and the reading of all its pages.

use std::any::Any;
use std::sync::Arc;

use futures::future::BoxFuture;

use super::paging::{Position, Way};
use super::{ApiError, Paging, Parameters, raw};
use crate::generated::client::Client;

const MAX_PAGES: u32 = 1000;

/// `B` and `A` are progenitor's types for the request's body and for the answer.
pub struct Operation<B, A> {
    pub id: &'static str,
    pub path: &'static str,
    /// The paths of the lists that objects are looked up in. Without one, all would count as gone.
    pub lists: &'static [&'static str],
    pub paging: Option<Paging<A>>,
    pub call: Call<B, A>,
}

type Call<B, A> =
    for<'a> fn(&'a Client, &'a Parameters, &'a B) -> BoxFuture<'a, Result<A, ApiError>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pages {
    All,
    First,
}

/// The answer of a GET, which readers of many types share.
pub type Answer = Arc<dyn Any + Send + Sync>;

pub struct Fetched<A = Answer> {
    pub answer: A,
    pub pages: u32,
    /// Where pages go by cursor: for each page that another follows, the entries up to its end, and
    /// what asks for the next.
    pub continuations: Vec<(usize, Parameters)>,
}

/// A GET of any answer type.
pub trait Get: Sync {
    fn id(&self) -> &'static str;

    fn path(&self) -> &'static str;

    fn get<'a>(
        &'a self,
        client: &'a Client,
        parameters: Parameters,
        pages: Pages,
    ) -> BoxFuture<'a, Result<Fetched, ApiError>>;
}

impl<A: Send + Sync + 'static> Get for Operation<(), A> {
    fn id(&self) -> &'static str {
        self.id
    }

    fn path(&self) -> &'static str {
        self.path
    }

    fn get<'a>(
        &'a self,
        client: &'a Client,
        parameters: Parameters,
        pages: Pages,
    ) -> BoxFuture<'a, Result<Fetched, ApiError>> {
        Box::pin(async move {
            let joined = self.joined(client, parameters, pages).await?;
            Ok(Fetched {
                answer: Arc::new(joined.answer) as Answer,
                pages: joined.pages,
                continuations: joined.continuations,
            })
        })
    }
}

impl<A> Operation<(), A> {
    /// The answer, with the lists of all its pages joined.
    async fn joined(
        &self,
        client: &Client,
        mut parameters: Parameters,
        pages: Pages,
    ) -> Result<Fetched<A>, ApiError> {
        if let Some((name, size)) = self.paging.as_ref().and_then(|paging| paging.size) {
            parameters = parameters.with(name, size.to_string());
        }
        let mut position = Position {
            parameters,
            query: None,
        };
        let (answer, mut link) = self.page(client, &position).await?;
        let mut whole = Fetched {
            answer,
            pages: 1,
            continuations: Vec::new(),
        };
        let Some(paging) = &self.paging else {
            return Ok(whole);
        };
        let mut last = (paging.page)(&whole.answer);
        while whole.pages < MAX_PAGES {
            let so_far = (paging.page)(&whole.answer).longest();
            let next = (paging.way).after(&position, (last, link), whole.pages.into(), so_far);
            if let (Way::Cursor(_), Ok(Some(next))) = (&paging.way, &next) {
                whole.continuations.push((so_far, next.parameters.clone()));
            }
            if pages == Pages::First {
                return Ok(whole);
            }
            let Some(next) = next? else {
                return Ok(whole);
            };
            let mut page;
            (page, link) = self.page(client, &next).await?;
            (last, position) = ((paging.page)(&page), next);
            (paging.join)(&mut whole.answer, &mut page);
            whole.pages += 1;
        }
        Err(ApiError::malformed(format!(
            "goes on for more than {MAX_PAGES} pages"
        )))
    }

    /// One answer, and the query of its link to the next.
    async fn page(
        &self,
        client: &Client,
        position: &Position,
    ) -> Result<(A, Option<String>), ApiError> {
        let call = (self.call)(client, &position.parameters, &());
        let (answer, seen) = raw::observe(position.query.clone(), call).await;
        let answer = answer?;
        match seen.missing(self.lists) {
            Some(path) => Err(ApiError::malformed(format!("lacks the list `{path}`"))),
            None => Ok((answer, seen.next_query)),
        }
    }
}
