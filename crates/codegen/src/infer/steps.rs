//! Turns the steps of an override into complete requests.

use indexmap::IndexSet;

use super::attributes::{unset, version_of};
use super::calls::Site;
use super::declaration::{Declaration, Phase};
use super::inputs::Resolver;
use super::scope::Scope;
use super::{archive, bodies, first_segment, receipts, replicas, streams};
use crate::CONVENTIONS;
use crate::api::Operation;
use crate::conventions::check_status;
use crate::model::{
    Attribute, BodyField, Input, Job, JobReport, Pause, Replace, Resend, Role, Step,
};
use crate::overrides::{self, Mode};
use crate::shape::Shape;
use crate::yaml::Location;

pub struct Writes {
    pub prepare: Vec<Step>,
    pub create: Vec<Step>,
    pub update: Vec<Step>,
    pub delete: Vec<Step>,
    pub run: Vec<Step>,
    pub pause: Option<Pause>,
}

pub fn resolve(scope: &Scope, attributes: &[Attribute]) -> Writes {
    replicas::check_used(scope);
    let steps = |phase| {
        let steps = scope.declaration.steps(phase).into_iter();
        steps
            .filter_map(|(keys, location)| step(scope, &keys, phase, attributes, &location))
            .collect()
    };
    Writes {
        prepare: steps(Phase::Prepare),
        create: steps(Phase::Create),
        update: steps(Phase::Update),
        delete: steps(Phase::Delete),
        run: steps(Phase::Run),
        pause: pause(scope, attributes),
    }
}

fn step(
    scope: &Scope,
    keys: &overrides::Step,
    phase: Phase,
    attributes: &[Attribute],
    location: &Location,
) -> Option<Step> {
    let Scope {
        declaration,
        drafts,
        ..
    } = scope;
    let operation = declaration
        .project
        .api
        .operation(&keys.operation, &location.at("operation"))?;
    let opened = bodies::open(declaration, &drafts.object, operation, (keys, location));
    let operation = &opened.operation;
    check_step(scope, keys, operation, phase, location);
    streams::check_step(declaration, keys, phase, location);
    let (resolver, visible) = (Resolver::new(scope), scope.visible_names());
    let body = operation.request_fields();
    let mut body: Vec<_> = body
        .filter_map(|(name, shape)| body_field(scope, (name, shape), keys, attributes, location))
        .collect();
    for field in &mut body {
        field.envelope = opened.envelopes.get(&field.name).cloned();
    }
    let omissible = leave_out_kept_fields(&mut body, operation, attributes);
    let keeps_all = (declaration.project.conventions).keeps_omitted(&operation.method);
    let partial = partial_fields(&body, operation, keeps_all);
    let receipt = receipts::read(scope, keys, operation, phase, location);
    let inherited = declaration
        .subject()
        .into_iter()
        .flat_map(|subject| &subject.keys.wait_out);
    let wait_out = keys
        .wait_out
        .iter()
        .chain(&declaration.keys.wait_out)
        .chain(inherited);
    Some(Step {
        endpoint: resolver.endpoint(operation, Some(keys), location),
        attributes: if keys.on.is_empty() {
            arguments_in(&body, phase, attributes)
        } else {
            scope.names(&keys.on, &visible, &location.at("on"))
        },
        body,
        clears: Vec::new(),
        renews: Vec::new(),
        when: scope.condition(&keys.when, &visible, drafts.all(), &location.at("when")),
        checks: resolver.checks(&keys.checks, &location.at("checks")),
        object: receipt.object,
        new_id: receipt.new_id,
        may_lack_id: receipt.may_lack_id,
        keep: keys.keep.clone().into_iter().collect(),
        errors: keys.errors.clone(),
        upload: keys.upload.clone(),
        confirm: archive::confirmation(scope, keys, phase, location),
        follow: keys
            .follow
            .as_ref()
            .and_then(|name| job(scope, name, &location.at("follow"))),
        restarts: keys.restarts,
        replicas: keys
            .restarts
            .then(|| replicas::resolve(scope, location))
            .flatten(),
        omissible,
        partial,
        while_paused: keys.while_paused,
        at_rest: keys.at_rest,
        wait_out: wait_out.cloned().collect(),
        accept: keys.accept.clone(),
        repeat: keys.repeat.clone(),
        resend: resend(keys, operation, phase, declaration),
    })
}

/// Spells no zero for a field that the API keeps if it is omitted, where an unset argument means
/// just that. Gives those arguments.
fn leave_out_kept_fields(
    body: &mut [BodyField],
    operation: &Operation,
    attributes: &[Attribute],
) -> Vec<String> {
    let is_kept = |field: &str| {
        let mut shapes = operation.request_fields();
        shapes.any(|(name, shape)| name == field && shape.is_kept_if_omitted)
    };
    let mut names = Vec::new();
    for field in body
        .iter_mut()
        .filter(|one| !one.required && is_kept(&one.name))
    {
        if let [Input::Attribute(name)] = &field.sources[..]
            && (attributes.iter())
                .any(|one| one.name == *name && one.mode == Mode::OptionalComputed)
        {
            names.push(name.clone());
            field.unset = None;
        }
    }
    names
}

