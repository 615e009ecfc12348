//! The descriptions of reads, writes and the values that they carry.

use futures::future::BoxFuture;
use tfplugin::Value;

use super::{Condition, Constant};
use crate::api::{ApiError, Request};
use crate::generated::client::Client;
use crate::values::inputs::{Crossing, Input, Outcome, Pair, Verdict};

/// One operation of the document, with the glue to its typed call.
pub struct Operation {
    pub id: &'static str,
    pub method: &'static str,
    pub path: &'static str,
    pub paging: Paging,
    pub call: for<'a> fn(&'a Client, &'a Request) -> BoxFuture<'a, Result<Value, ApiError>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Paging {
    Whole,
    Cursor,
    Numbered,
}

/// An operation with a source for each of its parameters.
pub struct Endpoint {
    pub operation: &'static Operation,
    pub parameters: &'static [(&'static str, Source)],
    /// The part of the answer that is wanted.
    pub path: &'static str,
    /// No write of the provider changes the answer, so one read serves a whole run.
    pub lasting: bool,
}

pub enum Source {
    /// An attribute or a kept part of an answer, as a dotted path.
    Attribute(&'static str),
    Constant(Constant),
    /// The answer of a read.
    Fact(Endpoint),
    Function(Derivation),
    /// The name of the object's kind.
    Kind,
}

/// A named function with its inputs.
pub struct Call<F> {
    pub inputs: &'static [Source],
    pub run: F,
}

pub type Conversion = Call<fn(Crossing, &[Input]) -> Outcome>;
pub type Comparison = Call<fn(Pair, &[Input]) -> Outcome<bool>>;
pub type Derivation = Call<fn(&[Input]) -> Outcome>;
pub type Check = Call<fn(&[Input]) -> Verdict>;

pub struct Step {
    pub endpoint: Endpoint,
    pub body: &'static [BodyField],
    /// The arguments that the step applies.
    pub attributes: &'static [&'static str],
    pub when: Condition,
    pub checks: &'static [Check],
    /// Where the answer holds the whole object, if it does.
    pub object: Option<&'static str>,
    pub keep: &'static [(&'static str, &'static str)],
    pub errors: &'static [&'static str],
    pub upload: Option<&'static str>,
    pub follow: Option<Job>,
    pub restarts: bool,
    pub while_paused: bool,
    pub wait_out: &'static [&'static str],
    pub accept: &'static [&'static str],
    pub repeat: Option<Repeat>,
    pub resend: Resend,
}

/// What follows an unclear answer to a write, which may or may not have run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resend {
    /// It starts work, which a second one would start twice.
    Never,
    /// It changes nothing that outlasts it.
    Freely,
    /// It is sent again unless a read shows that it has landed.
    UnlessLanded,
    /// It is a create, whose object is looked for.
    Adopt,
}

impl Step {
    pub const fn plain(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            body: &[],
            attributes: &[],
            when: &[],
            checks: &[],
            object: None,
            keep: &[],
            errors: &[],
            upload: None,
            follow: None,
            restarts: false,
            while_paused: false,
            wait_out: &[],
            accept: &[],
            repeat: None,
            resend: Resend::Never,
        }
    }

    pub fn needs_running_object(&self) -> bool {
        (self.restarts || self.follow.is_some()) && !self.while_paused
    }
}

pub struct BodyField {
    pub name: &'static str,
    /// The first that is not null is sent.
    pub sources: &'static [Source],
    /// What to send when none is set; `None` leaves the field out.
    pub unset: Option<Constant>,
    pub required: bool,
}

pub struct Repeat {
    pub seconds: u64,
    pub unless: &'static [&'static str],
}

pub struct Job {
    pub name: &'static str,
    pub read: Endpoint,
    /// For a list of jobs: the kept name, and the field that it equals.
    pub id: Option<(&'static str, &'static str)>,
    pub unless: Condition,
    pub done: &'static [&'static str],
    pub failed: &'static [&'static str],
    pub reason: Option<&'static str>,
    pub log: Option<Endpoint>,
    pub retry: Option<&'static Step>,
}
