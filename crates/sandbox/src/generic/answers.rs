//! Shows objects in the form that an operation's answer has.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Api;
use super::description::{Answer, Described};
use super::kinds::{Kind, Origin};
use super::objects::{Fields, Object};
use super::paging::Paging;
use super::place::Place;
use super::schema::{self, properties};
use super::values::Filler;
use crate::api::Call;
use crate::reply::{JSON, Outcome, Reply, TEXT};

pub fn filler<'a>(call: &Call, settable: &'a BTreeSet<String>, object: &Object) -> Filler<'a> {
    Filler {
        settable,
        seed: format!("{} {}", object.path, object.number),
        time: object.created_at,
        // What no request makes, such as a list of regions, is of little use if it is empty.
        length: usize::from(object.path.is_empty()),
        reverses_sets: call.config.readings.reverse_order,
    }
}

/// All that a read may show of an object.
pub fn view(kind: Option<&Kind>, object: &Object) -> Fields {
    let mut view = object.fields.clone();
    let Some(kind) = kind else {
        return view;
    };
    view.retain(|name, _| !kind.hides(name));
    for name in [&kind.key, &kind.parameter, "id"] {
        view.entry(name)
            .or_insert_with(|| object.id.as_str().into());
    }
    if let Some(words) = kind.words.as_ref().filter(|_| !object.kind.is_empty()) {
        view.insert(words.field.clone(), words.show(&object.status).into());
    }
    view
}

/// `view`, with a copy of itself under each field of `schema` that is an envelope for it.
pub fn enveloped(kind: Option<&Kind>, schema: &Value, mut view: Fields) -> Fields {
    let whole = view.clone();
    for (name, field) in properties(schema) {
        let is_envelope = kind.is_some_and(|kind| {
            !schema::has(&kind.shown, name)
                && (kind.describes(field) || schema::has(field, &kind.key))
        });
        if is_envelope && !whole.contains_key(name) {
            view.insert(name.clone(), whole.clone().into());
        }
    }
    view
}

/// The answer about one object. One that is no JSON object is the field that the path ends in.
pub fn one(operation: &Described, answer: &Answer, filler: &Filler, view: Fields) -> Reply {
    let (schema, word) = (&answer.schema, operation.last_word());
    let body = if schema::is_object(schema) {
        filler.shape(schema, &view.into(), "")
    } else {
        let mut fields = view.iter();
        match fields.find(|(name, _)| schema::plain(name) == schema::plain(word)) {
            Some((_, value)) => filler.shape(schema, value, ""),
            None => filler.make_up(word, schema, ""),
        }
    };
    reply(answer, body)
}

fn reply(answer: &Answer, body: Value) -> Reply {
    match (answer.media_type.as_deref(), body) {
        (None, _) => Reply::empty(answer.status),
        (Some(media_type), body) if media_type.contains("json") => {
            let is_plain = media_type.starts_with(JSON);
            Reply::new(
                answer.status,
                if is_plain { JSON } else { media_type },
                body.to_string(),
            )
        }
        (Some(media_type), body) => {
            let is_plain = media_type.starts_with("text/plain");
            let text = body
                .as_str()
                .map_or_else(|| body.to_string(), str::to_owned);
            Reply::new(
                answer.status,
                if is_plain { TEXT } else { media_type },
                text,
            )
        }
    }
}

/// The objects of a kind under the first `depth` objects of the path, filtered and paged.
pub fn list(
    api: &Api,
    call: &Call,
    operation: &Described,
    kind: &Kind,
    place: &Place,
    depth: usize,
) -> Outcome {
    let answer = operation.answer();
    let (fields, element) = schema::list_in(&answer.schema).unwrap_or((Vec::new(), &kind.shown));
    let paging = Paging::of(operation, &api.conventions);
    let made_up = made_up(call, kind);
    let stored = call
        .listed()
        .objects
        .iter()
        .filter(|one| one.kind == kind.template && one.is_live());
    let mut objects: Vec<_> = stored.chain(&made_up).collect();
    objects.retain(|object| {
        let filters = operation
            .query
            .iter()
            .filter(|one| !paging.takes(&one.name));
        let mut filters = filters.map(|one| (&one.name, call.query(&one.name)));
        let view = view(Some(kind), object);
        (made_up.is_some() || is_under(object, place, depth))
            && filters.all(|(name, wanted)| {
                wanted.is_empty() || view.get(name).is_none_or(|value| is_spelt(value, &wanted))
            })
    });
    objects.sort_by_key(|object| std::cmp::Reverse(object.number));
    let page = paging.page(call, &objects)?;
    let shown = objects[page.start..page.end].iter().map(|object| {
        filler(call, &kind.settable, object).shape(element, &view(Some(kind), object).into(), "")
    });
    let shown: Value = shown.collect();
    let wrapped = fields
        .iter()
        .rev()
        .fold(json!([]), |inner, field| json!({ *field: inner }));
    let around = Filler {
        length: 0,
        ..filler(call, &kind.settable, &Object::default())
    };
    let mut body = around.shape(&answer.schema, &wrapped, "");
    page.describe(&answer.schema, &mut body, "");
    *fields
        .iter()
        .fold(&mut body, |outer, field| &mut outer[*field]) = shown;
    let reply = reply(answer, body);
    // An answer that is only a list has no other way to tell of the next page.
    Ok(
        match page.link().filter(|_| answer.has_link || fields.is_empty()) {
            Some(link) => reply.with_header("link", link),
            None => reply,
        },
    )
}

/// The one object that a list has of a kind that no request makes.
fn made_up(call: &Call, kind: &Kind) -> Option<Object> {
    (kind.origin == Origin::Fixed).then(|| {
        let mut object = Object {
            created_at: call.account.created_at,
            ..Object::default()
        };
        let schema = &kind.shown["properties"][&kind.key];
        object.id = spelling(&filler(call, &kind.settable, &object).make_up(&kind.key, schema, ""));
        object.path = format!("{}/{}", call.request.path, object.id);
        object
    })
}

/// An object that is kept at a path of its own names its owner in a field.
fn is_under(object: &Object, place: &Place, depth: usize) -> bool {
    let Some(owner) = place.steps[..depth].last() else {
        return true;
    };
    let named = object.fields.get(&owner.kind.parameter);
    object.path.starts_with(&format!("{}/", owner.path))
        || object.parent.as_ref() == Some(&owner.path)
        || named.is_some_and(|value| is_spelt(value, &owner.id))
}

fn is_spelt(value: &Value, text: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| is_spelt(item, text)),
        _ => spelling(value) == text,
    }
}

/// A value as a URL has it.
pub fn spelling(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
