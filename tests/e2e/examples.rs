//! Takes every resource's example through its whole life.
//!
//! A resource needs no code here, only two files in `examples/resources/<type>/`: `resource.tf`,
//! and `change/override.tf`, which Terraform merges into it to make a change.

use std::fs::DirEntry;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, thread};

use harness::{Action, Project};
use provider::spec::{Attribute, ID, Resource, Role, View};
use provider::values;
use serde_json::{Map, Value, json};

use super::support::stale_attributes;
use crate::released::read;

/// Names the one resource type to test.
const ONLY_VARIABLE: &str = "CLOIDER_TEST_EXAMPLE";
const DATA_FILE: &str = "data.tf.json";

pub fn resources() -> impl Iterator<Item = &'static View> {
    View::all().filter(|view| view.role == Role::Resource)
}

pub fn is_chosen(view: &View) -> bool {
    env::var(ONLY_VARIABLE).map_or(true, |only| only.is_empty() || only == view.type_name)
}

pub fn configuration(view: &View) -> String {
    example_file(view, "resource.tf")
}

/// The folders that an example uploads.
pub fn folders(view: &View) -> impl Iterator<Item = DirEntry> {
    let example = harness::root()
        .join("examples/resources")
        .join(view.type_name);
    let entries = fs::read_dir(example).unwrap().flatten();
    entries.filter(|entry| entry.path().is_dir() && entry.file_name() != "change")
}

pub fn copy_folders(view: &View, project: &Project) {
    for folder in folders(view) {
        project.copy(folder.path(), folder.file_name());
    }
}

fn example_file(view: &View, name: &str) -> String {
    read(&harness::root().join(format!("examples/resources/{}/{name}", view.type_name)))
}

