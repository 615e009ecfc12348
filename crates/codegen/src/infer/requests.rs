//! Pairs the fields and parameters of requests with attributes, and adds an
//! attribute for each that has none.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::declaration::{Declaration, Phase};
use super::drafts::{Draft, Drafts};
use super::{bodies, calls, first_segment, parameters, placement};
use crate::api::Operation;
use crate::model::Role;
use crate::overrides::{Call, Step};
use crate::shape::Shape;
use crate::yaml::Location;

/// The request whose fields are being paired.
struct Request<'a> {
    declaration: &'a Declaration<'a>,
    phase: Phase,
    location: Location<'a>,
}

pub fn pair<'a>(declaration: &'a Declaration<'a>, mut drafts: Drafts<'a>) -> Drafts<'a> {
    if declaration.role == Role::Query {
        pair_parameters(declaration, &mut drafts);
    }
    let mut shapes = BTreeMap::new();
    for phase in Phase::ALL_BUT_DELETE {
        for (step, location) in declaration.steps(phase) {
            let api = declaration.project.api;
            let Some(operation) = api.operation(&step.operation, &location.at("operation")) else {
                drafts.are_complete = false;
                continue;
            };
            let opened = bodies::open(declaration, &drafts.object, operation, (&step, &location));
            let request = Request {
                declaration,
                phase,
                location,
            };
            pair_body(&request, &opened.operation, &step, &mut drafts);
            shapes.extend(opened.operation.body.map(|body| (&operation.id, body)));
        }
    }
    if drafts.are_complete {
        check_paired(&drafts, shapes.values().collect());
        check_named_fields(declaration, &drafts, shapes.values().collect());
    }
    drafts
}

/// The parameters of a data source's read are its arguments: an optional one only if it is declared.
fn pair_parameters<'a>(declaration: &'a Declaration<'a>, drafts: &mut Drafts<'a>) {
    let Some((reference, location)) = declaration.main_read() else {
        return;
    };
    let request = Request {
        declaration,
        phase: Phase::Run,
        location,
    };
    let operation = &declaration.project.api.operations[first_segment(reference)];
    for parameter in operation.own_parameters() {
        let (name, send) = (&parameter.name, &declaration.keys.send);
        let is_sent =
            send.contains_key(name) || send.contains_key(&parameters::qualified(operation, name));
        let is_declared = drafts.paired(name).iter().any(|one| one.is_declared);
        if !declaration.is_parent_parameter(name)
            && !is_sent
            && (parameter.shape.required || is_declared)
        {
            pair_field(&request, name, &parameter.shape, drafts);
        }
    }
}

fn pair_body<'a>(
    request: &Request<'a>,
    operation: &Operation,
    step: &Step,
    drafts: &mut Drafts<'a>,
) {
    let declaration = request.declaration;
    for (field, shape) in operation.request_fields() {
        match declaration.sent(field, Some(step)) {
            Some(Json::String(name)) if !name.contains('.') => {
                mark_sent(request, name, Some(shape), drafts)
            }
            Some(Json::String(path)) => mark_sent(request, first_segment(path), None, drafts),
            Some(call @ Json::Object(_)) if call.get("literal").is_none() => {
                for input in inputs_of(request, call).unwrap_or_default() {
                    // A function that passes an attribute of the field's name on keeps its constraints.
                    let shape = Some(shape).filter(|_| input == *field);
                    mark_sent(request, first_segment(&input), shape, drafts);
                }
            }
            Some(_) => {}
            None if declaration.is_kind_field(field)
                || declaration.kept_names().contains(field) => {}
            None => pair_field(request, field, shape, drafts),
        }
    }
}

/// What an entry of `send` passes to its function. A later pass reports its mistakes.
fn inputs_of(request: &Request, call: &Json) -> Option<Vec<String>> {
    let call = Call::deserialize(call).ok()?;
    let (name, inputs) = calls::parts(&call)?;
    let function = request.declaration.project.functions.0.get(name);
    let arguments = calls::arguments(function, inputs, &request.location).into_iter();
    Some(arguments.map(|one| one.reference.to_owned()).collect())
}

