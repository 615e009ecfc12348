//! Turns the steps of an override into complete requests.

use indexmap::IndexSet;

use super::attributes::version_of;
use super::drafts::Phase;
use super::{Inference, first_segment};
use crate::api::Operation;
use crate::model::{Attribute, BodyField, Input, Job, Replace, Resend, Role, Step};
use crate::overrides::{self, Mode};
use crate::shape::Shape;
use crate::yaml::Place;

impl<'a> Inference<'a> {
    pub fn steps(&self, phase: Phase, attributes: &[Attribute]) -> Vec<Step> {
        let steps = self.step_keys(phase).into_iter();
        steps
            .filter_map(|(keys, place)| self.step(&keys, phase, attributes, &place))
            .collect()
    }

    pub fn step(
        &self,
        keys: &overrides::Step,
        phase: Phase,
        attributes: &[Attribute],
        place: &Place,
    ) -> Option<Step> {
        let operation = self.operation(&keys.operation, &place.at("operation"))?;
        self.check_step(keys, operation, place);
        let body = operation.request_fields();
        let body: Vec<_> = body
            .filter_map(|(name, shape)| self.body_field(name, shape, keys, place))
            .collect();
        let inherited = self.parent.filter(|_| self.role == Role::Action);
        let inherited = inherited
            .into_iter()
            .flat_map(|(parent, _)| &parent.wait_out);
        let shows_object = self
            .object
            .fields()
            .all(|(name, _)| operation.answer.field(name).is_some());
        Some(Step {
            endpoint: self.endpoint(operation, Some(keys), place),
            attributes: if keys.on.is_empty() {
                arguments_in(&body, phase, attributes)
            } else {
                self.names(&keys.on, &self.visible_names(), &place.at("on"))
            },
            body,
            when: self.condition(
                &keys.when,
                &self.visible_names(),
                self.drafts.values(),
                &place.at("when"),
            ),
            checks: self.checks(&keys.checks, &place.at("checks")),
            object: keys
                .object
                .clone()
                .or((shows_object && self.role == Role::Resource).then(String::new)),
            keep: keys.keep.clone().into_iter().collect(),
            errors: keys.errors.clone(),
            upload: keys.upload.clone(),
            follow: keys
                .follow
                .as_ref()
                .and_then(|job| self.job(job, &place.at("follow"))),
            restarts: keys.restarts,
            while_paused: keys.while_paused,
            wait_out: keys
                .wait_out
                .iter()
                .chain(&self.keys.wait_out)
                .chain(inherited)
                .cloned()
                .collect(),
            accept: keys.accept.clone(),
            repeat: keys.repeat.clone(),
            resend: resend(keys, operation, phase, self.keys.adopt.is_some()),
        })
    }

    fn check_step(&self, keys: &overrides::Step, operation: &Operation, place: &Place) {
        let id = &operation.id;
        if operation.method == "GET" {
            place
                .at("operation")
                .mistake(format!("`{id}` is a GET, and a step must write"));
        }
        for field in keys
            .send
            .keys()
            .filter(|field| !accepts(operation).any(|name| name == *field))
        {
            place.at("send").at(field).unknown::<(), _>(
                &format!("field of `{id}` named"),
                field,
                accepts(operation),
            );
        }
        let answer_fields = (keys.keep.values().map(|field| ("keep", field)))
            .chain(keys.errors.iter().map(|field| ("errors", field)))
            .chain(keys.object.iter().map(|field| ("object", field)))
            .chain(keys.upload.iter().map(|field| ("upload", field)));
        for (key, field) in answer_fields {
            operation
                .answer
                .require(field, &format!("`{id}`'s answer"), &place.at(key));
        }
        let subject = self
            .parent
            .filter(|_| self.role == Role::Action)
            .map_or(self.keys, |(parent, _)| parent);
        if keys.restarts && subject.status.is_none() {
            place
                .at("restarts")
                .mistake("a step that restarts needs a `status` to wait for");
        }
        if keys.upload.is_some() && self.keys.payload.is_none() {
            place
                .at("upload")
                .mistake("a step that uploads needs a `payload`");
        }
    }

    fn body_field(
        &self,
        name: &str,
        shape: &Shape,
        keys: &overrides::Step,
        place: &Place,
    ) -> Option<BodyField> {
        let sources = if self.sent(name, Some(keys)).is_some() {
            vec![self.sent_input(name, shape, Some((keys, place)))?]
        } else if self.is_kind_field(name) {
            vec![Input::Kind]
        } else if self.kept_names().iter().any(|kept| kept == name) {
            vec![Input::Attribute(name.to_owned())]
        } else {
            let paths = self
                .paired(name)
                .into_iter()
                .map(|draft| match draft.fields.len() {
                    0 | 1 => draft.name.clone(),
                    _ => format!("{}.{name}", draft.name),
                });
            paths.map(Input::Attribute).collect()
        };
        if sources.is_empty() && shape.required {
            place.mistake(format!(
                "nothing supplies the field `{name}`; give it under `send`"
            ));
        }
        Some(BodyField {
            name: name.to_owned(),
            sources,
            unset: shape.unset(),
            required: shape.required || shape.nullable,
        })
    }

