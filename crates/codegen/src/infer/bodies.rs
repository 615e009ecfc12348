//! Brings a request's body into the form that pairs with attributes: an object of plain fields.

use indexmap::IndexMap;

use super::declaration::Declaration;
use super::drafts::Draft;
use crate::api::Operation;
use crate::overrides::Step;
use crate::shape::{Form, Shape};
use crate::yaml::Location;

/// The name under `send` of a body that is not an object.
pub const WHOLE_BODY: &str = "body";

pub struct Opened {
    /// With the fields of its envelope in the envelope's place.
    pub operation: Operation,
    /// The envelope of each field that has one.
    pub envelopes: IndexMap<String, String>,
}

/// `object` is what the main read shows.
pub fn open(
    declaration: &Declaration,
    object: &Shape,
    operation: &Operation,
    (step, location): (&Step, &Location),
) -> Opened {
    let mut opened = Opened {
        operation: operation.clone(),
        envelopes: IndexMap::new(),
    };
    let (Some(body), id) = (&operation.body, &operation.id) else {
        return opened;
    };
    let mut fields = IndexMap::new();
    if !matches!(body.form, Form::Object(_)) {
        if declaration
            .sent(WHOLE_BODY, Some(step))
            .is_none_or(|one| one.is_null())
        {
            location.mistake(format!(
                "the body of `{id}` has no named fields to pair; \
                 write `send: {{ {WHOLE_BODY}: <attribute> }}` in this step"
            ));
            return opened;
        }
        let whole = Shape {
            required: true,
            ..body.clone()
        };
        fields.insert(WHOLE_BODY.to_owned(), whole);
    }
    let declared = Draft::declared(&declaration.keys.attributes, declaration.location);
    let is_shown = |name: &str| object.field(name).is_some();
    for (name, shape) in body.fields() {
        let is_spoken_for = is_shown(name)
            || declaration.sent(name, Some(step)).is_some()
            || declared
                .iter()
                .any(|one| one.name == *name || one.claims(name));
        let shared = shape.fields().filter(|(inner, _)| is_shown(inner)).count();
        let is_mostly_shared = shared * 2 > shape.fields().count();
        let stands_out = body.fields().count() == 1 || name == declaration.name;
        let collides = shape.fields().any(|(inner, _)| body.field(inner).is_some());
        if !is_spoken_for && is_mostly_shared && stands_out && !collides {
            for (inner, shape) in shape.fields() {
                fields.insert(inner.clone(), shape.clone());
                opened.envelopes.insert(inner.clone(), name.clone());
            }
            continue;
        }
        if !is_spoken_for && (is_mostly_shared || shared > 0 && stands_out) {
            location.mistake(format!(
                "`{name}` in the body of `{id}` may be an envelope or an argument; list it under \
                 `attributes` if it is an argument, or else build it with a function under `send`"
            ));
        }
        fields.insert(name.clone(), shape.clone());
    }
    opened.operation.body = Some(Shape {
        form: Form::Object(fields),
        ..body.clone()
    });
    opened
}
