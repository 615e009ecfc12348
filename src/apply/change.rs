//! What one create, update, delete or action is to bring about.

use std::time::Duration;

use tfplugin::Value;
use tokio::time::Instant;

use crate::reading::{Reader, values_of};
use crate::spec::{Attribute, Context, ID, Object, Resource, TIMEOUTS};
use crate::values::{duration, text};
use crate::wait::{Subject, Waiter};

pub struct Change<'a> {
    pub resource: &'static Resource,
    /// Reads until the operation's time limit.
    pub reader: Reader<'a>,
    /// The operation's key in `timeouts`.
    pub operation: &'static str,
    pub prior: &'a Value,
    pub config: &'a Value,
    /// The planned values, with the write-only ones and what steps have kept of answers.
    pub wanted: Value,
    /// As [`Context::unfinished`].
    pub unfinished: Value,
    /// The arguments that are not the configuration's to set. Empty until the object exists.
    pub left_alone: Vec<&'static str>,
    /// What was last seen of the object whose bytes an upload replaces.
    pub overwritten: Value,
    /// The folder as a zip, once it is known that a step uploads it.
    pub packed: Option<files::Archive>,
    /// How long the operation may take.
    pub time_limit: Duration,
}

impl<'a> Change<'a> {
    /// Starts the operation's clock.
    pub fn new(
        mut reader: Reader<'a>,
        operation: &'static str,
        prior: &'a Value,
        config: &'a Value,
        wanted: Value,
    ) -> Self {
        let resource = reader.resource;
        let stated = wanted.get(TIMEOUTS).get(operation).as_str();
        let limit = stated.and_then(duration::parse);
        let time_limit = limit.unwrap_or_else(|| resource.default_timeout(operation));
        reader.deadline = Instant::now() + time_limit;
        Self {
            resource,
            reader,
            operation,
            prior,
            config,
            wanted,
            unfinished: Value::Null,
            left_alone: Vec::new(),
            overwritten: Value::Null,
            packed: None,
            time_limit,
        }
    }

    pub fn waiter<'p>(&self) -> Waiter<'p> {
        let tick = self.reader.session.reads.tick();
        Waiter::new(self.resource, self.reader.limit(), tick)
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject {
            reader: &self.reader,
            values: &self.wanted,
        }
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            unfinished: &self.unfinished,
            ..Context::of(self.resource, &self.wanted).changing(self.prior, self.config)
        }
    }

    pub fn is_create(&self) -> bool {
        self.prior.is_null()
    }

    pub fn changes(&self, attribute: &Attribute) -> bool {
        !self.left_alone.contains(&attribute.name) && self.context().changes(attribute)
    }

    /// Those of these arguments that an update changes.
    pub fn changed_among(&self, names: &[&str]) -> Vec<&'static str> {
        let named = self.resource.attributes_named(names);
        let changed = named.filter(|one| !self.is_create() && self.changes(one));
        changed.map(|one| one.name).collect()
    }

    pub fn id(&self) -> String {
        text(self.wanted.get(ID))
    }

    pub fn mention(&self) -> String {
        self.resource.mention(&self.wanted)
    }

    /// An object of the API, as values.
    pub fn shown(&self, object: &Object) -> Value {
        values_of(self.resource, object, &self.wanted)
    }
}