/// The paths of the fields that are sent only when they change. A nullable field that is marked as
/// kept is among them, since its Rust type would spell an unset value as null.
fn partial_fields(body: &[BodyField], operation: &Operation, keeps_all: bool) -> Vec<String> {
    let optional = operation
        .request_fields()
        .filter(|(_, shape)| !shape.required);
    let kept =
        optional.filter(|(_, shape)| keeps_all || shape.is_kept_if_omitted && shape.nullable);
    let fields = kept.filter_map(|(name, _)| body.iter().find(|field| field.name == *name));
    let path = |field: &BodyField| match &field.envelope {
        Some(envelope) => format!("{envelope}.{}", field.name),
        None => field.name.clone(),
    };
    fields.map(path).collect()
}

/// A step that another names, as one that runs a failed job or rollout again.
pub fn retry(scope: &Scope, operation: &str, location: &Location) -> Option<Box<Step>> {
    step(scope, &plain(operation), Phase::Run, &[], location).map(Box::new)
}

/// The keys of a step that is only an operation's id.
fn plain(operation: &str) -> overrides::Step {
    overrides::Step {
        operation: operation.to_owned(),
        ..Default::default()
    }
}

fn check_step(
    scope: &Scope,
    keys: &overrides::Step,
    operation: &Operation,
    phase: Phase,
    location: &Location,
) {
    let id = &operation.id;
    if operation.method == "GET" {
        location
            .at("operation")
            .mistake(format!("`{id}` is a GET, and a step must write"));
    }
    for field in keys
        .send
        .keys()
        .filter(|field| !accepts(operation).any(|name| name == *field))
    {
        location.at("send").at(field).unknown::<(), _>(
            &format!("field of `{id}` named"),
            field,
            accepts(operation),
        );
    }
    let answer_fields = (keys.keep.values().map(|field| ("keep", field)))
        .chain(keys.errors.iter().map(|field| ("errors", field)))
        .chain(keys.upload.iter().map(|field| ("upload", field)));
    for (key, field) in answer_fields {
        operation
            .answer
            .require(field, &format!("`{id}`'s answer"), &location.at(key));
    }
    let declaration = scope.declaration;
    // What restarts after the delete of a setting is its parent.
    let of_setting = declaration
        .parent
        .filter(|_| phase == Phase::Delete && declaration.id.is_none());
    let subject = declaration.subject().or(of_setting);
    let status = subject.map_or(&scope.status, |subject| &subject.model.status);
    if keys.restarts && status.is_none() {
        location
            .at("restarts")
            .mistake("a step that restarts needs a `status` to wait for");
    }
    if keys.upload.is_some() && keys.confirm.is_none() && declaration.keys.payload.is_none() {
        location
            .at("upload")
            .mistake("a step that uploads needs a `payload`");
    }
}

fn body_field(
    scope: &Scope,
    (name, shape): (&str, &Shape),
    keys: &overrides::Step,
    attributes: &[Attribute],
    location: &Location,
) -> Option<BodyField> {
    let Scope {
        declaration,
        drafts,
        ..
    } = scope;
    let sources = if declaration.sent(name, Some(keys)).is_some() {
        vec![Resolver::new(scope).sent_input(name, shape, Some((keys, location)))?]
    } else if declaration.is_kind_field(name) {
        vec![Input::Kind]
    } else if declaration.kept_names().iter().any(|kept| kept == name) {
        vec![Input::Attribute(name.to_owned())]
    } else {
        let paths = drafts
            .paired(name)
            .into_iter()
            .map(|draft| match draft.fields.len() {
                0 | 1 => draft.name.clone(),
                _ => format!("{}.{name}", draft.name),
            });
        paths.map(Input::Attribute).collect()
    };
    if sources.is_empty() && shape.required {
        location.mistake(format!(
            "nothing supplies the field `{name}`; give it under `send`"
        ));
    }
    let is_nullable = |source: &Input| {
        let mut nullable = attributes.iter().filter(|one| one.nullable);
        matches!(source, Input::Attribute(name) if nullable.any(|one| one.name == *name))
    };
    Some(BodyField {
        name: name.to_owned(),
        envelope: None,
        unset: unset(shape, sources.iter().any(is_nullable)),
        sources,
        required: shape.required || shape.nullable,
    })
}

