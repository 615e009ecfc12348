//! Sources that arrive as a zip, for a new app or for a new version of one.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use http::Method;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::account::{Account, Change};
use crate::api::Call;
use crate::api::apps::staging::{self, Staged};
use crate::api::apps::{app, builds, change};
use crate::clock::after;
use crate::reply::{Outcome, Reply, ok, refuse_if, reject_if};
use crate::service::Request;
use crate::storage::PREFIX;

/// Sets the URLs of sources apart from those of buckets.
pub const FOLDER: &str = "sources/";

const MEDIA_TYPE: &str = "application/zip";
const MAX_SIZE: u64 = 100 << 20;
const MAX_UNPACKED: u64 = 500 << 20;

/// Its first line stands where another app has its tag or branch, so it can make a build fail.
const REVISION: &str = "REVISION";

const PROJECT_FILES: [&str; 6] = [
    "package.json",
    "requirements.txt",
    "go.mod",
    "Gemfile",
    "pom.xml",
    "composer.json",
];

/// A file in the source of an app. The sandbox does not keep its content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AppFile {
    pub size: u64,
    /// In lowercase hexadecimal.
    pub sha256: String,
    pub executable: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Upload {
    pub name: String,
    pub size: u64,
    pub is_received: bool,
    pub files: BTreeMap<String, AppFile>,
    pub revision: String,
    /// Why a build of it fails.
    pub problem: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Declared {
    name: String,
    r#type: String,
    size: u64,
}

impl Upload {
    fn declared_in(call: &Call) -> Outcome<Self> {
        let Declared { name, r#type, size } = call.field("source")?;
        reject_if(
            size == 0,
            "source",
            "Please select your app folder, a zip file or an HTML file!",
        )?;
        reject_if(
            size > MAX_SIZE,
            "source",
            "The app source exceeded the allowed size of 100MB!",
        )?;
        reject_if(
            r#type != MEDIA_TYPE || name.is_empty(),
            "source",
            "Invalid app source!",
        )?;
        Ok(Self {
            name,
            size,
            ..Self::default()
        })
    }

    pub fn builder(&self, start_command: &str) -> &'static str {
        let has = |name: &str| self.files.contains_key(name);
        let has_any = |ending: &str| self.files.keys().any(|name| name.ends_with(ending));
        let is_program =
            !start_command.is_empty() || PROJECT_FILES.into_iter().any(has) || has_any(".php");
        match () {
            () if has("Dockerfile") => "dockerfile",
            () if !is_program && (has_any(".html") || has_any(".htm")) => "static",
            () => "buildpacks",
        }
    }

    fn unpack(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
        let mut room = MAX_UNPACKED;
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index)?;
            let name = entry.name().to_owned();
            if name.starts_with('/') || name.split('/').any(|part| part == "..") {
                return Err(io::Error::other(format!("{name} is outside the source")));
            }
            let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            let mut start = Vec::new();
            entry.by_ref().take(256).read_to_end(&mut start)?;
            if name == REVISION {
                self.revision = String::from_utf8_lossy(&start).trim().to_owned();
            }
            let mut digest = Sha256::new();
            let size = io::copy(
                &mut start.as_slice().chain(entry).take(room + 1),
                &mut digest,
            )?;
            room = (room.checked_sub(size)).ok_or(io::Error::other("it is over 500 MB"))?;
            if !name.ends_with('/') {
                let sha256 = format!("{:x}", digest.finalize());
                self.files.insert(
                    name,
                    AppFile {
                        size,
                        sha256,
                        executable,
                    },
                );
            }
        }
        let first = self
            .files
            .keys()
            .next()
            .ok_or(io::Error::other("it has no files"))?;
        // A source that is one folder is built from inside it.
        let top = first.find('/').map_or("", |slash| &first[..=slash]);
        let inside = (self.files.iter())
            .map(|(name, file)| Some((name.strip_prefix(top)?.to_owned(), file.clone())));
        if let Some(inside) = inside.collect::<Option<BTreeMap<_, _>>>() {
            self.files = inside;
        }
        Ok(())
    }
}

/// `key` is the token of a staged source, or the id of a build.
fn url(call: &Call, key: &str) -> String {
    let (origin, query) = (call.request.origin(), query(call.account, key));
    format!("{origin}{PREFIX}{FOLDER}{key}?{query}")
}

fn query(account: &Account, key: &str) -> String {
    format!("signature={}", account.derive(key, 64))
}

/// Takes the PUT of a zip. Gives nothing if the request differs from the one that was signed.
pub fn receive(accounts: &mut [Account], key: &str, request: &Request) -> Option<()> {
    let account = (accounts.iter_mut()).find(|account| query(account, key) == request.query)?;
    let upload = match account.staged.get_mut(key) {
        Some(staged) => staged.upload.as_mut(),
        None => (account.apps.iter_mut()).find_map(|app| builds::upload_of(app, key)),
    }?;
    let is_as_declared = request.method == Method::PUT
        && request.body.len() as u64 == upload.size
        && request.header(http::header::CONTENT_TYPE) == MEDIA_TYPE;
    is_as_declared.then(|| {
        (upload.is_received, upload.files) = (true, BTreeMap::new());
        let problem = upload.unpack(request.body).err();
        upload.problem = problem.map(|cause| format!("The source could not be unpacked: {cause}"));
    })
}

pub fn stage(call: &mut Call) -> Outcome {
    let token = call.stage(Staged {
        upload: Some(Upload::declared_in(call)?),
        awaits_detection: true,
        ..Staged::default()
    });
    ok(json!({ "presigned_url": url(call, &token), "token": token }))
}

pub fn detect(call: &mut Call) -> Outcome {
    let token = call.id();
    staging::view(call, token)?;
    let staged = call.account.staged.get_mut(token);
    if staged.is_some_and(|staged| std::mem::take(&mut staged.awaits_detection)) {
        let end = after(call.now, call.config.provisioning_time / 4);
        call.account.schedule(end, token, Change::Idle);
    }
    Ok(Reply::empty(200))
}

pub fn start_build(call: &mut Call) -> Outcome {
    let (app, upload) = (app(call)?, Upload::declared_in(call)?);
    refuse_if(
        app.shown.source.is_image(),
        "This app was created from an image.",
    )?;
    app.check_deployable(
        "This app is already building, wait for that build to finish before deploying a new version!",
    )?;
    change(call)?;
    let build = builds::await_upload(call, upload)?;
    call.created = Some(build.hashed_id.clone());
    let presigned_url = url(call, &build.hashed_id);
    ok(
        json!({ "hashed_id": build.hashed_id, "version": build.version, "presigned_url": presigned_url }),
    )
}
