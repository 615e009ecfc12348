//! What an override declares, and whose child it is.

use serde_json::Value as Json;

use super::{Project, archive, is_identifier};
use crate::OVERRIDES;
use crate::model::{Resource, Role};
use crate::overrides::{Loaded, Override, Step, Steps};
use crate::yaml::Location;

/// The time limit of an action whose parent states none for an update.
const ACTION_MINUTES: u64 = 20;

/// An override whose name, role and parent are sound.
pub struct Declaration<'a> {
    pub project: &'a Project<'a>,
    pub keys: &'a Override,
    pub location: &'a Location<'a>,
    pub name: &'a str,
    pub role: Role,
    /// The field that identifies an object. A setting of its parent has none.
    pub id: Option<&'a String>,
    pub parent: Option<Parent<'a>>,
}

#[derive(Clone, Copy)]
pub struct Parent<'a> {
    pub keys: &'a Override,
    pub model: &'a Resource,
}

/// When a step runs, in the order of the override's keys.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Prepare,
    Create,
    Update,
    Delete,
    Run,
}

impl Phase {
    pub const ALL: [Self; 5] = [
        Self::Prepare,
        Self::Create,
        Self::Update,
        Self::Delete,
        Self::Run,
    ];

    /// The phases whose requests bring attributes.
    pub const ALL_BUT_DELETE: [Self; 4] = [Self::Prepare, Self::Create, Self::Update, Self::Run];

    pub fn key(self) -> &'static str {
        match self {
            Self::Prepare => "prepare",
            Self::Create => "create",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Run => "run",
        }
    }

    pub fn steps_in(self, keys: &Override) -> &Steps {
        match self {
            Self::Prepare => &keys.prepare,
            Self::Create => &keys.create,
            Self::Update => &keys.update,
            Self::Delete => &keys.delete,
            Self::Run => &keys.run,
        }
    }
}

pub fn read<'a>(
    project: &'a Project<'a>,
    keys: &'a Override,
    location: &'a Location<'a>,
    earlier: &'a [Resource],
) -> Option<Declaration<'a>> {
    let (name, role) = match (
        &keys.resource,
        &keys.data_source,
        &keys.action,
        &keys.ephemeral,
    ) {
        (Some(name), None, None, None) => (name, Role::Resource),
        (None, Some(name), None, None) => (name, Role::Query),
        (None, None, Some(name), None) => (name, Role::Action),
        (None, None, None, Some(name)) => (name, Role::Temporary),
        _ => {
            location
                .mistake("give exactly one of `resource`, `data_source`, `action` and `ephemeral`");
            return None;
        }
    };
    if !is_identifier(name) {
        location.mistake(format!(
            "`{name}` is no valid name; use lower case, digits and `_`"
        ));
        return None;
    }
    let parent = match &keys.parent {
        Some(parent) => {
            let location = location.at("parent").at("resource");
            Some(find_parent(project, &parent.resource, &location, earlier)?)
        }
        None => None,
    };
    Some(Declaration {
        project,
        keys,
        location,
        name,
        role,
        id: id_field(project, keys, parent),
        parent,
    })
}

fn id_field<'a>(
    project: &Project<'a>,
    keys: &'a Override,
    parent: Option<Parent>,
) -> Option<&'a String> {
    let is_listed_apart =
        |parent: Parent| keys.read.list.is_some() && keys.read.list != parent.keys.read.list;
    let has_id = keys.resource.is_some()
        && parent.is_none_or(|parent| keys.adopt.is_some() && is_listed_apart(parent));
    keys.id
        .as_ref()
        .or(has_id.then_some(&project.conventions.id))
}

fn find_parent<'a>(
    project: &Project<'a>,
    name: &str,
    location: &Location,
    earlier: &'a [Resource],
) -> Option<Parent<'a>> {
    let keys = other_resource(project, name, location)?;
    if keys.parent.is_some() {
        location.mistake("a parent can have no parent itself");
        return None;
    }
    let model = earlier.iter().find(|one| one.name == name)?;
    Some(Parent { keys, model })
}

