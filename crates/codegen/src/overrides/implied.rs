//! Keys that follow from the document. They are out of the language, and one that an earlier
//! override still has goes first.

use heck::ToSnakeCase;
use serde_json::Value as Json;

use super::{
    Attributes, Joins, Loaded, OneOrMany, Override, Payload, Replicas, Short, Step, Steps,
};
use crate::api::{Api, Operation};
use crate::conventions::Conventions;
use crate::shape::{Form, Shape};
use crate::yaml::Location;

/// Marks such a key in the JSON Schema.
const RETIRED: &str = "deprecated";

/// The schema that editors and the reference get.
pub fn without_retired_keys(mut schema: Json) -> Json {
    let groups = schema["$defs"].as_object_mut().into_iter().flatten();
    for keys in groups.filter_map(|(_, group)| group.get_mut("properties")?.as_object_mut()) {
        keys.retain(|_, rule| !is_retired(rule));
    }
    schema
}

pub fn is_retired(rule: &Json) -> bool {
    rule[RETIRED] == true
}

pub fn fill(files: &mut [Loaded], api: &Api, conventions: &Conventions) {
    let writers = writers(files);
    for Loaded { keys, location } in files {
        let Some(keys) = keys else { continue };
        let list = (keys.read.list.as_deref()).and_then(|list| answer(api, list));
        if let Some((list, objects)) = list {
            keys.read.folders = keys.read.folders.take().or_else(|| folders(list, objects));
            kind_field(keys, objects.element());
            upload(keys, api, objects.element(), location);
        }
        for (key, steps) in [("prepare", &mut keys.prepare), ("update", &mut keys.update)] {
            archive_links(steps, api, &location.at(key));
        }
        let reason = |read: &str| {
            let field = conventions.reason.as_ref()?;
            answer(api, read)?.1.find(field).map(|_| field.clone())
        };
        for job in keys.jobs.values_mut() {
            job.reason = job.reason.take().or_else(|| reason(&job.read));
            let shows = |field: &String| {
                answer(api, &job.read).is_some_and(|(_, shown)| shown.find(field).is_some())
            };
            job.exit_code = conventions.exit_code.clone().filter(shows);
        }
        if let Some(replicas) = &mut keys.replicas {
            replicas.reason = reason(&replicas.read);
            replica_fields(replicas, api, conventions, &location.at("replicas"));
        }
        for (name, attribute) in &mut keys.attributes {
            if let Short::Full(attribute) = attribute
                && let Some(joins) = &mut attribute.joins
            {
                membership(joins, api, &writers, &location.at("attributes").at(name));
            }
        }
    }
}

/// Inference reports a reference that leads nowhere.
fn answer<'a>(api: &'a Api, reference: &str) -> Option<(&'a Operation, &'a Shape)> {
    let (id, path) = reference.split_once('.').unwrap_or((reference, ""));
    let operation = api.operations.get(id)?;
    Some((operation, operation.answer.find(path)?))
}

fn only<T>(mut found: impl Iterator<Item = T>) -> Option<T> {
    found.next().filter(|_| found.next().is_none())
}

fn only_field(shape: &Shape, fits: impl Fn(&str, &Shape) -> bool) -> Option<String> {
    let fitting = shape.fields().filter(|(name, field)| fits(name, field));
    only(fitting.map(|(name, _)| name.clone()))
}

/// Beside the objects, a second list whose entries each give a query parameter of the same GET.
fn folders(list: &Operation, objects: &Shape) -> Option<String> {
    let others = list
        .answer
        .fields()
        .filter(|(_, field)| matches!(field.form, Form::List(_)) && !std::ptr::eq(*field, objects));
    only(others.filter_map(|(name, field)| {
        let is_taken = |inner: &str, _: &Shape| {
            inner != "name" && (list.own_parameters()).any(|one| !one.in_path && one.name == inner)
        };
        let parameter = only_field(field.element(), is_taken)?;
        // The answer says which folder it shows, which sets it apart from one with a filter.
        list.answer.field(&parameter)?;
        Some(format!("{name}.{parameter}"))
    }))
}

/// The field whose values are the kinds' names. One misspelt name must not hide it.
fn kind_field(keys: &mut Override, object: &Shape) {
    if let Some(kinds) = keys.kinds.as_mut().filter(|kinds| kinds.field.is_none()) {
        kinds.field = only_field(object, |_, field| {
            let names = kinds.each.keys();
            2 * names
                .filter(|name| field.rules.one_of.contains(name))
                .count()
                > kinds.each.len()
        });
    }
}

/// The update that runs on the payload's digest gets the link, and declares the size and the type.
fn upload(keys: &mut Override, api: &Api, object: &Shape, location: &Location) {
    let Some(payload) = &mut keys.payload else {
        return;
    };
    let location = location.at("payload");
    let step = each_mut(&mut keys.update).find_map(|step| match step {
        Short::Full(step) if step.upload.is_some() || step.on.contains(&payload.digest) => {
            Some(step)
        }
        _ => None,
    });
    let Some(step) = step else {
        let digest = &payload.digest;
        location.mistake(format!(
            "the update that gets the upload link needs `on: [{digest}]`"
        ));
        return;
    };
    let Some(operation) = api.operations.get(&step.operation) else {
        return;
    };
    link(step, operation, &location);
    payload_fields(payload, &keys.attributes, operation, object, &location);
}

