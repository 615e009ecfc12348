//! Plans the size and the digest of the bytes that a resource uploads.
//!
//! Terraform plans again during the apply, without telling the provider what it planned before, and
//! calls any known value that then differs a bug in the provider. A file may change at any moment,
//! so a plan that has any change promises nothing about a file's bytes.

use std::io;

use tfplugin::{Diagnostic, Path, Value};

use crate::reading::Reader;
use crate::reading::payload::{Bytes, about, file_matches, has_trigger};
use crate::spec::{Payload, Replace, Resource};

pub async fn plan(
    resource: &Resource,
    reader: Option<&Reader<'_>>,
    planned: &mut Value,
    prior: &Value,
    config: &Value,
) -> Option<Diagnostic> {
    let payload = resource.payload.as_ref()?;
    let mut diagnostic = None;
    match Bytes::of(payload, config) {
        None => return leave_alone(resource, payload, planned, prior, config),
        Some(text @ Bytes::Text(_)) => {
            text.measure().await.ok()?.store_in(payload, planned);
            return None;
        }
        Some(Bytes::File(path)) => {
            let digest = prior.get(payload.digest);
            if planned == prior
                && !digest.is_null()
                && (has_trigger(payload, planned) || file_matches(reader, path, digest).await)
            {
                return None;
            }
            let is_being_built = (payload.trigger).is_some_and(|name| {
                has_trigger(payload, planned) && planned.get(name) != prior.get(name)
            });
            diagnostic = unusable_file(payload, path, is_being_built).await;
        }
        Some(Bytes::Unknown) => {}
    }
    planned.set(payload.size, Value::Unknown);
    planned.set(payload.digest, Value::Unknown);
    diagnostic
}

/// Without bytes, the stored ones stay, and so does their type.
fn leave_alone(
    resource: &Resource,
    payload: &Payload,
    planned: &mut Value,
    prior: &Value,
    config: &Value,
) -> Option<Diagnostic> {
    let differs = |name: &str| planned.get(name) != prior.get(name);
    let is_new = (resource.attributes.iter())
        .any(|one| matches!(one.replace, Replace::Always) && differs(one.name));
    if is_new || !differs(payload.media_type) {
        return None;
    }
    if config.get(payload.media_type).is_null() {
        planned.set(payload.media_type, prior.get(payload.media_type).clone());
        return None;
    }
    let detail = format!(
        "That takes a new upload, which overwrites the stored content: set `{}` or `{}`, and leave it out of `ignore_changes`.",
        payload.text, payload.file
    );
    let summary = format!("Can't change `{}` alone", payload.media_type);
    Some(Diagnostic::error(summary, detail).at(Path::attribute(payload.media_type)))
}

async fn unusable_file(payload: &Payload, path: &str, is_being_built: bool) -> Option<Diagnostic> {
    let error = about(path, &check_readable(path).await.err()?);
    let diagnostic = match error.kind() {
        io::ErrorKind::NotFound if is_being_built => return None,
        io::ErrorKind::NotFound => {
            let advice = payload.trigger.map_or(String::new(), |trigger| {
                format!(" For a file that the apply builds, set `{trigger}` to a value that changes with each build.")
            });
            let detail = format!(
                "{error}. The apply will fail unless something else makes the file first.{advice}"
            );
            Diagnostic::warning("The file to upload does not exist", detail)
        }
        _ => Diagnostic::error(
            "Can't read the file to upload",
            format!(
                "{error}. Set `{}` to the path of a readable file.",
                payload.file
            ),
        ),
    };
    Some(diagnostic.at(Path::attribute(payload.file)))
}

async fn check_readable(path: &str) -> io::Result<()> {
    let file = tokio::fs::File::open(path).await?;
    if file.metadata().await?.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    Ok(())
}
