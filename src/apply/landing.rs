//! Tells whether the API shows what was written.

use jiff::Timestamp;
use tfplugin::Value;

use super::Change;
use super::partial::{self, Partial};
use crate::adopt::predates;
use crate::fault::Fault;
use crate::reading::details;
use crate::retry::ReadBack;
use crate::session::Freshness;
use crate::spec::{Attribute, Context, Object, Origin, Request, Resource, Step};
use crate::values::{condition, is_zero, pair_off, same, text};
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
                && !self.change.left_alone.contains(&attribute.name)
                && wanted_value.is_wholly_known()
                && condition::is_met(attribute.applies_when, wanted)
                && !same(attribute, wanted_value, shown, context)
        });
        differing.map(|attribute| attribute.name).collect()
    }

    /// The digest's name, while `values` still show the bytes from before their upload.
    fn old_payload(&self, values: &Value, sent_at: Option<Timestamp>) -> Option<&'static str> {
        let payload = self.change.resource.payload.as_ref()?;
        let modified = |values: &Value| text(values.get(payload.modified)).parse().ok();
        // Storage has its own clock, so a time that has moved counts whatever the API's says.
        let is_unmoved = modified(values) <= modified(&self.change.overwritten);
        let is_old = is_unmoved && sent_at.is_some_and(|at| predates(modified(values), at))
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

/// The arguments of a step of which a refresh cannot tell what the API has: the versions of
/// write-only values, and maps of secrets, which are read only by the keys in state.
pub fn hidden_from_refresh(resource: &Resource, step: &Step) -> Vec<&'static str> {
    let is_hidden = |name: &&str| {
        (resource.attributes.iter())
            .any(|one| (one.write_only || one.reveal.is_some()) && one.trigger() == *name)
    };
    step.attributes.iter().copied().filter(is_hidden).collect()
}

/// Reads back a step whose answer was unclear.
pub struct Landing<'a> {
    written: Written<'a>,
    step: &'static Step,
    /// The step changes a value that the API never shows.
    is_invisible: bool,
}

impl<'a> Landing<'a> {
    pub fn new(change: &'a Change<'a>, step: &'static Step, names: &'a [&'a str]) -> Self {
        let resource = change.resource;
        let is_due = |one: &Attribute| {
            let is_unfinished = !change.unfinished.get(one.name).is_null();
            names.contains(&one.name)
                && (change.is_create() || change.changes(one) || is_unfinished)
        };
        let is_invisible = |one: &Attribute| {
            !one.is_readable()
                && !is_zero(change.wanted.get(one.name))
                && resource.attribute(&one.trigger()).is_some_and(is_due)
        };
        Self {
            written: Written { change, names },
            step,
            is_invisible: resource.attributes.iter().any(is_invisible),
        }
    }

    /// The first request field whose list is not the one that the API has. Both are taken in the
    /// API's own form, because a conversion may leave out the entry that the write was to remove.
    async fn differing_list(&self, object: &Object) -> Result<Option<&'static str>, Fault> {
        let change = self.written.change;
        let request =
            (change.reader).require(change.context(), |context| self.step.write.build(context));
        let (whole, omitted) = (
            request.await?,
            partial::omitted(change, self.step, |_| false),
        );
        let body = Partial { whole, omitted }.api_form();
        for (field, sources) in self.step.fields {
            let Value::List(sent) = body.get(field) else {
                continue;
            };
            for source in change.resource.attributes_named(sources) {
                let answer = match source.origin {
                    Origin::Object => object.fields.api_form(),
                    Origin::Each(read) => {
                        let reading = change.reader.read(read, &change.wanted, Freshness::Current);
                        reading.await?.map(read)?.api_form()
                    }
                    _ => continue,
                };
                let shown = match answer {
                    Value::Map(_) => answer.get(field),
                    _ => &answer,
                };
                if !pair_off(sent, shown.items(), is_same_entry) {
                    return Ok(Some(field));
                }
            }
        }
        Ok(None)
    }
}

/// Passes over a field that either side leaves out, as an answer does a secret's value, and over
/// nested lists and objects, which the API may respell and [`Written`] compares by meaning.
fn is_same_entry(sent: &Value, shown: &Value) -> bool {
    let is_plain = |value: &Value| !matches!(value, Value::Null | Value::List(_) | Value::Map(_));
    match sent {
        Value::Map(fields) => fields.iter().all(|(name, ours)| {
            let theirs = shown.get(name);
            ours == theirs || !is_plain(ours) || !is_plain(theirs)
        }),
        _ => sent == shown,
    }
}

impl Expectation for Landing<'_> {
    async fn compare(
        &self,
        object: &Object,
        sent_at: Option<Timestamp>,
    ) -> Result<Comparison, Fault> {
        let mut comparison = self.written.compare(object, sent_at).await?;
        if comparison.not_shown.is_empty() {
            match self.differing_list(object).await {
                Ok(field) => comparison.not_shown.extend(field),
                Err(fault) if fault.ends_everything() => return Err(fault),
                // What cannot be read is not known to have landed.
                Err(_) => comparison.not_shown.extend(self.step.attributes),
            }
        }
        Ok(comparison)
    }
}

impl ReadBack for Landing<'_> {
    async fn has_landed(&self, waiter: &Waiter<'_>) -> Result<bool, Fault> {
        let subject = self.written.change.subject();
        let is_shown = wait::shows_write(waiter, &subject, self, self.step.restarts).await?;
        Ok(is_shown && !self.is_invisible)
    }
}
