//! What can be checked of a mirror's arguments without the folder.

use files::storage::LONGEST_KEY;
use tfplugin::{Diagnostic, Path, Value};

use crate::spec::{Mirror, Resource};
use crate::values::mirror;

pub fn validate(resource: &Resource, config: &Value) -> Vec<Diagnostic> {
    if resource.mirror.is_none() {
        return Vec::new();
    }
    let mut found = Vec::from_iter(mirror::serving(config).err().map(|error| *error));
    let mut refuse = |name: &str, detail: String| {
        found.push(Diagnostic::error("Invalid Attribute Value", detail).at(Path::attribute(name)));
    };
    for name in [Mirror::SOURCE, Mirror::ACCESS_KEY, Mirror::SECRET_KEY] {
        if (config.get(name).as_str()).is_some_and(|text| text.trim().is_empty()) {
            refuse(name, format!("`{name}` is empty. Give it a value."));
        }
    }
    let prefix = mirror::prefix(config);
    let mut parts = prefix.split_terminator('/');
    if prefix.len() >= LONGEST_KEY || parts.any(|part| ["", ".", ".."].contains(&part)) {
        let detail = format!(
            "`{}` is {prefix:?}. It must be a path such as \"docs/v2/\" of less than {LONGEST_KEY} bytes, \
             without a leading `/`, `//`, `.` or `..`. Leave it out for the top of the bucket.",
            Mirror::PREFIX
        );
        refuse(Mirror::PREFIX, detail);
    }
    for name in [Mirror::CACHE_CONTROL, Mirror::CONTENT_TYPES] {
        let entries = config.get(name).entries();
        for (pattern, value) in entries.filter_map(|(key, one)| Some((key, one.as_str()?.trim()))) {
            if !value.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
                let detail = format!(
                    "`{name}` has {value:?} for {pattern:?}. A header takes one line of ASCII characters."
                );
                refuse(name, detail);
            }
        }
    }
    found
}