    fn job(&self, name: &str, place: &Place<'_>) -> Option<Job> {
        let inherited = self.parent.into_iter().flat_map(|(parent, _)| &parent.jobs);
        let jobs: Vec<_> = self.keys.jobs.iter().chain(inherited).collect();
        let Some((_, job)) = jobs.iter().find(|(other, _)| *other == name) else {
            return place.unknown("job", name, jobs.iter().map(|(name, _)| name));
        };
        let place = if self.keys.jobs.contains_key(name) {
            self.place.at("jobs").at(name)
        } else {
            place.clone()
        };
        let (_, _, shape) = self.reading(&job.read, &place.at("read"))?;
        let owner = format!("`{}`", job.read);
        let status = shape.require("status", &owner, &place.at("read"))?;
        for (key, words) in [("done", &job.done), ("failed", &job.failed)] {
            words
                .iter()
                .for_each(|word| check_status(word, status, &place.at(key)));
        }
        for (key, field) in job
            .id
            .values()
            .map(|id| ("id", id))
            .chain(job.reason.iter().map(|reason| ("reason", reason)))
        {
            shape.require(field, &owner, &place.at(key));
        }
        let any_field: Vec<_> = job.unless.keys().map(String::as_str).collect();
        Some(Job {
            name: name.to_owned(),
            read: self.read_endpoint(&job.read, &place.at("read"))?,
            id: job.id.clone().into_iter().next(),
            unless: self.condition(&job.unless, &any_field, &[], &place.at("unless")),
            done: job.done.clone(),
            failed: job.failed.clone(),
            reason: job.reason.clone(),
            log: job
                .log
                .as_ref()
                .and_then(|log| self.read_endpoint(log, &place.at("log"))),
            retry: (job.retry.clone().filter(|_| self.role == Role::Resource)).and_then(
                |operation| {
                    let keys = overrides::Short::<overrides::Step>::Name(operation).expanded();
                    self.step(&keys, Phase::Run, &[], &place.at("retry"))
                        .map(Box::new)
                },
            ),
        })
    }
}

fn resend(keys: &overrides::Step, operation: &Operation, phase: Phase, adopts: bool) -> Resend {
    match phase {
        Phase::Prepare => Resend::Freely,
        Phase::Create if adopts => Resend::Adopt,
        Phase::Create | Phase::Run => Resend::Never,
        // Such a step only asks where to put the bytes.
        Phase::Update if keys.upload.is_some() => Resend::Freely,
        // A second POST would start a second job.
        Phase::Update if keys.follow.is_some() && operation.method == "POST" => Resend::Never,
        Phase::Update | Phase::Delete => Resend::UnlessLanded,
    }
}

/// The names of an operation's parameters and request fields.
pub fn accepts(operation: &Operation) -> impl Iterator<Item = &String> {
    let parameters = operation.parameters.iter().map(|parameter| &parameter.name);
    parameters.chain(operation.request_fields().map(|(name, _)| name))
}

pub fn check_status(word: &str, status: &Shape, place: &Place) {
    let documented = &status.rules.one_of;
    if !documented.is_empty() && !documented.iter().any(|one| one == word) {
        place.unknown::<(), _>("status", word, documented);
    }
}

/// The arguments that a request carries. A write-only one counts through its version.
fn arguments_in(body: &[BodyField], phase: Phase, attributes: &[Attribute]) -> Vec<String> {
    let inputs = body
        .iter()
        .flat_map(|field| &field.sources)
        .flat_map(|source| match source {
            Input::Function(call) => call.inputs.iter().collect(),
            other => vec![other],
        });
    let carried = inputs.filter_map(|input| match input {
        Input::Attribute(path) => attributes
            .iter()
            .find(|attribute| attribute.name == first_segment(path)),
        _ => None,
    });
    let can_change = |attribute: &&Attribute| {
        attribute.mode != Mode::Computed
            && !(phase == Phase::Update && matches!(attribute.replace, Replace::Always))
    };
    let names = carried.filter(can_change).map(|one| {
        if one.write_only {
            version_of(&one.name)
        } else {
            one.name.clone()
        }
    });
    names.collect::<IndexSet<_>>().into_iter().collect()
}