pub fn other_resource<'a>(
    project: &Project<'a>,
    name: &str,
    location: &Location,
) -> Option<&'a Override> {
    let files = project.overrides;
    let name_of = |file: &Loaded<'a>| file.location.json()["resource"].as_str();
    match files.iter().find(|file| name_of(file) == Some(name)) {
        Some(file) => file.keys.as_ref(),
        // The file that should define it is reported already.
        None if is_unreadable(project, &format!("{OVERRIDES}/{name}.yaml")) => None,
        None => location.unknown("resource", name, files.iter().filter_map(name_of)),
    }
}

fn is_unreadable(project: &Project, path: &str) -> bool {
    let mut files = project.overrides.iter();
    let is_loaded = files.any(|file| file.location.path() == path && file.keys.is_some());
    project.sources.contains_key(path) && !is_loaded
}

impl<'a> Declaration<'a> {
    pub fn noun(&self) -> String {
        self.name.replace('_', " ").replace("dns", "DNS")
    }

    /// The resource that an action acts on.
    pub fn subject(&self) -> Option<Parent<'a>> {
        self.parent.filter(|_| self.role == Role::Action)
    }

    pub fn main_read(&self) -> Option<(&'a str, Location<'a>)> {
        let (read, location) = (&self.keys.read, self.location.at("read"));
        let list = read.list.as_deref().map(|list| (list, location.at("list")));
        list.or(read.get.as_deref().map(|get| (get, location.at("get"))))
    }

    pub fn steps(&self, phase: Phase) -> Vec<(Step, Location<'a>)> {
        let (key, steps) = (phase.key(), phase.steps_in(self.keys));
        let steps = steps.as_slice().iter().enumerate();
        steps
            .map(|(index, step)| (step.expanded(), self.location.at(key).nth(index)))
            .collect()
    }

    pub fn restarting_steps(&self) -> Vec<Step> {
        let steps = [Phase::Update, Phase::Delete, Phase::Run].map(|phase| self.steps(phase));
        let steps = steps.into_iter().flatten().map(|(step, _)| step);
        steps.filter(|step| step.restarts).collect()
    }

    /// The keys of `timeouts`, with their default minutes. An action without its own has as long as
    /// an update of its parent.
    pub fn time_limits(&self) -> Vec<(String, u64)> {
        if self.role != Role::Action || !self.keys.timeouts.is_empty() {
            return self.keys.timeouts.clone().into_iter().collect();
        }
        let update = self.parent.and_then(|one| one.keys.timeouts.get("update"));
        vec![("invoke".to_owned(), *update.unwrap_or(&ACTION_MINUTES))]
    }

    /// The entry of `send` for a field: the step's own, else the file's.
    pub fn sent<'s>(&'s self, field: &str, step: Option<&'s Step>) -> Option<&'s Json> {
        step.and_then(|step| step.send.get(field))
            .or(self.keys.send.get(field))
    }

    pub fn is_kind_field(&self, field: &str) -> bool {
        self.keys
            .kinds
            .as_ref()
            .is_some_and(|kinds| kinds.field.as_deref() == Some(field))
    }

    /// Whether a parameter is the one that takes the id in the parent's own GET.
    pub fn is_parent_parameter(&self, name: &str) -> bool {
        let get = self.parent.and_then(|parent| parent.model.get.as_ref());
        get.is_some_and(|get| {
            get.parameters
                .iter()
                .any(|(parameter, _)| parameter == name)
        })
    }

    /// The names under which steps and jobs keep parts of answers.
    pub fn kept_names(&self) -> Vec<String> {
        let phases = Phase::ALL;
        let steps = phases.into_iter().flat_map(|phase| self.steps(phase));
        let jobs = self
            .keys
            .jobs
            .values()
            .flat_map(|job| {
                job.id
                    .keys()
                    .chain(job.report.iter().flat_map(|report| report.each.keys()))
            })
            .cloned();
        steps
            .flat_map(|(step, _)| step.keep.into_keys())
            .chain(jobs)
            .chain(
                self.keys
                    .archive
                    .iter()
                    .flat_map(|_| archive::KEPT.map(str::to_owned)),
            )
            .collect()
    }
}
