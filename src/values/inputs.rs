//! How named functions get their inputs without doing I/O.
//!
//! A function that asks for an answer which is not loaded halts with [`Halt::Needs`]; the
//! lifecycle loads it and runs the function again.

use jiff::Timestamp;
use tfplugin::{Diagnostic, Path, Value};

use crate::api::Parameters;
use crate::spec::{Attribute, Call, Check, Derivation, Endpoint, Resource, Source};
use crate::values::{self, condition, request, walk};

pub enum Halt {
    /// An input is not known yet, so neither is the result.
    Unknown,
    Needs(&'static Endpoint, Parameters),
    Diagnostic(Box<Diagnostic>),
}

pub type Outcome<T = Value> = Result<T, Halt>;

/// The result of a check: nothing to say, or a halt with an error or a warning.
pub type Verdict = Outcome<()>;

/// The value that a conversion is given, and which way it is going.
#[derive(Clone, Copy)]
pub enum Crossing<'a> {
    FromApi(&'a Value),
    ToApi(&'a Value),
}

/// Two different strings that a comparison is given.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub ours: &'a str,
    pub theirs: &'a str,
    /// `theirs` is the API's spelling of `ours`, not an earlier configuration's.
    pub from_api: bool,
}

/// Everything that functions and conditions can see.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub resource: &'static Resource,
    pub values: &'a Value,
    /// Null before a create, and `None` outside a plan or an apply.
    pub prior: Option<&'a Value>,
    pub config: &'a Value,
    pub facts: &'a [(&'static Endpoint, Value)],
    pub now: Option<Timestamp>,
}

impl<'a> Context<'a> {
    pub fn of(resource: &'static Resource, values: &'a Value) -> Self {
        Self {
            resource,
            values,
            prior: None,
            config: &Value::Null,
            facts: &[],
            now: None,
        }
    }

    pub fn changing(self, prior: &'a Value, config: &'a Value) -> Self {
        Self {
            prior: Some(prior),
            config,
            ..self
        }
    }

    pub fn inputs<F>(self, call: &Call<F>) -> Vec<Input<'a>> {
        call.inputs
            .iter()
            .map(|source| Input {
                context: self,
                source,
            })
            .collect()
    }

    pub fn derive(self, call: &Derivation) -> Outcome {
        (call.run)(&self.inputs(call))
    }

    pub fn check(self, call: &Check) -> Verdict {
        (call.run)(&self.inputs(call))
    }

    /// Whether a function that needs no answer is known to be true.
    pub fn affirms(self, call: &Derivation) -> bool {
        self.derive(call)
            .is_ok_and(|verdict| verdict == Value::Bool(true))
    }

    /// The value of a source, in Terraform's form. It may hold unknown parts.
    pub fn evaluate(self, source: &'static Source) -> Outcome {
        match source {
            Source::Attribute(path) => Ok(walk(self.values, path).into_owned()),
            Source::Constant(constant) => Ok(constant.value()),
            Source::Function(call) => self.derive(call),
            Source::Kind => Ok(condition::kind(self.resource, self.values)?
                .map(|kind| kind.name)
                .into()),
            Source::Fact(endpoint) => match self
                .facts
                .iter()
                .find(|(known, _)| std::ptr::eq(*known, endpoint))
            {
                Some((_, answer)) => Ok(answer.clone()),
                None => Err(Halt::Needs(endpoint, request::parameters(endpoint, self)?)),
            },
        }
    }

    /// Whether an attribute differs from the prior state in meaning.
    pub fn changes(self, attribute: &Attribute) -> bool {
        let prior = self.prior.unwrap_or(&Value::Null).get(attribute.name);
        !values::same(attribute, self.values.get(attribute.name), prior, self)
    }
}

/// One input of a named function.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    context: Context<'a>,
    source: &'static Source,
}

impl Input<'_> {
    pub fn name(self) -> &'static str {
        match self.source {
            Source::Attribute(path) => path,
            Source::Fact(endpoint) => endpoint.path,
            _ => "",
        }
    }

    /// Halts the function unless the value is wholly known.
    pub fn value(self) -> Outcome {
        Some(self.partial()?)
            .filter(Value::is_wholly_known)
            .ok_or(Halt::Unknown)
    }

    /// The value, which may be unknown or hold unknown elements.
    pub fn partial(self) -> Outcome {
        self.context.evaluate(self.source)
    }

    /// The value as text; null is empty.
    pub fn text(self) -> Outcome<String> {
        Ok(values::text(&self.value()?))
    }

    /// Whether the value is anything but null, empty, zero or false.
    pub fn is_set(self) -> Outcome<bool> {
        match self.partial()? {
            Value::Unknown => Err(Halt::Unknown),
            value => Ok(!values::is_zero(&value)),
        }
    }

    pub fn is_configured(self) -> bool {
        !values::is_empty(&walk(self.context.config, self.name()))
    }

    /// The value in the prior state. Halts the function outside a plan or an apply.
    pub fn prior(self) -> Outcome {
        Ok(walk(self.context.prior.ok_or(Halt::Unknown)?, self.name()).into_owned())
    }

    pub fn is_creating(self) -> Outcome<bool> {
        Ok(self.context.prior.ok_or(Halt::Unknown)?.is_null())
    }

    /// Whether the attribute is new or changed; a write-only one is when its version is.
    pub fn is_changing(self) -> Outcome<bool> {
        let resource = self.context.resource;
        let trigger = resource
            .attribute(self.name())
            .and_then(|own| resource.attribute(&own.trigger()));
        Ok(self.is_creating()? || trigger.is_some_and(|trigger| self.context.changes(trigger)))
    }

    /// The server's time. Halts the function while the provider is not configured.
    pub fn now(self) -> Outcome<Timestamp> {
        self.context.now.ok_or(Halt::Unknown)
    }

    pub fn error<T>(self, summary: impl Into<String>, detail: impl Into<String>) -> Outcome<T> {
        self.say(Diagnostic::error(summary, detail))
    }

    pub fn warning(self, summary: impl Into<String>, detail: impl Into<String>) -> Verdict {
        self.say(Diagnostic::warning(summary, detail))
    }

    fn say<T>(self, diagnostic: Diagnostic) -> Outcome<T> {
        Err(Halt::Diagnostic(Box::new(match self.source {
            Source::Attribute(path) => {
                diagnostic.at(path.split('.').fold(Path::default(), Path::child))
            }
            _ => diagnostic,
        })))
    }
}
