//! Collects the problems of the part of the document that overrides reach. That is each operation
//! which one names, without the fields that it ignores, leaves out or takes as JSON text.

use document::Problem;
use heck::ToSnakeCase;

use crate::api::{Api, Operation};
use crate::mistakes::{Mistakes, Report};
use crate::overrides::{Attribute, Attributes, Loaded, Override, Short};
use crate::shape::{Form, Shape};

pub fn check(api: &Api, overrides: &[Loaded]) -> Result<(), Report> {
    let mistakes = Mistakes::default();
    let report = |problem: &Problem, remedy: &str| {
        mistakes.add(api.file, problem.line, format!("{}{remedy}", problem.cause));
    };
    let reached = api.reached.borrow();
    let no_attributes = Attributes::new();
    for (file, id) in reached.iter() {
        let operation = &api.operations[id];
        for problem in &operation.problems {
            report(problem, "");
        }
        let loaded = overrides.iter().find(|one| one.location.path() == file);
        let keys = loaded.and_then(|one| one.keys.as_ref());
        let unsent = keys.map(|keys| unsent(keys, id)).unwrap_or_default();
        let users = overrides
            .iter()
            .filter(|one| reached.contains(&(one.location.path().into(), id.clone())));
        let users: Vec<_> = users.filter_map(|one| one.keys.as_ref()).collect();
        let ignored = &unread(keys, id, &users);
        let attributes = keys.map_or(&no_attributes, |keys| &keys.attributes);
        let walk = |shape, left_out| {
            let reach = Reach {
                report: &report,
                left_out,
                attributes,
                field: None,
            };
            reach.walk(shape);
        };
        walk(&operation.answer, ignored);
        operation.body.iter().for_each(|body| walk(body, &unsent));
        let parameters = operation.parameters.iter();
        for parameter in parameters.filter(|one| !unsent.contains(&one.name)) {
            for problem in &parameter.shape.problems {
                report(problem, "");
            }
        }
    }
    let operations: Vec<_> = reached.iter().map(|(_, id)| &api.operations[id]).collect();
    for problem in other_servers(&operations) {
        report(&problem, "");
    }
    mistakes.check()
}

/// The fields of an answer that an override ignores. One that only borrows from the answer also
/// does without those that its other `users` have set aside, unless it names them.
fn unread(keys: Option<&Override>, id: &str, users: &[&Override]) -> Vec<String> {
    let mut fields = keys.map(|keys| keys.ignore.clone()).unwrap_or_default();
    if keys.is_some_and(|keys| takes_every_field(keys, id, users)) {
        return fields;
    }
    let is_named =
        |field: &String| keys.is_some_and(|keys| entry(&keys.attributes, field).is_some());
    for other in users {
        let as_json = other.attributes.iter().filter_map(|(name, keys)| {
            let keys = Some(keys.expanded()).filter(Attribute::is_json)?;
            Some(
                keys.field
                    .map_or_else(|| vec![name.clone()], |one| one.as_slice().to_vec()),
            )
        });
        let set_aside = other.ignore.iter().cloned().chain(as_json.flatten());
        fields.extend(set_aside.filter(|field| !is_named(field)));
    }
    fields
}

fn takes_every_field(keys: &Override, id: &str, users: &[&Override]) -> bool {
    let read = &keys.read;
    let mut own = [&read.list, &read.get, &read.once].into_iter().flatten();
    let is_parent = |other: &&Override| {
        keys.parent.as_ref().map(|one| &one.resource) == other.resource.as_ref()
    };
    let is_setting = keys.parent.is_some() && users.iter().any(is_parent);
    !is_setting && own.any(|reference| reference.split('.').next() == Some(id))
}

/// The entry of `attributes` that is for a field.
fn entry(attributes: &Attributes, field: &str) -> Option<Attribute> {
    let snake_case = field.to_snake_case();
    let claims = |(name, keys): &(&String, &Short<Attribute>)| match keys {
        Short::Name(own) => own == field,
        Short::Full(keys) => match &keys.field {
            Some(fields) => fields.as_slice() == [field],
            None => *name == field || **name == snake_case,
        },
    };
    let (_, keys) = attributes.iter().find(claims)?;
    Some(keys.expanded())
}

/// The fields and parameters that `send` leaves out of an operation's requests.
fn unsent(keys: &Override, id: &str) -> Vec<String> {
    let steps = [
        &keys.prepare,
        &keys.create,
        &keys.update,
        &keys.delete,
        &keys.run,
    ];
    let steps = steps.into_iter().flat_map(|steps| steps.as_slice());
    let steps = steps
        .map(|step| step.expanded())
        .filter(|step| step.operation == id);
    let entries = steps.flat_map(|step| step.send).chain(keys.send.clone());
    entries
        .filter(|(_, value)| value.is_null())
        .map(|(name, _)| (name.strip_prefix(&format!("{id}.")).map(str::to_owned)).unwrap_or(name))
        .collect()
}

/// The provider has one `api_url`, and sends its token nowhere else.
fn other_servers(operations: &[&Operation]) -> Vec<Problem> {
    let share = |one: &&&Operation| {
        operations
            .iter()
            .filter(|other| other.server == one.server)
            .count()
    };
    let usual = operations
        .iter()
        .max_by_key(share)
        .and_then(|one| one.server.as_ref());
    let others = operations.iter().filter(|one| one.server.as_ref() != usual);
    let problem = |one: &&Operation| Problem {
        line: one.line,
        cause: format!(
            "`{}` is served at {}, and the other operations in use at {}; \
             the provider has one `api_url`, so no override can name both",
            one.id,
            one.server.as_deref().unwrap_or("/"),
            usual.map_or("/", String::as_str),
        ),
    };
    others.map(problem).collect()
}

#[derive(Clone, Copy)]
struct Reach<'a> {
    report: &'a dyn Fn(&Problem, &str),
    /// Fields of the object, which may be inside an envelope.
    left_out: &'a [String],
    attributes: &'a Attributes,
    /// The innermost field that holds the shape.
    field: Option<&'a str>,
}

impl Reach<'_> {
    fn walk(self, shape: &Shape) {
        for problem in &shape.problems {
            (self.report)(problem, &self.remedy());
        }
        if let Form::List(element) | Form::Map(element) = &shape.form {
            self.walk(element);
        }
        let is_the_object = shape.fields().any(|(name, _)| self.leaves_out(name));
        for (name, field) in shape.fields().filter(|(name, _)| !self.leaves_out(name)) {
            let entry = entry(self.attributes, name);
            if entry.as_ref().is_some_and(|keys| keys.is_json()) {
                field.is_opaque.set(true);
                continue;
            }
            let inner = Reach {
                left_out: if is_the_object || entry.is_some() {
                    &[]
                } else {
                    self.left_out
                },
                attributes: entry
                    .as_ref()
                    .map_or(self.attributes, |keys| &keys.attributes),
                field: Some(name),
                ..self
            };
            inner.walk(field);
        }
    }

    fn leaves_out(&self, field: &str) -> bool {
        (self.left_out.iter()).any(|name| name == field || *name == field.to_snake_case())
    }

    fn remedy(&self) -> String {
        let Some(field) = self.field else {
            return String::new();
        };
        format!(
            ". If the document is right, have the override do without `{field}` or the field that \
             holds it (`ignore` for answers, `null` under `send` for requests), or give its \
             attribute `type: json`"
        )
    }
}