#[test]
fn every_example_is_applied_read_changed_recreated_imported_and_destroyed() {
    let chosen: Vec<_> = resources().filter(|view| is_chosen(view)).collect();
    assert!(!chosen.is_empty(), "{ONLY_VARIABLE} names no resource type");
    let (queue, failed) = (Mutex::new(chosen), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().pop();
    let work = || {
        while let Some(view) = next() {
            // A thread of its own contains the panic, and puts the resource's name on it.
            let thread = thread::Builder::new().name(view.type_name.into());
            if thread
                .spawn(|| Example::live(view))
                .unwrap()
                .join()
                .is_err()
            {
                failed.lock().unwrap().push(view.type_name);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let failed = failed.into_inner().unwrap();
    assert!(
        failed.is_empty(),
        "the examples of {failed:?} failed. Set {ONLY_VARIABLE} to run one alone."
    );
}

#[test]
fn every_example_belongs_to_a_resource() {
    for entry in fs::read_dir(harness::root().join("examples/resources"))
        .unwrap()
        .flatten()
    {
        let name = entry.file_name();
        assert!(
            entry.path().is_file() || resources().any(|view| name == view.type_name),
            "there is no resource {name:?}"
        );
    }
}

struct Example {
    view: &'static View,
    resource: &'static Resource,
    project: Project,
    address: String,
}

impl Example {
    fn live(view: &'static View) {
        let project = Project::new(crate::BIN);
        copy_folders(view, &project);
        project
            .write(configuration(view))
            .apply()
            .succeeds()
            .never_says("Warning:");
        let example = Self {
            view,
            resource: view.resource,
            address: address_of(&project, view.resource),
            project,
        };
        example.project.assert_empty_plan();
        example.change_and_read();
        example.delete_elsewhere_and_recreate();
        example.import();
        example.project.destroy().succeeds();
        assert_account_is_empty(&example.project);
    }

    fn values(&self) -> Value {
        self.project.resource(&self.address)
    }

    fn view(&self, role: Role) -> &'static View {
        view_of(self.resource, role)
    }

    fn change_and_read(&self) {
        let (project, before) = (&self.project, self.values());
        project.file("override.tf", example_file(self.view, "change/override.tf"));
        let has_data_sources = self.resource.mirror.is_none();
        if has_data_sources {
            project.file(DATA_FILE, self.data_sources().to_string());
        }
        // Or a time that the change moves would fall in the same second as before.
        project.sandbox().advance(Duration::from_secs(2));
        let applied = project.apply();
        applied.succeeds();
        assert_ne!(self.values(), before, "change/override.tf changes nothing");
        if !self.resource.update.is_empty() || self.resource.mirror.is_some() {
            applied.says(&format!("{} will be updated in-place", self.address));
        }
        let stale = stale_attributes(project, &self.address);
        assert!(
            stale.is_empty(),
            "the change moved {stale:?}, and state kept the old value; write `changes_with` in the override"
        );
        if has_data_sources {
            self.check_data_sources();
            fs::remove_file(project.dir().join(DATA_FILE)).unwrap();
        }
    }

    /// The object by its id, by its name, and among all of its type.
    fn data_sources(&self) -> Value {
        let parent = self.resource.parent.as_ref().map(|parent| parent.attribute);
        let select = |names: &[&str]| {
            let names = names.iter().copied().chain(parent);
            let mut body: Map<_, _> = names
                .map(|name| {
                    (
                        name.to_owned(),
                        json!(format!("${{{}.{name}}}", self.address)),
                    )
                })
                .collect();
            body.insert("depends_on".into(), json!([self.address]));
            body
        };
        let id: &[_] = if self.resource.is_setting() {
            &[]
        } else {
            &[ID]
        };
        let name = self.resource.known_as.first().copied().unwrap_or(id);
        json!({ "data": {
            self.view(Role::Lookup).type_name: { "by_id": select(id), "by_name": select(name) },
            self.view(Role::Collection).type_name: { "all": { "depends_on": [self.address] }, "of_parent": select(&[]) },
        }})
    }

    fn check_data_sources(&self) {
        let values = self.values();
        let assert_agrees = |found: &Value, address: &str| {
            for (name, value) in found.as_object().expect("an object") {
                assert_eq!(*value, values[name], "`{name}` of {address}");
            }
        };
        for label in ["by_id", "by_name"] {
            let address = format!("data.{}.{label}", self.view(Role::Lookup).type_name);
            assert_agrees(&self.project.resource(&address), &address);
        }
        let plural = self.view(Role::Collection);
        let (list, _) = plural.collection.expect("a list attribute");
        for label in ["all", "of_parent"] {
            let address = format!("data.{}.{label}", plural.type_name);
            let listed = &self.project.resource(&address)[list];
            let own = listed
                .as_array()
                .and_then(|all| all.iter().find(|one| one[ID] == values[ID]));
            assert_agrees(
                own.unwrap_or_else(|| panic!("{address} lacks it: {listed}")),
                &address,
            );
        }
    }

    fn delete_elsewhere_and_recreate(&self) {
        let project = &self.project;
        // What the API cannot delete goes with its parent.
        let doomed = match &self.resource.parent {
            Some(parent) if self.resource.delete.is_empty() => parent.resource,
            _ => self.resource,
        };
        let colleague = project.sibling();
        colleague.write("").write_state(&project.state());
        let target = format!("-target={}", address_of(project, doomed));
        colleague
            .run(&["destroy", "-auto-approve", &target])
            .succeeds();
        project
            .apply()
            .succeeds()
            .says(&format!("{} will be created", self.address));
    }

    fn import(&self) {
        let (project, created) = (&self.project, self.values());
        let mut state = project.state();
        let in_state = state["resources"].as_array_mut().expect("resources");
        in_state.retain(|one| {
            one["type"] != self.view.type_name
                || !self
                    .address
                    .ends_with(&format!(".{}", one["name"].as_str().unwrap()))
        });
        let id = values::import_id(self.resource, &tfplugin::Value::from_json(&created));
        project
            .write_state(&state)
            .import(&self.address, &id)
            .succeeds();

        let imported = self.values();
        for name in self.readable().map(|attribute| attribute.name) {
            assert_eq!(imported[name], created[name], "`{name}` after the import");
        }
        let plan = project.plan();
        if !plan.is_empty() && plan.action(&self.address) != Action::NoOp {
            plan.assert_action(&self.address, Action::Update);
            for name in self
                .readable()
                .filter(|one| !self.follows_unreadable(one))
                .map(|one| one.name)
            {
                assert_eq!(
                    plan.after(&self.address)[name],
                    imported[name],
                    "`{name}` in the plan after the import"
                );
            }
        }
    }

    fn readable(&self) -> impl Iterator<Item = &'static Attribute> {
        self.resource
            .attributes
            .iter()
            .filter(|attribute| attribute.is_readable())
    }

    fn follows_unreadable(&self, attribute: &Attribute) -> bool {
        self.resource
            .attributes_named(attribute.changes_with)
            .any(|cause| !cause.is_readable())
    }
}

fn view_of(resource: &Resource, role: Role) -> &'static View {
    let view = View::all().find(|view| view.role == role && view.resource.name == resource.name);
    view.unwrap_or_else(|| panic!("{} has no {role:?}", resource.name))
}

fn address_of(project: &Project, resource: &Resource) -> String {
    let prefix = format!("{}.", view_of(resource, Role::Resource).type_name);
    let address = project
        .addresses()
        .into_iter()
        .find(|address| address.starts_with(&prefix));
    address.unwrap_or_else(|| panic!("the example has no {prefix}*"))
}

/// Asks the API itself. Children go with their parents, and what Cloider made for itself may stay.
fn assert_account_is_empty(project: &Project) {
    let top_level = resources()
        .map(|view| view.resource)
        .filter(|resource| resource.parent.is_none());
    for list in top_level.filter_map(|resource| Some(resource.list?.operation())) {
        let (status, answer) = project.sandbox().call("GET", list.path(), Value::Null);
        assert_eq!(status, 200, "{}", list.id());
        let inner = answer
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.values());
        for object in inner.chain([&answer]).filter_map(Value::as_array).flatten() {
            let is_the_apps_project = object["apps"] == true;
            assert!(is_the_apps_project, "the destroy left {object}");
        }
    }
}
