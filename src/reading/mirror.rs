//! Reads both sides of a resource that mirrors a folder: the disk, and storage over S3.

use files::storage::{self, Address, LONGEST_KEY, Remote};
use files::{Manifest, Site};
use tfplugin::{Diagnostic, Diagnostics, Path, Value};

use super::{Reader, find, identify, values_of};
use crate::fault::Fault;
use crate::private::Private;
use crate::spec::{ID, Mirror, Parent, Resource};
use crate::values::{self, mirror, text};

/// Why a folder can't be uploaded.
pub enum Unfit {
    /// It is missing or empty, as before a build.
    Unbuilt(String),
    Other(Fault),
}

impl From<Unfit> for Fault {
    fn from(unfit: Unfit) -> Self {
        match unfit {
            Unfit::Unbuilt(cause) => unusable(format!(
                "{cause} Build it first, or correct `{}` and `{}`. For a folder that the same apply builds, \
                 set `{}` to a value that changes with each build. To delete all the files, destroy the resource.",
                Mirror::SOURCE,
                Mirror::EXCLUDE,
                Mirror::TRIGGER
            )),
            Unfit::Other(fault) => fault,
        }
    }
}

fn unusable(detail: String) -> Fault {
    let error = Diagnostic::error("Can't upload the folder", detail);
    error.at(Path::attribute(Mirror::SOURCE)).into()
}

/// The folder that these values name, as the call before this one has read it or else as it is now.
pub async fn site(reader: Option<&Reader<'_>>, values: &Value) -> Result<Site, Unfit> {
    let kept = reader.and_then(|one| one.session.mirrors.take_site(&mirror::selection(values)));
    let root = text(values.get(Mirror::SOURCE));
    let site = match kept {
        Some(site) => site,
        None => read_site(reader, root.clone(), values).await?,
    };
    if site.files.is_empty() {
        let cause = format!("The folder {root:?} has no file to upload.");
        return Err(Unfit::Unbuilt(cause));
    }
    let prefix = mirror::prefix(values);
    let mut names = site.files.iter().map(|file| &file.name);
    match names.find(|name| prefix.len() + name.len() > LONGEST_KEY) {
        Some(name) => Err(Unfit::Other(unusable(format!(
            "The key {:?} has more than {LONGEST_KEY} bytes, which is the limit. Shorten it, or add the file to `{}`.",
            format!("{prefix}{name}"),
            Mirror::EXCLUDE
        )))),
        None => Ok(site),
    }
}

async fn read_site(
    reader: Option<&Reader<'_>>,
    root: String,
    values: &Value,
) -> Result<Site, Unfit> {
    let serving =
        mirror::serving(values).map_err(|error| Unfit::Other(Fault::Diagnostic(error)))?;
    let reading = tokio::task::spawn_blocking(move || Site::read(root.as_ref(), &serving));
    let read = match reader {
        Some(reader) => reader.bounded(reading).await.map_err(Unfit::Other)?,
        None => reading.await,
    };
    match read.map_err(|error| Unfit::Other(Fault::Because(error.to_string())))? {
        Ok(site) => Ok(site),
        Err(error @ files::Error::Missing(_)) => Err(Unfit::Unbuilt(error.to_string())),
        Err(error) => Err(Unfit::Other(unusable(format!(
            "{error} Correct that or `{}`, or leave files out with `{}`.",
            Mirror::SOURCE,
            Mirror::EXCLUDE
        )))),
    }
}

fn parts(resource: &Resource) -> Result<(&Mirror, &Parent), Fault> {
    let parts = resource.mirror.as_ref().zip(resource.parent.as_ref());
    parts.ok_or_else(|| Fault::Because("This type mirrors no folder.".to_owned()))
}

/// The storage that these values name, or `None` if the parent is gone or going.
pub async fn remote<'a>(reader: &Reader<'a>, values: &Value) -> Result<Option<Remote<'a>>, Fault> {
    let ((names, parent), session) = (parts(reader.resource)?, reader.session);
    let id = values::parent_id(reader.resource, values).unwrap_or_default();
    let stub = parent.resource.stub(&id);
    let found = find::confirmed(&reader.of(parent.resource), &stub).await?;
    let Some(object) = found.filter(|object| !parent.resource.is_deleting(object)) else {
        return Ok(None);
    };
    let shown = values_of(parent.resource, &object, &stub);
    let endpoint = session.storage.endpoint(&text(shown.get(names.endpoint)));
    let address = Address {
        endpoint: endpoint.map_err(Fault::Because)?,
        region: &text(shown.get(names.region)),
        bucket: &text(shown.get(names.bucket)),
        prefix: &mirror::prefix(values),
        access_key: &crate::text::bare(&text(values.get(Mirror::ACCESS_KEY))),
        secret_key: &crate::text::bare(&text(values.get(Mirror::SECRET_KEY))),
    };
    let remote = Remote::new(&session.client.inner, address);
    remote.map(Some).map_err(|error| explain(&error))
}

