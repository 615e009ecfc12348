//! Which list supplies the value of each required parameter.

use std::sync::LazyLock;

use serde_json::Value;

use super::gets;
use crate::operation::{Operation, Parameter, Place};
use crate::schema::Schema;
use crate::{Contract, route};

const SAMPLES: usize = 2;
const CONVENTIONS: &str = include_str!("../../../../schema-overrides/_conventions.yaml");

/// The field that identifies an object.
static ID: LazyLock<String> = LazyLock::new(|| {
    let conventions = document::parse(CONVENTIONS).ok();
    let id = conventions.as_ref().and_then(|root| root.text("id"));
    id.unwrap_or("id").to_owned()
});

pub(super) struct Source<'a> {
    /// The operation whose answer holds the values.
    pub(super) list: &'a Operation,
    /// JSON pointer to the array in that answer.
    array: String,
    field: &'a str,
    /// A field and its value in the objects that are likeliest to have something to show.
    preferred: (&'static str, &'static str),
}

/// The list and its field, for the parameters whose paths do not tell them.
fn exception(operation: &Operation, parameter: &str) -> Option<(&'static str, &'static str)> {
    Some(match (operation.id.as_str(), parameter) {
        (_, "id") if operation.path.starts_with("/database/") => ("listDatabases", "hashed_id"),
        ("listArtifacts", "repository") => ("listRepositories", "name"),
        ("listRetentionImages", "task_id") => ("listRetentionTasks", "id"),
        ("getObjectDownload" | "listObjectVersions", "key") => ("listObjects", "key"),
        ("getAppEnvValue", "key") => ("listAppEnv", "key"),
        ("getAppBuildEnvValue", "key") => ("listAppBuildEnv", "key"),
        ("getAppBuildArgValue", "key") => ("listAppBuildArgs", "key"),
        _ => return None,
    })
}

/// The list of `/volumes` for `/volumes/{volume_id}`, or else one whose path ends alike. A
/// parameter of the query has the list of the path parameter of its name.
fn list_for<'a>(
    contract: &'a Contract,
    operation: &Operation,
    parameter: &Parameter,
) -> Option<&'a Operation> {
    let marker = format!("/{{{}}}", parameter.name);
    let path = match parameter.place {
        Place::Path => operation,
        Place::Query => contract
            .operations
            .iter()
            .find(|one| one.path.contains(&marker))?,
    };
    let (collection, _) = path.path.split_once(&marker)?;
    let words = |path: &str| {
        let word = |segment: &str| route::parameter(segment).map_or(segment, |_| "").to_owned();
        path.split('/').map(word).collect::<Vec<_>>()
    };
    let wanted = words(collection);
    let lists = || gets(contract).filter(|list| arrays_in(list).next().is_some());
    (lists().find(|list| words(&list.path) == wanted))
        .or_else(|| lists().find(|list| words(&list.path).last() == wanted.last()))
}

/// The arrays of objects in an answer, each as a JSON pointer and the schema of its elements.
fn arrays_in(list: &Operation) -> impl Iterator<Item = (String, &Schema)> {
    fn within(schema: &Schema, at: String) -> Vec<(String, &Schema)> {
        match &schema.items {
            Some(element) if !element.properties.is_empty() => vec![(at, &**element)],
            _ => (schema.properties.iter())
                .flat_map(|(name, inner)| within(inner, format!("{at}/{name}")))
                .collect(),
        }
    }
    (list.answer().into_iter()).flat_map(|answer| within(answer, String::new()))
}

impl<'a> Source<'a> {
    pub(super) fn of(
        contract: &'a Contract,
        operation: &Operation,
        parameter: &'a Parameter,
    ) -> Option<Self> {
        let name = parameter.name.as_str();
        let (list, fields) = match exception(operation, name) {
            Some((list, field)) => (gets(contract).find(|one| one.id == list)?, vec![field]),
            None => {
                let by_name = name.to_lowercase().ends_with("name").then_some("name");
                let fields = [name]
                    .into_iter()
                    .chain(by_name)
                    .chain([ID.as_str(), "id", "uuid"]);
                (list_for(contract, operation, parameter)?, fields.collect())
            }
        };
        let (array, field) = fields.into_iter().find_map(|field| {
            let mut arrays = arrays_in(list);
            let (array, _) = arrays.find(|(_, element)| element.properties.contains_key(field))?;
            Some((array, field))
        })?;
        let preferred = match (operation.id.as_str(), name) {
            ("getDomainAvailability", _) => ("domain_type", "Subdomain"),
            (_, "domain_name") => ("domain_type", "CustomDomain"),
            _ => ("status", "Ready"),
        };
        Some(Self {
            list,
            array,
            field,
            preferred,
        })
    }

    /// The values of a few of the objects in the list's answer.
    pub(super) fn sample(&self, answer: &Value) -> Vec<String> {
        let array = answer.pointer(&self.array).and_then(Value::as_array);
        let mut objects: Vec<_> = array.into_iter().flatten().collect();
        let (field, value) = self.preferred;
        objects.sort_by_key(|object| object[field] != value);
        objects
            .iter()
            .filter_map(|object| argument(&object[self.field]))
            .take(SAMPLES)
            .collect()
    }
}

/// A value as it is written in a URL, unless it would make the path that of another operation.
pub(super) fn argument(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !["", ".", ".."].contains(&text.as_str()) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
