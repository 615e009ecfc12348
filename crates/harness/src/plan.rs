//! A saved plan, and what it would do.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;

use serde_json::Value;

use crate::{Output, Project};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    NoOp,
    Create,
    Read,
    Update,
    /// In either order of create and delete.
    Replace,
    Delete,
    Forget,
}

/// Dereferences to the [`Output`] of `plan`, for `says` and `never_says`.
pub struct Plan<'a> {
    project: &'a Project,
    output: Output,
    file: String,
    /// Reading the plan costs another CLI run, so it waits until a test asks.
    json: OnceCell<Value>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(project: &'a Project, output: Output, file: String) -> Self {
        Self {
            project,
            output,
            file,
            json: OnceCell::new(),
        }
    }

    /// Whether neither a resource nor an output would change.
    pub fn is_empty(&self) -> bool {
        self.output.contains("No changes.")
    }

    /// Applies exactly this plan.
    pub fn apply(&self) -> Output {
        self.project.run(&["apply", &self.file])
    }

    pub fn unpacked(&self) -> String {
        unpack_plan(&self.project.dir().join(&self.file))
    }

    /// The whole of `show -json`.
    pub fn json(&self) -> &Value {
        let show = || {
            self.project
                .run(&["show", "-json", &self.file])
                .succeeds()
                .json()
        };
        self.json.get_or_init(show)
    }

    /// What would happen at each address, apart from those left alone.
    pub fn actions(&self) -> BTreeMap<&str, Action> {
        (self
            .changes()
            .map(|(address, change)| (address, action_of(change))))
        .filter(|(_, action)| *action != Action::NoOp)
        .collect()
    }

    #[track_caller]
    pub fn action(&self, address: &str) -> Action {
        action_of(self.change(address))
    }

    #[track_caller]
    pub fn assert_action(&self, address: &str, expected: Action) -> &Self {
        assert_eq!(
            self.action(address),
            expected,
            "{address} in {}",
            self.output
        );
        self
    }

    /// The planned attributes that are already known.
    #[track_caller]
    pub fn after(&self, address: &str) -> &Value {
        &self.change(address)["after"]
    }

    /// Whether any of the value at `path`, such as `kube_config.host`, is known only after apply.
    #[track_caller]
    pub fn is_unknown(&self, address: &str, path: &str) -> bool {
        let change = self.change(address);
        let (mut known, mut unknown) = (Some(&change["after"]), Some(&change["after_unknown"]));
        for step in path.split('.') {
            if unknown == Some(&Value::Bool(true)) {
                return true;
            }
            let pointer = format!("/{step}");
            [known, unknown] = [known, unknown].map(|value| value?.pointer(&pointer));
        }
        assert!(
            known.or(unknown).is_some(),
            "{address} has no {path} in {change:#}"
        );
        unknown.is_some_and(any_true)
    }

    /// The resource's `change` object: `before`, `after`, `replace_paths` and so on.
    #[track_caller]
    pub fn change(&self, address: &str) -> &Value {
        match self.changes().find(|(candidate, _)| *candidate == address) {
            Some((_, change)) => change,
            None => panic!("{address} is not in {}", self.output),
        }
    }

    fn changes(&self) -> impl Iterator<Item = (&str, &Value)> {
        let resources = self.json()["resource_changes"]
            .as_array()
            .into_iter()
            .flatten();
        resources.filter_map(|resource| Some((resource["address"].as_str()?, &resource["change"])))
    }
}

impl Deref for Plan<'_> {
    type Target = Output;

    fn deref(&self) -> &Output {
        &self.output
    }
}

fn action_of(change: &Value) -> Action {
    let actions = &change["actions"];
    match actions[0].as_str() {
        _ if actions[1].is_string() => Action::Replace,
        Some("no-op") => Action::NoOp,
        Some("create") => Action::Create,
        Some("read") => Action::Read,
        Some("update") => Action::Update,
        Some("delete") => Action::Delete,
        Some("forget") => Action::Forget,
        _ => panic!("unfamiliar actions in a plan: {actions}"),
    }
}

fn any_true(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(any_true),
        Value::Object(fields) => fields.values().any(any_true),
        _ => value == true,
    }
}

/// Everything in a saved plan, which is a zip archive, as text to search for secrets.
pub fn unpack_plan(file: &Path) -> String {
    let unpack = || -> anyhow::Result<Vec<u8>> {
        let mut archive = zip::ZipArchive::new(File::open(file)?)?;
        let mut bytes = Vec::new();
        for index in 0..archive.len() {
            archive.by_index(index)?.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    };
    String::from_utf8_lossy(&unpack().expect("a saved plan")).into_owned()
}
