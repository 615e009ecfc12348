//! The attributes of a resource that mirrors a folder, in the terms of `files`.

use std::collections::BTreeMap;

use files::{ByPattern, Difference, Manifest, Rules, Serving};
use tfplugin::{Diagnostic, Path, Value};

use super::{parent_id, text};
use crate::spec::{Mirror, Resource};

/// More entries would slow Terraform down, and nobody would read them.
pub const MOST_OUT_OF_SYNC: usize = 1000;

/// Empty, or with one final `/`.
pub fn prefix(values: &Value) -> String {
    match text(values.get(Mirror::PREFIX)) {
        whole if whole.is_empty() || whole.ends_with('/') => whole,
        name => name + "/",
    }
}

/// The bucket's id, and after a `/` the prefix if there is one.
pub fn id(resource: &'static Resource, values: &Value) -> Option<String> {
    let mut id = place(resource, values)?;
    if prefix(values).is_empty() {
        id.pop();
    }
    Some(id)
}

/// What comes before a file's name in the import id of its object.
pub fn place(resource: &'static Resource, values: &Value) -> Option<String> {
    let bucket = parent_id(resource, values)?;
    (!values.get(Mirror::PREFIX).is_unknown()).then(|| format!("{bucket}/{}", prefix(values)))
}

/// Whether an argument, and not the folder itself, tells when the folder has changed.
pub fn has_trigger(values: &Value) -> bool {
    !values.get(Mirror::TRIGGER).is_null()
}

pub fn has_key(values: &Value) -> bool {
    let parts = [Mirror::ACCESS_KEY, Mirror::SECRET_KEY];
    parts.iter().all(|name| values.get(name).as_str().is_some())
}

pub fn selection(values: &Value) -> Vec<Value> {
    Vec::from(Mirror::SELECTION.map(|name| values.get(name).clone()))
}

/// Passes over the entries that are not known yet.
pub fn serving(values: &Value) -> Result<Serving, Box<Diagnostic>> {
    let invalid = |name: &'static str| {
        move |error: files::Error| {
            let detail = format!("{error} `{name}` takes the patterns of a `.gitignore` file.");
            Box::new(Diagnostic::error("Invalid pattern", detail).at(Path::attribute(name)))
        }
    };
    let by_pattern = |name| {
        let entries = values.get(name).entries();
        ByPattern::new(entries.filter_map(|(key, value)| Some((&**key, value.as_str()?.trim()))))
            .map_err(invalid(name))
    };
    let excluded = values.get(Mirror::EXCLUDE).items().iter();
    Ok(Serving {
        rules: Rules::for_site(excluded.filter_map(Value::as_str))
            .map_err(invalid(Mirror::EXCLUDE))?,
        content_types: by_pattern(Mirror::CONTENT_TYPES)?,
        cache_control: by_pattern(Mirror::CACHE_CONTROL)?,
    })
}

pub fn manifest(state: &Value) -> Result<Manifest, Box<Diagnostic>> {
    let Some(text) = state.get(Mirror::MANIFEST).as_str() else {
        return Ok(Manifest::default());
    };
    text.parse().map_err(|error| {
        let detail = format!(
            "{error} Upgrade the provider, or forget the resource with `terraform state rm` and apply: \
             that uploads every file again, and deletes none."
        );
        Box::new(Diagnostic::error("Can't tell which files were uploaded", detail))
    })
}

pub fn store(manifest: &Manifest, state: &mut Value) {
    let count = i64::try_from(manifest.own().count()).unwrap_or(i64::MAX);
    state.set(Mirror::COUNT, count.into());
    state.set(Mirror::MANIFEST, manifest.to_string().into());
}

pub fn out_of_sync(differences: &BTreeMap<&str, Difference>) -> Value {
    let first = differences.iter().take(MOST_OUT_OF_SYNC);
    first
        .map(|(name, difference)| (*name, reason(*difference).into()))
        .collect()
}

pub fn reason(difference: Difference) -> &'static str {
    match difference {
        Difference::Added => "new, to upload",
        Difference::Edited => "changed, to upload",
        Difference::Removed => "removed, to delete",
        Difference::Unconfirmed => "unfinished, to upload",
        Difference::Overwritten => "changed elsewhere, to restore",
        Difference::Missing => "deleted elsewhere, to restore",
    }
}

/// The first of these lines as a list for a message.
pub fn listed(lines: impl IntoIterator<Item = String>) -> String {
    let mut lines = lines.into_iter();
    let mut shown: Vec<_> = lines
        .by_ref()
        .take(20)
        .map(|one| format!("- {one}"))
        .collect();
    let rest = lines.count();
    shown.extend((rest > 0).then(|| format!("- and {rest} more")));
    shown.join("\n")
}
