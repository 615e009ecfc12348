//! Measures the bytes that a resource uploads.

use std::io;

use sha2::{Digest, Sha256};
use tfplugin::{Diagnostic, Path, Value};

use crate::spec::{Payload, Resource};

/// Plans the size and the digest, so that changed bytes show as a change.
pub async fn plan(resource: &Resource, planned: &mut Value, prior: &Value) -> Option<Diagnostic> {
    let payload = resource.payload.as_ref()?;
    let (measured, diagnostic) = match measure(payload, planned).await {
        Ok(Some(measured)) => (measured, None),
        // After an import, the bytes are left alone until the configuration gives some.
        Ok(None) => {
            let has_changed = !prior.is_null()
                && planned.get(payload.media_type) != prior.get(payload.media_type);
            let detail = format!(
                "That takes a new upload: set `{}` or `{}`.",
                payload.text, payload.file
            );
            return has_changed.then(|| {
                Diagnostic::error(
                    format!("Can't change `{}` alone", payload.media_type),
                    detail,
                )
            });
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let detail =
                format!("{error}. The apply will fail unless something else makes the file first.");
            let warning = Diagnostic::warning("The file to upload does not exist", detail);
            ((Value::Unknown, Value::Unknown), Some(warning))
        }
        Err(error) => {
            return Some(
                Diagnostic::error("Can't read the file to upload", error.to_string())
                    .at(Path::attribute(payload.file)),
            );
        }
    };
    planned.set(payload.size, measured.0);
    planned.set(payload.digest, measured.1);
    diagnostic.map(|diagnostic| diagnostic.at(Path::attribute(payload.file)))
}

/// The size and the digest, if there are any bytes.
pub async fn measure(payload: &Payload, values: &Value) -> io::Result<Option<(Value, Value)>> {
    let (size, digest) = match (values.get(payload.text), values.get(payload.file)) {
        (Value::Unknown, _) | (_, Value::Unknown) => {
            return Ok(Some((Value::Unknown, Value::Unknown)));
        }
        (_, Value::String(path)) => {
            let owned = path.clone();
            let hashed =
                tokio::task::spawn_blocking(move || hash(std::fs::File::open(owned)?)).await?;
            hashed.map_err(|error| io::Error::new(error.kind(), format!("{path}: {error}")))?
        }
        (Value::String(content), _) => hash(content.as_bytes())?,
        _ => return Ok(None),
    };
    Ok(Some((
        i64::try_from(size).unwrap_or(i64::MAX).into(),
        digest.into(),
    )))
}

fn hash(mut bytes: impl io::Read) -> io::Result<(u64, String)> {
    let mut hasher = Sha256::new();
    let size = io::copy(&mut bytes, &mut hasher)?;
    Ok((size, format!("{:x}", hasher.finalize())))
}
