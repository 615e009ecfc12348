//! Which list supplies the value of each required parameter.

use serde_json::Value;

const SAMPLES: usize = 2;

pub(super) struct Source {
    /// The operation whose answer holds the values.
    pub(super) list: &'static str,
    /// JSON pointer to the array in that answer.
    array: &'static str,
    field: &'static str,
    /// A field and its value in the objects that are likeliest to have something to show.
    preferred: (&'static str, &'static str),
}

impl Source {
    pub(super) fn of(operation: &str, parameter: &str) -> Option<Self> {
        let (list, array, field) = match (operation, parameter) {
            (_, "cluster_id") => ("listClusters", "", "hashed_id"),
            (_, "database_id" | "id") => ("listDatabases", "", "hashed_id"),
            (_, "bucket_id") => ("listBuckets", "", "hashed_id"),
            (_, "project_id") => ("listRegistryProjects", "", "hashed_id"),
            (_, "repository") => ("listRepositories", "/repositories", "name"),
            (_, "domain_name") => ("listDomains", "", "domain_name"),
            (_, "record_id") => ("listDnsRecords", "", "id"),
            (_, "app_id") => ("listApps", "", "hashed_id"),
            (_, "build_id") => ("listBuilds", "", "hashed_id"),
            (_, "run_id") => ("listRetentionRuns", "/runs", "id"),
            (_, "task_id") => ("listRetentionTasks", "/tasks", "id"),
            ("getObjectDownload" | "listObjectVersions", "key") => {
                ("listObjects", "/objects", "key")
            }
            ("getAppEnvValue", "key") => ("listAppEnv", "", "key"),
            ("getAppBuildEnvValue", "key") => ("listAppBuildEnv", "", "key"),
            ("getAppBuildArgValue", "key") => ("listAppBuildArgs", "", "key"),
            _ => return None,
        };
        let preferred = match (operation, parameter) {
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
        let array = answer.pointer(self.array).and_then(Value::as_array);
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
