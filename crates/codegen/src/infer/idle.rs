//! Reports entries that are sound in themselves, and that nothing uses.

use super::declaration::{Declaration, Phase};
use super::placement::require;
use super::{Project, fit};
use crate::model::Resource;
use crate::overrides::{Condition, Override, Step};
use crate::shape::Form;
use crate::yaml::Location;

/// A job must be followed, and what its keys speak of must occur.
pub fn check_jobs(declaration: &Declaration) {
    let Declaration { project, keys, .. } = declaration;
    let is_child = |other: &&Override| {
        let parent = other.parent.as_ref();
        parent.is_some_and(|one| Some(&one.resource) == keys.resource.as_ref())
    };
    let files = project.overrides.iter().filter_map(|one| one.keys.as_ref());
    let family: Vec<_> = files.filter(is_child).chain([*keys]).collect();
    for (name, job) in &keys.jobs {
        let location = declaration.location.at("jobs").at(name);
        let follows = |step: &Step| step.follow.as_ref() == Some(name);
        let steps = family.iter().flat_map(|one| steps_of(one));
        let followers: Vec<_> = steps.filter(follows).collect();
        if followers.is_empty() {
            if !location.is_spoilt() && project.overrides.iter().all(|one| one.keys.is_some()) {
                location.mistake(format!(
                    "no step follows this job; write `follow: {name}` in one, or remove it"
                ));
            }
            continue;
        }
        check_unless(project, &job.unless, &followers, &location.at("unless"));
        let read = project.api.reading(&job.read, &location.at("read"));
        let is_list = read.is_none_or(|(_, _, shape)| matches!(shape.form, Form::List(_)));
        let has_one_id = job.id.len() == 1;
        require(
            &location,
            "id",
            is_list && has_one_id,
            "one entry, and a `read` that is a list",
        );
        let updates = declaration.steps(Phase::Update);
        let can_retry = has_one_id && updates.iter().any(|(step, _)| follows(step));
        require(
            &location,
            "retry",
            can_retry,
            "`id`, and an `update` step that follows the job",
        );
    }
    if keys.replicas.is_some() {
        let mut updates = declaration.steps(Phase::Update).into_iter();
        let restarts = updates.any(|(step, _)| step.restarts);
        for key in ["retry", "unless"] {
            let location = declaration.location.at("replicas");
            require(&location, key, restarts, "an `update` step that `restarts`");
        }
    }
}

fn steps_of(keys: &Override) -> impl Iterator<Item = Step> {
    let lists = Phase::ALL.map(|phase| phase.steps_in(keys).as_slice());
    lists.into_iter().flatten().map(|step| step.expanded())
}

/// A condition on the answers of these steps.
pub fn check_unless(project: &Project, condition: &Condition, steps: &[Step], location: &Location) {
    let operations = steps
        .iter()
        .map(|step| project.api.operations.get(&step.operation));
    let Some(operations) = operations.collect::<Option<Vec<_>>>() else {
        return;
    };
    let fields = || operations.iter().flat_map(|one| one.answer.fields());
    for (name, allowed) in condition {
        let mut shapes = fields().filter(|(field, _)| *field == name);
        let Some((_, first)) = shapes.next() else {
            let (what, valid) = (
                "field of the write's answer named",
                fields().map(|(one, _)| one),
            );
            location.at(name).unknown::<(), _>(what, name, valid);
            continue;
        };
        let mut shape = first.clone();
        for (_, other) in shapes {
            shape.rules.one_of.extend(other.rules.one_of.clone());
        }
        let values = allowed
            .as_array()
            .map_or(std::slice::from_ref(allowed), Vec::as_slice);
        for value in values.iter().filter(|value| *value != "*") {
            fit::check_against(value, &shape, name, &location.at(name));
        }
    }
}

/// `used` has every name that a request, a function or a job takes.
pub fn check_kept(declaration: &Declaration, used: &[String]) {
    if declaration.location.is_spoilt() {
        return;
    }
    for (step, location) in Phase::ALL
        .into_iter()
        .flat_map(|one| declaration.steps(one))
    {
        for name in step.keep.keys().filter(|name| !used.contains(name)) {
            let what = "parameter, field or job id that takes";
            (location.at("keep").at(name)).unknown::<(), _>(what, name, used);
        }
    }
}

/// Only an answer that something reads can be outdated.
pub fn check_invalidated(project: &Project, resources: &[Resource]) {
    let is_whole = project
        .overrides
        .iter()
        .all(|one| !one.location.is_spoilt());
    let is_read = |id: &String| resources.iter().any(|one| one.operations.contains(id));
    for file in project.overrides {
        let ids = file.keys.iter().flat_map(|keys| &keys.invalidates);
        for (index, id) in ids.enumerate() {
            let cause = match project.api.operations.get(id) {
                Some(operation) if operation.method != "GET" => "is not a GET",
                Some(_) if is_whole && !is_read(id) => "is read by no override",
                _ => continue,
            };
            file.location.at("invalidates").at(index).mistake(format!(
                "`{id}` {cause}, so it has no answer to outdate; name the list that changes"
            ));
        }
    }
}