fn job(scope: &Scope, name: &str, location: &Location) -> Option<Job> {
    let declaration = scope.declaration;
    let Declaration {
        project,
        keys,
        parent,
        ..
    } = declaration;
    let inherited = parent.iter().flat_map(|parent| &parent.keys.jobs);
    let jobs: Vec<_> = keys.jobs.iter().chain(inherited).collect();
    let Some((_, job)) = jobs.iter().find(|(other, _)| *other == name) else {
        return location.unknown("job", name, jobs.iter().map(|(name, _)| name));
    };
    let location = if keys.jobs.contains_key(name) {
        declaration.location.at("jobs").at(name)
    } else {
        location.clone()
    };
    let (_, _, shape) = project.api.reading(&job.read, &location.at("read"))?;
    let owner = format!("`{}`", job.read);
    let status = shape.require(
        shape.status_field_with(&job.done),
        &owner,
        &location.at("read"),
    )?;
    for (key, words) in [("done", &job.done), ("failed", &job.failed)] {
        for word in words {
            check_status(key, word, &status.rules.one_of, &location);
        }
    }
    for (key, field) in job
        .id
        .values()
        .map(|id| ("id", id))
        .chain(job.reason.iter().map(|reason| ("reason", reason)))
    {
        shape.require(field, &owner, &location.at(key));
    }
    let any_field: Vec<_> = job.unless.keys().map(String::as_str).collect();
    let resolver = Resolver::new(scope);
    let retry = job
        .retry
        .as_ref()
        .filter(|_| declaration.role == Role::Resource);
    Some(Job {
        name: name.to_owned(),
        read: resolver.read_endpoint(&job.read, &location.at("read"))?,
        id: job.id.clone().into_iter().next(),
        unless: scope.condition(&job.unless, &any_field, &[], &location.at("unless")),
        done: job.done.clone(),
        failed: job.failed.clone(),
        reason: job.reason.clone(),
        archive: archive::field_of_job(scope, shape),
        exit_code: job.exit_code.clone(),
        log: (job.log.as_ref().filter(|log| !project.api.streams(log)))
            .and_then(|log| resolver.read_endpoint(log, &location.at("log"))),
        stream: (job.log.as_ref().filter(|log| project.api.streams(log)))
            .and_then(|log| streams::log(scope, log, &location.at("log"))),
        retry: retry.and_then(|id| self::retry(scope, id, &location.at("retry"))),
        report: (job.report.as_ref()).and_then(|keys| report(scope, keys, &location.at("report"))),
    })
}

fn report(scope: &Scope, keys: &overrides::JobReport, location: &Location) -> Option<JobReport> {
    if scope.declaration.role != Role::Action {
        location.mistake("only an action can show a `report`");
    }
    let Some((name, parts)) = keys.each.first().filter(|_| keys.each.len() == 1) else {
        location
            .at("each")
            .mistake("write `each` as `{ name: operation.path }`, with one name");
        return None;
    };
    let resolver = Resolver::new(scope);
    Some(JobReport {
        name: name.clone(),
        parts: resolver.read_endpoint(parts, &location.at("each").at(name))?,
        text: resolver.call(&keys.text, Site::Report, &location.at("text"))?,
    })
}

fn pause(scope: &Scope, attributes: &[Attribute]) -> Option<Pause> {
    let Declaration {
        project,
        keys,
        location,
        ..
    } = scope.declaration;
    let (pause, location) = (keys.pause.as_ref()?, location.at("pause"));
    if scope.status.is_none() {
        location.mistake("`pause` needs a `status` to wait for");
    }
    let documented = &scope
        .drafts
        .object
        .find(scope.drafts.status_field())?
        .rules
        .one_of;
    let word = |key, own: &Option<String>, usual: &Option<String>| {
        let Some(word) = own.as_ref().or(usual.as_ref()) else {
            location.mistake(format!("give the status for `{key}` in {CONVENTIONS}"));
            return String::new();
        };
        check_status(key, word, documented, &location);
        word.clone()
    };
    let usual = &project.conventions.status;
    let pausing = word("pausing", &pause.pausing, &usual.pausing);
    let paused = word("paused", &pause.paused, &usual.paused);
    let [pause_step, resume_step] =
        [("pause", &pause.pause), ("resume", &pause.resume)].map(|(key, id)| {
            step(
                scope,
                &plain(id),
                Phase::Update,
                attributes,
                &location.at(key),
            )
        });
    Some(Pause {
        pause: pause_step?,
        resume: resume_step?,
        pausing,
        paused,
    })
}

fn resend(
    keys: &overrides::Step,
    operation: &Operation,
    phase: Phase,
    declaration: &Declaration,
) -> Resend {
    let adopts = declaration.keys.adopt.is_some();
    match phase {
        Phase::Prepare => Resend::Freely,
        Phase::Run if declaration.role == Role::Temporary => Resend::Freely,
        Phase::Create if adopts => Resend::Adopt,
        Phase::Create | Phase::Run => Resend::Never,
        // Such a step only asks where to put the bytes.
        Phase::Update if keys.upload.is_some() && keys.confirm.is_none() => Resend::Freely,
        // A second POST would start a second job.
        Phase::Update if keys.follow.is_some() && operation.method == "POST" => Resend::Never,
        Phase::Update | Phase::Delete => Resend::UnlessLanded,
    }
}

/// The names of an operation's parameters and request fields.
pub fn accepts(operation: &Operation) -> impl Iterator<Item = &String> {
    let parameters = operation.own_parameters().map(|parameter| &parameter.name);
    parameters.chain(operation.request_fields().map(|(name, _)| name))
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