fn archive_links(steps: &mut Steps, api: &Api, location: &Location) {
    for (index, step) in each_mut(steps).enumerate() {
        if let Short::Full(step) = step
            && step.confirm.is_some()
            && let Some(operation) = api.operations.get(&step.operation)
        {
            link(step, operation, &location.nth(index));
        }
    }
}

fn each_mut(steps: &mut Steps) -> std::slice::IterMut<'_, Short<Step>> {
    match steps {
        OneOrMany::One(step) => std::slice::from_mut(step).iter_mut(),
        OneOrMany::Many(steps) => steps.iter_mut(),
    }
}

/// Finds the field of the answer that says where to upload.
fn link(step: &mut Step, operation: &Operation, location: &Location) {
    let is_link = |name: &str, _: &Shape| name.to_lowercase().ends_with("url");
    step.upload = step
        .upload
        .take()
        .or_else(|| only_field(&operation.answer, is_link));
    if step.upload.is_none() {
        let id = &operation.id;
        location.mistake(format!(
            "`{id}`'s answer needs one field whose name ends in `url`"
        ));
    }
}

fn payload_fields(
    payload: &mut Payload,
    attributes: &Attributes,
    upload: &Operation,
    object: &Shape,
    location: &Location,
) {
    let request = upload.body.clone().unwrap_or_default();
    let is_size = |_: &str, field: &Shape| matches!(field.form, Form::Integer);
    let is_type = |name: &str, _: &Shape| name.to_lowercase().ends_with("type");
    let is_time = |_: &str, field: &Shape| matches!(field.form, Form::Time);
    for (name, found, need) in [
        (
            &mut payload.size,
            only_field(&request, is_size),
            "the upload's request needs one integer, the size",
        ),
        (
            &mut payload.media_type,
            only_field(&request, is_type),
            "the upload's request needs one field whose name ends in `type`",
        ),
        (
            &mut payload.modified,
            only_field(object, is_time),
            "the object needs one time, that of its last write",
        ),
    ] {
        match found {
            _ if !name.is_empty() => {}
            Some(field) => *name = attribute_of(&field, attributes),
            None => location.mistake(need),
        }
    }
}

fn attribute_of(field: &str, attributes: &Attributes) -> String {
    let has_it = |fields: OneOrMany<String>| fields.as_slice() == [field];
    let mut entries = attributes.iter();
    let renamed = entries.find(|(_, keys)| keys.expanded().field.is_some_and(has_it));
    renamed.map_or_else(|| field.to_snake_case(), |(name, _)| name.clone())
}

fn replica_fields(keys: &mut Replicas, api: &Api, conventions: &Conventions, location: &Location) {
    let Some((_, list)) = answer(api, &keys.read) else {
        return;
    };
    let (replica, location) = (list.element(), location.at("read"));
    let mut ids = [&*conventions.id, "id", "name"].into_iter();
    match ids.find(|id| replica.field(id).is_some()) {
        Some(id) => id.clone_into(&mut keys.id),
        None => {
            location.mistake("a replica needs an id or a `name`, to tell a new one from an old")
        }
    }
    let is_ready = |name: &str, field: &Shape| {
        name.to_lowercase().ends_with("ready") && matches!(field.form, Form::Bool)
    };
    match only_field(replica, is_ready) {
        Some(field) => keys.ready = field,
        None => {
            location.mistake("a replica needs a boolean `ready`, which is true while it serves")
        }
    }
}

/// The id of each update's operation, with its resource.
fn writers(files: &[Loaded]) -> Vec<(String, String)> {
    let resources = files.iter().filter_map(|file| file.keys.as_ref());
    let steps = resources.flat_map(|keys| {
        let steps = keys.update.as_slice().iter();
        steps.filter_map(|step| Some((step.expanded().operation, keys.resource.clone()?)))
    });
    steps.collect()
}

/// The operation is an update of the other resource, and its request holds only the list.
fn membership(joins: &mut Joins, api: &Api, writers: &[(String, String)], attribute: &Location) {
    let location = attribute.at("joins").at("operation");
    let Some(operation) = api.operation(&joins.operation, &location) else {
        return;
    };
    if joins.field.is_empty() {
        let first = operation.request_fields().next();
        joins.field = first.map(|(name, _)| name.clone()).unwrap_or_default();
    }
    match writers.iter().find(|(id, _)| *id == joins.operation) {
        _ if !joins.resource.is_empty() => {}
        Some((_, resource)) => joins.resource.clone_from(resource),
        None => location.mistake("this must be an `update` of the resource whose list it replaces"),
    }
}
