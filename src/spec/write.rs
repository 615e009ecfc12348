//! A write with the generated functions for its request and its answer.

use futures::future::BoxFuture;
use serde::Serialize;
use tfplugin::Value;

use super::{Fetcher, Fetching, Outcome, Receipt, to_value};
use crate::api::{ApiError, Operation, Parameters};
use crate::generated::client::Client;

pub struct Write<B: 'static, A: 'static> {
    pub operation: &'static Operation<B, A>,
    pub parameters: Fetcher<Parameters>,
    pub body: Fetcher<B>,
    pub receipt: fn(&A) -> Receipt,
}

/// A [`Write`] of any types.
pub trait Writes: Sync {
    fn id(&self) -> &'static str;

    fn path(&self) -> &'static str;

    fn build(&'static self, context: Fetching) -> Outcome<Box<dyn Request>>;
}

/// A write that is ready to be sent.
pub trait Request: Send + Sync {
    fn send<'a>(&'a self, client: &'a Client) -> BoxFuture<'a, Result<Receipt, ApiError>>;

    fn parameters(&self) -> &Parameters;

    /// The body as the API is sent it.
    fn api_form(&self) -> Value;
}

impl<B: Serialize + Send + Sync, A: Send> Writes for Write<B, A> {
    fn id(&self) -> &'static str {
        self.operation.id
    }

    fn path(&self) -> &'static str {
        self.operation.path
    }

    fn build(&'static self, context: Fetching) -> Outcome<Box<dyn Request>> {
        Ok(Box::new(Built {
            write: self,
            body: (self.body)(context)?,
            parameters: (self.parameters)(context)?,
        }))
    }
}

struct Built<B: 'static, A: 'static> {
    write: &'static Write<B, A>,
    parameters: Parameters,
    body: B,
}

impl<B: Serialize + Send + Sync, A: Send> Request for Built<B, A> {
    fn send<'a>(&'a self, client: &'a Client) -> BoxFuture<'a, Result<Receipt, ApiError>> {
        Box::pin(async move {
            let answer = (self.write.operation.call)(client, &self.parameters, &self.body).await?;
            Ok((self.write.receipt)(&answer))
        })
    }

    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn api_form(&self) -> Value {
        to_value(&self.body)
    }
}
