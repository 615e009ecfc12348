//! Collects the problems of the part of the document that overrides reach. That is each operation
//! which one names, without the fields that it ignores, leaves out or takes as JSON text.

use document::Problem;
use heck::ToSnakeCase;

use crate::api::{Api, Operation};
use crate::mistakes::{Mistakes, Report};
use crate::overrides::{Attributes, Loaded, Override};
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
        let ignored = keys.map_or(&[][..], |keys| &keys.ignore);
        let attributes = keys.map_or(&no_attributes, |keys| &keys.attributes);
        let walk = |shape, left_out, is_request| {
            let reach = Reach {
                report: &report,
                is_request,
                left_out,
                attributes,
                field: None,
            };
            reach.walk(shape);
        };
        walk(&operation.answer, ignored, false);
        operation
            .body
            .iter()
            .for_each(|body| walk(body, &unsent, true));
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
        .map(|(name, _)| name)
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
    is_request: bool,
    /// Fields of the object, which may be inside an envelope.
    left_out: &'a [String],
    attributes: &'a Attributes,
    /// The innermost field that holds the shape.
    field: Option<&'a str>,
}

impl Reach<'_> {
    fn walk(self, shape: &Shape) {
        let unusable = shape.rules.unusable.iter().filter(|_| self.is_request);
        for problem in shape.problems.iter().chain(unusable) {
            (self.report)(problem, &self.remedy());
        }
        if let Form::List(element) | Form::Map(element) = &shape.form {
            self.walk(element);
        }
        let is_the_object = shape.fields().any(|(name, _)| self.left_out.contains(name));
        for (name, field) in shape
            .fields()
            .filter(|(name, _)| !self.left_out.contains(name))
        {
            let entry = self.attributes.iter().find_map(|(own, keys)| {
                let keys = keys.expanded();
                let claims = match &keys.field {
                    Some(fields) => fields.as_slice() == [name.clone()],
                    None => own == name || *own == name.to_snake_case(),
                };
                claims.then_some(keys)
            });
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
