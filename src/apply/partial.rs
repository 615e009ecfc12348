//! Requests that hold only what changes, where the API keeps a field that is left out.

use futures::future::BoxFuture;
use tfplugin::Value;

use super::Change;
use crate::api::{ApiError, Parameters, raw};
use crate::generated::client::Client;
use crate::spec::{Attribute, Mode, Receipt, Request, Step};

/// The paths of the fields that a request of this step leaves out. `is_owed` is true of an argument
/// that an earlier apply has left to be sent again.
pub fn omitted(change: &Change, step: &Step, is_owed: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let resource = change.resource;
    let is_set = |one: &Attribute| {
        let value = change.wanted.get(one.name);
        // Such an argument means "empty" while it is unset, which a create gives by itself.
        let clears = one.mode == Mode::Optional
            && one.is_readable()
            && (!change.is_create() || resource.create.is_empty());
        !change.left_alone.contains(&one.name)
            && !value.is_unknown()
            && (!value.is_null() || clears)
    };
    let is_changed = |one: &Attribute| {
        let trigger = resource.attribute(&one.trigger()).unwrap_or(one);
        let has_value = !one.write_only || !change.wanted.get(one.name).is_null();
        has_value && (change.changes(trigger) || is_owed(trigger.name))
    };
    let arguments =
        |names| (resource.attributes_named(names)).filter(|one| one.mode != Mode::Computed);
    // A step that runs for another reason, as to undo a change, must still say something.
    let mut carried = step.fields.iter().flat_map(|(_, names)| arguments(names));
    let by_change = !change.is_create() && carried.any(is_changed);
    let is_sent = |one| {
        if by_change {
            is_changed(one)
        } else {
            is_set(one)
        }
    };
    let is_omitted = |path: &&str| {
        let mut fields = step.fields.iter().filter(|(field, _)| is_at(field, path));
        fields.any(|(_, names)| arguments(names).next().is_some() && !arguments(names).any(is_sent))
    };
    step.partial.iter().copied().filter(is_omitted).collect()
}

/// Whether a path is that of this field, in an envelope or not.
pub fn is_at(field: &str, path: &str) -> bool {
    let envelope = path.strip_suffix(field);
    envelope.is_some_and(|envelope| envelope.is_empty() || envelope.ends_with('.'))
}

pub struct Partial {
    pub whole: Box<dyn Request>,
    pub omitted: Vec<&'static str>,
}

impl Request for Partial {
    fn send<'a>(&'a self, client: &'a Client) -> BoxFuture<'a, Result<Receipt, ApiError>> {
        Box::pin(raw::omitting(self.omitted.clone(), self.whole.send(client)))
    }

    fn parameters(&self) -> &Parameters {
        self.whole.parameters()
    }

    fn api_form(&self) -> Value {
        let whole = self.whole.api_form();
        let sent = (whole.entries()).filter(|(field, _)| !self.omitted.contains(&field.as_str()));
        sent.map(|(field, value)| (field, value.clone())).collect()
    }
}