fn pair_field<'a>(request: &Request<'a>, field: &str, shape: &Shape, drafts: &mut Drafts<'a>) {
    let paired = drafts.paired(field).into_iter();
    let mut names: Vec<_> = paired.map(|draft| draft.name.clone()).collect();
    if names.is_empty() {
        if request
            .declaration
            .keys
            .ignore
            .iter()
            .any(|ignored| ignored == field)
        {
            let cause = format!(
                "the request has the ignored field `{field}`, and leaving it out would erase it"
            );
            request.location.mistake(format!(
                "{cause}; stop ignoring it, or give it under `send`"
            ));
        }
        let draft = draft_field(request, field, drafts);
        names.push(drafts.add(draft).name.clone());
    }
    for name in names {
        let is_whole = drafts.by_name[&name].fields.len() <= 1;
        mark_sent(request, &name, Some(shape).filter(|_| is_whole), drafts);
    }
}

/// An update erases a field unless it sends the value last read, so any answer that shows it counts.
fn draft_field<'a>(request: &Request<'a>, field: &str, drafts: &Drafts) -> Draft<'a> {
    let operations = &request.declaration.project.api.operations;
    let mut draft = Draft::of_field(field, Default::default(), request.location.clone());
    let further = drafts.all().filter_map(|other| other.keys.from.as_ref());
    let further = further.filter_map(|id| Some((Some(id), &operations.get(id)?.answer)));
    let mut answers = [(None, &drafts.object)].into_iter().chain(further);
    if let Some((from, shape)) =
        answers.find_map(|(from, answer)| Some((from, answer.field(field)?)))
    {
        (draft.keys.from, draft.response) = (from.cloned(), Some(shape.clone()));
    }
    draft
}

fn mark_sent(request: &Request, name: &str, shape: Option<&Shape>, drafts: &mut Drafts) {
    let is_update = request.phase == Phase::Update;
    let is_first_write = !is_update || request.declaration.keys.create.as_slice().is_empty();
    if let Some(draft) = drafts.by_name.get_mut(name).filter(|_| name != "id") {
        draft.in_update |= is_update;
        draft.in_create |= !is_update;
        draft.required |= is_first_write && shape.is_some_and(|shape| shape.required);
        draft.request = draft.request.take().or(shape.cloned());
        // A mark in any request counts, not only in the first.
        if let (Some(first), Some(shape)) = (&mut draft.request, shape) {
            first.sensitive |= shape.sensitive;
            first.is_never_shown |= shape.is_never_shown;
            first.is_deprecated |= shape.is_deprecated;
        }
    }
}

fn check_paired(drafts: &Drafts, bodies: Vec<&Shape>) {
    let objects = [bodies, vec![&drafts.object]].concat();
    let is_taken = |field: &str| {
        drafts
            .all()
            .any(|other| other.is_declared && other.claims(field))
    };
    // A secondary read has reported its own missing field.
    for draft in drafts
        .all()
        .filter(|draft| draft.secondary_read().is_none())
    {
        draft.check_paired(&objects, is_taken);
    }
}

/// An argument pairs by its name too, which would hide a `field` that nothing has. A resource's
/// attribute without a `mode` has that reported as a field that cannot be read.
fn check_named_fields(declaration: &Declaration, drafts: &Drafts, bodies: Vec<&Shape>) {
    let is_checked = |draft: &&Draft| {
        draft.is_only_sent() && (declaration.role == Role::Action || draft.keys.mode.is_some())
    };
    for draft in drafts
        .all()
        .filter(is_checked)
        .filter(|_| declaration.role != Role::Query)
    {
        let is_known = |field: &String| bodies.iter().any(|body| body.find(field).is_some());
        let needs = "a field that a request or an answer has";
        placement::require(
            &draft.location,
            "field",
            draft.fields.iter().any(is_known),
            needs,
        );
    }
}
