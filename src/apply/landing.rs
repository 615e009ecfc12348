//! Tells whether the API shows what was written.

use std::collections::BTreeSet;

use jiff::Timestamp;
use tfplugin::Value;

use super::Change;
use crate::adopt::predates;
use crate::fault::Fault;
use crate::reading::details;
use crate::retry::ReadBack;
use crate::spec::{Attribute, Context, Object, Origin, Step};
use crate::values::{condition, is_zero, same, text};
use crate::wait::{self, Comparison, Expectation, Waiter};

/// Arguments that were written, and that the object should now show.
pub struct Written<'a> {
    pub change: &'a Change<'a>,
    pub names: &'a [&'a str],
}

impl Written<'_> {
    /// Those that `values` do not show as planned.
    pub fn differing(&self, values: &Value) -> Vec<&'static str> {
        let (resource, wanted) = (self.change.resource, &self.change.wanted);
        let context = Context::of(resource, values);
        let differing = resource.attributes_named(self.names).filter(|attribute| {
            let (wanted_value, shown) = (wanted.get(attribute.name), values.get(attribute.name));
            attribute.is_readable()
                && wanted_value.is_wholly_known()
                && condition::is_met(attribute.applies_when, wanted)
                && !same(attribute, wanted_value, shown, context)
        });
        differing.map(|attribute| attribute.name).collect()
    }

    /// The digest's name, while `values` still show the bytes from before their upload.
    fn old_payload(&self, values: &Value, sent_at: Option<Timestamp>) -> Option<&'static str> {
        let payload = self.change.resource.payload.as_ref()?;
        let modified = text(values.get(payload.modified)).parse().ok();
        let is_old = sent_at.is_some_and(|sent_at| predates(modified, sent_at))
            || values.get(payload.size) != self.change.wanted.get(payload.size);
        (is_old && self.names.contains(&payload.digest)).then_some(payload.digest)
    }
}

impl Expectation for Written<'_> {
    /// Also reads the arguments that need a request of their own.
    async fn compare(
        &self,
        object: &Object,
        sent_at: Option<Timestamp>,
    ) -> Result<Comparison, Fault> {
        let (reader, mut values) = (&self.change.reader, self.change.shown(object));
        let is_named = |one: &Attribute| {
            self.names.contains(&one.name) && matches!(one.origin, Origin::Each(_))
        };
        let mut not_shown = Vec::new();
        for (attribute, fault) in
            details::complete(reader, &mut values, reader.fresh(), is_named).await
        {
            match fault {
                fault if fault.ends_everything() => return Err(fault),
                // A refused read will not change its mind, and tells nothing of the write.
                Fault::Api(error) if error.is_objection() => {}
                _ => not_shown.push(attribute.name),
            }
        }
        not_shown.extend(self.differing(&values));
        not_shown.extend(self.old_payload(&values, sent_at));
        Ok(Comparison { values, not_shown })
    }
}

/// Reads back a step whose answer was unclear.
pub struct Landing<'a> {
    written: Written<'a>,
    restarts: bool,
    /// The step changes a value that the API never shows.
    is_invisible: bool,
}

impl<'a> Landing<'a> {
    pub fn new(
        change: &'a Change<'a>,
        step: &Step,
        names: &'a [&'a str],
        unfinished: &BTreeSet<String>,
    ) -> Self {
        let is_changed = |one: &Attribute| {
            change.is_create() || change.changes(one) || unfinished.contains(one.name)
        };
        let is_invisible = |one: &Attribute| {
            !one.is_readable() && is_changed(one) && !is_zero(change.wanted.get(one.name))
        };
        Self {
            written: Written { change, names },
            restarts: step.restarts,
            is_invisible: change.resource.attributes_named(names).any(is_invisible),
        }
    }
}

impl ReadBack for Landing<'_> {
    async fn has_landed(&self, waiter: &Waiter<'_>) -> Result<bool, Fault> {
        let subject = self.written.change.subject();
        let is_shown = wait::shows_write(waiter, &subject, &self.written, self.restarts).await?;
        Ok(is_shown && !self.is_invisible)
    }
}
