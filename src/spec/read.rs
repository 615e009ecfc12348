//! A GET with the generated functions for its parameters and its answer.

use super::{Fetcher, Fetching, Outcome};
use crate::api::{Answer, Get, Operation, Parameters};

pub struct Read<A: 'static, T> {
    pub operation: &'static Operation<(), A>,
    pub parameters: Fetcher<Parameters>,
    /// No write of the provider changes the answer, so one read serves a whole run.
    pub lasting: bool,
    pub map: fn(&A) -> T,
}

/// A [`Read`] of any type.
pub trait Endpoint: Sync {
    fn operation(&self) -> &'static dyn Get;

    fn parameters(&self, context: Fetching) -> Outcome<Parameters>;

    fn is_lasting(&self) -> bool;
}

/// A [`Read`] that gives a `T`.
pub trait Gives<T>: Endpoint {
    /// `answer` must be one of this endpoint's operation.
    fn map(&self, answer: &Answer) -> T;
}

pub type Reads<T> = &'static dyn Gives<T>;

impl<A: Send + Sync, T> Endpoint for Read<A, T> {
    fn operation(&self) -> &'static dyn Get {
        self.operation
    }

    fn parameters(&self, context: Fetching) -> Outcome<Parameters> {
        (self.parameters)(context)
    }

    fn is_lasting(&self) -> bool {
        self.lasting
    }
}

impl<A: Send + Sync, T> Gives<T> for Read<A, T> {
    fn map(&self, answer: &Answer) -> T {
        let answer = answer.downcast_ref();
        (self.map)(answer.expect("answers are kept under their operation's id"))
    }
}
