//! One operation of the document, and the reading of all its pages.

use std::any::Any;
use std::sync::Arc;

use futures::future::BoxFuture;

use super::{ApiError, Parameters};
use crate::generated::client::Client;

const PAGE_SIZE: usize = 100;
const MAX_PAGES: usize = 1000;

/// `B` and `A` are progenitor's types for the request's body and for the answer.
pub struct Operation<B, A> {
    pub id: &'static str,
    pub path: &'static str,
    pub paging: Paging<A>,
    pub call: Call<B, A>,
}

type Call<B, A> =
    for<'a> fn(&'a Client, &'a Parameters, &'a B) -> BoxFuture<'a, Result<A, ApiError>>;

pub enum Paging<A> {
    Whole,
    Cursor(Paged<A>),
    Numbered(Paged<A>),
}

pub struct Paged<A> {
    pub page: fn(&A) -> Page,
    /// Moves the elements of the second answer's lists to the first one's.
    pub join: fn(&mut A, &mut A),
}

/// What an answer says of its place among the pages.
#[derive(Default)]
pub struct Page {
    pub next_token: String,
    pub total: Option<i64>,
    /// The length of each of its lists.
    pub lengths: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pages {
    All,
    First,
}

/// The answer of a GET, which readers of many types share.
pub type Answer = Arc<dyn Any + Send + Sync>;

/// A GET of any answer type.
pub trait Get: Sync {
    fn id(&self) -> &'static str;

    fn path(&self) -> &'static str;

    fn get<'a>(
        &'a self,
        client: &'a Client,
        parameters: Parameters,
        pages: Pages,
    ) -> BoxFuture<'a, Result<Answer, ApiError>>;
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
    ) -> BoxFuture<'a, Result<Answer, ApiError>> {
        Box::pin(
            async move { Ok(Arc::new(self.joined(client, parameters, pages).await?) as Answer) },
        )
    }
}

impl<A> Operation<(), A> {
    /// The answer, with the lists of all its pages joined.
    async fn joined(
        &self,
        client: &Client,
        mut parameters: Parameters,
        pages: Pages,
    ) -> Result<A, ApiError> {
        let is_numbered = matches!(self.paging, Paging::Numbered(_));
        if is_numbered {
            parameters = parameters.with("page_size", PAGE_SIZE.to_string());
        }
        let mut whole = (self.call)(client, &parameters, &()).await?;
        let (Paging::Cursor(paged) | Paging::Numbered(paged), Pages::All) = (&self.paging, pages)
        else {
            return Ok(whole);
        };
        let mut last = (paged.page)(&whole);
        for number in 2..=MAX_PAGES {
            let so_far = (paged.page)(&whole).longest();
            let Some((name, value)) = last.next(is_numbered.then_some(number), so_far) else {
                return Ok(whole);
            };
            parameters = parameters.with(name, value);
            let mut page = (self.call)(client, &parameters, &()).await?;
            last = (paged.page)(&page);
            (paged.join)(&mut whole, &mut page);
        }
        Err(ApiError::malformed(format!(
            "goes on for more than {MAX_PAGES} pages"
        )))
    }
}

impl Page {
    fn longest(&self) -> usize {
        self.lengths.iter().copied().max().unwrap_or(0)
    }

    /// The parameter that asks for the page after this one, if there is one.
    fn next(self, number: Option<usize>, so_far: usize) -> Option<(&'static str, String)> {
        let Some(number) = number else {
            return (!self.next_token.is_empty()).then_some(("token", self.next_token));
        };
        let has_more = self.longest() > 0 && usize::try_from(self.total?).ok()? > so_far;
        has_more.then(|| ("page", number.to_string()))
    }
}