/// A failure in storage, with its remedy.
pub fn explain(error: &storage::Error) -> Fault {
    let remedy = match error.status().map(u16::from) {
        _ if error.has_code("InvalidAccessKeyId") => {
            " The key of `access_key` is unknown or revoked. Apply one that works first."
        }
        _ if error.has_code("SignatureDoesNotMatch") => {
            " Check that `secret_key` is the secret of `access_key`."
        }
        _ if error.has_code("RequestTimeTooSkewed") => " Set this machine's clock.",
        Some(401 | 403) => {
            " Check that the key exists, covers the bucket and is not read-only, that the bucket's policy allows this, \
             and that this machine's clock is right."
        }
        Some(300..=399) => {
            " A redirect is never followed. Check CLOIDER_S3_ENDPOINT and the proxy."
        }
        Some(429 | 500..) => " Try again later.",
        _ => "",
    };
    Fault::Because(format!("{error}{remedy}"))
}

/// The new state, or `None` if the parent is gone.
pub async fn refresh(
    reader: &Reader<'_>,
    prior: &Value,
    private: &Private,
    warnings: &mut Diagnostics,
) -> Result<Option<Value>, Fault> {
    let (resource, session) = (reader.resource, reader.session);
    crate::redact::remember(&text(prior.get(Mirror::SECRET_KEY)));
    let mut manifest = mirror::manifest(prior).map_err(Fault::Diagnostic)?;
    let in_storage = async {
        let Some(remote) = remote(reader, prior).await? else {
            return session.may_trust_absence(private).map(|()| false);
        };
        if manifest.is_empty() {
            return Ok(true);
        }
        let names = manifest.names().map(str::to_owned).collect();
        match reader.bounded(remote.list(&names)).await? {
            Ok(listing) => manifest.observe(&listing),
            // A failed refresh would block the very plan that brings a key which works.
            Err(error) if !error.may_pass() => warnings.push(Diagnostic::warning(
                format!("Can't read the files of {}", resource.mention(prior)),
                format!("{}\nState keeps what it had.", explain(&error).detail()),
            )),
            Err(error) => return Err(explain(&error)),
        }
        Ok(true)
    };
    // The plan reports what is wrong with a folder, since the configuration may name another by now.
    let on_disk = async {
        let is_compared = !prior.get(Mirror::SOURCE).is_null() && !mirror::has_trigger(prior);
        is_compared.then_some(())?;
        site(Some(reader), prior).await.ok()
    };
    let (site, exists) = tokio::join!(on_disk, in_storage);
    if !exists? {
        return Ok(None);
    }
    note_in_state(reader, prior, &manifest);
    let mut state = prior.clone();
    mirror::store(&manifest, &mut state);
    let out_of_sync = mirror::out_of_sync(&manifest.differences(site.as_ref()));
    state.set(Mirror::OUT_OF_SYNC, out_of_sync);
    if let Some(site) = site {
        session.mirrors.keep_site(mirror::selection(prior), site);
    }
    Ok(Some(state))
}

/// Spares the plan of whoever takes these files over the warning that they are someone else's.
pub fn note_in_state(reader: &Reader, state: &Value, manifest: &Manifest) {
    let place = mirror::place(reader.resource, state).unwrap_or_default();
    for name in manifest.own() {
        (reader.session.holdings).note_in_state(reader.resource, &format!("{place}{name}"));
    }
}

/// An import has no key to look into storage with, so it makes no file the resource's own.
pub async fn by_import_id(reader: &Reader<'_>, id: &str) -> Result<Value, Fault> {
    let (_, parent) = parts(reader.resource)?;
    let (name, prefix) = id.split_once('/').unwrap_or((id, ""));
    let found =
        identify::by_id_or_name(&reader.of(parent.resource), &Value::Null, name.trim()).await?;
    let mut values = Value::from_iter([
        (parent.attribute, found.get(ID).clone()),
        (Mirror::PREFIX, prefix.into()),
    ]);
    values.set(ID, mirror::id(reader.resource, &values).into());
    Ok(values)
}
