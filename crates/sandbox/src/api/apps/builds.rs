//! Builds, which are an app's versions. The app's status copies that of the one under way.

pub mod uploads;

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uploads::Upload;

use super::{App, app, change, git, no_app, replicas};
use crate::account::Change;
use crate::api::Call;
use crate::clock::after;
use crate::ids::fingerprint;
use crate::reply::{Outcome, Reply, ok, refusal, refuse_if, text};
use crate::status::{Status, find, find_mut};

/// How long a build waits for its zip.
const UPLOAD_TIME: Duration = Duration::from_mins(15);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Build {
    pub shown: Shown,
    /// The tag or branch.
    revision: String,
    builder: String,
    /// The reference of the image that it runs, or will.
    image: String,
    failure: Option<Failure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    upload: Option<Upload>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shown {
    pub hashed_id: String,
    pub status: Status,
    pub version: String,
    attempt: u32,
    source_filename: String,
    source_size: u64,
    uploaded: bool,
    commit_sha: String,
    commit_message: String,
    source_image: String,
    image_ref: String,
    message: String,
    started_at: Option<Timestamp>,
    finished_at: Option<Timestamp>,
    created_at: Timestamp,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub message: String,
    pub log: String,
}

/// What a new build is made from.
pub enum Of {
    /// Whatever the app's tag or branch points at now.
    CurrentSource,
    /// The commit or the upload of the version that is running.
    LiveSource,
    Upload(Upload),
}

impl App {
    /// Moves the build that is under way, if any, to `status`.
    pub fn advance_build(&mut self, status: Status, now: Timestamp) -> Option<()> {
        let index = self
            .builds
            .iter()
            .position(|build| build.shown.status.is_transitional())?;
        match status {
            Status::Ready => self.go_live(index, now),
            Status::Failed if self.is_deployed() && !self.replicas.are_down => {
                self.shown.status = Status::Ready;
            }
            Status::Canceled => {}
            _ => self.shown.status = status.clone(),
        }
        let Build {
            shown,
            image,
            failure,
            ..
        } = &mut self.builds[index];
        if !matches!(status, Status::Pending | Status::Queued) {
            shown.started_at.get_or_insert(now);
        }
        if status == Status::Deploying {
            shown.image_ref = image.clone();
        }
        if let Some(failure) = failure.as_ref().filter(|_| status == Status::Failed) {
            shown.message = failure.message.clone();
        }
        shown.finished_at = (!status.is_transitional()).then_some(now);
        shown.status = status;
        Some(())
    }

    fn go_live(&mut self, index: usize, now: Timestamp) {
        for earlier in self
            .builds
            .iter_mut()
            .filter(|build| build.shown.status == Status::Ready)
        {
            earlier.shown.status = Status::Superseded;
        }
        let (
            app,
            Build {
                shown,
                builder,
                image,
                ..
            },
        ) = (&mut self.shown, self.builds[index].clone());
        app.status = Status::Ready;
        app.builder = builder;
        app.image_ref = image;
        app.version = shown.version;
        (app.source_filename, app.source_size, app.uploaded) =
            (shown.source_filename, shown.source_size, shown.uploaded);
        replicas::replace(self, now);
    }

    /// The tag or branch of the version that runs.
    pub fn live_revision(&self) -> &str {
        self.live_build().map_or("", |live| &live.revision)
    }

    pub fn live_upload(&self) -> Option<&Upload> {
        self.live_build()?.upload.as_ref()
    }

    fn live_build(&self) -> Option<&Build> {
        self.builds
            .iter()
            .find(|build| build.shown.status == Status::Ready)
    }
}

/// Adds a build to an app and sets it going.
pub fn start(call: &mut Call, id: &str, of: Of) -> Outcome<Shown> {
    let (index, first) = add(call, id, of)?;
    attempt(call, id, index, first)
}

/// Gives the position of the new build, and the status that it starts in.
fn add(call: &mut Call, id: &str, of: Of) -> Outcome<(usize, Status)> {
    let (hashed_id, registry) = (call.ids.hashed_id(), call.apps_project());
    let app = find(&call.account.apps, id).ok_or_else(no_app)?;
    let source = &app.shown.source;
    let upload = match &of {
        Of::Upload(upload) => Some(upload),
        Of::LiveSource => app.live_upload(),
        Of::CurrentSource => None,
    };
    let mut build = Build {
        upload: upload.cloned(),
        ..Build::default()
    };
    if let Some(upload) = upload {
        build.image = format!("{registry}/{id}@sha256:{}", fingerprint(&hashed_id));
        (build.shown.source_filename, build.shown.source_size) = (upload.name.clone(), upload.size);
    } else if source.is_image() {
        build.revision = source.image_tag.clone();
        build.image = call
            .account
            .image_reference(&source.image, &source.image_tag);
        build.shown.source_image = format!("{}:{}", source.image, source.image_tag);
        build.shown.image_ref = build.image.clone();
    } else {
        let live = app.live_build().filter(|_| matches!(of, Of::LiveSource));
        build.revision = live
            .map_or(&source.repo_branch, |live| &live.revision)
            .clone();
        build.builder = git::builder(
            &call.account.git,
            &source.repo_full_name,
            &app.shown.settings.start_command,
        )
        .to_owned();
        build.image = format!("{registry}/{id}@sha256:{}", fingerprint(&hashed_id));
        (build.shown.commit_sha, build.shown.commit_message) =
            git::head(&source.repo_full_name, &build.revision);
        build.shown.source_filename = format!("{}.zip", build.shown.commit_sha);
        (build.shown.source_size, build.shown.uploaded) = (48 << 10, true);
    }
    let first = if source.is_image() {
        Status::Queued
    } else {
        Status::Pending
    };
    let index = app.builds.len();
    build.shown = Shown {
        hashed_id,
        version: (index + 1).to_string(),
        created_at: call.now,
        ..build.shown
    };
    find_mut(&mut call.account.apps, id)
        .ok_or_else(no_app)?
        .builds
        .push(build);
    Ok((index, first))
}

/// Adds a build to the app in the path, which fails unless its upload is confirmed in time.
pub fn await_upload(call: &mut Call, upload: Upload) -> Outcome<Shown> {
    let id = call.id();
    let (index, first) = add(call, id, Of::Upload(upload))?;
    call.account.override_status(id, first.clone());
    call.account.schedule(
        after(call.now, UPLOAD_TIME),
        id,
        Change::Build(Status::Failed),
    );
    let build = &mut find_mut(&mut call.account.apps, id)
        .ok_or_else(no_app)?
        .builds[index];
    (build.shown.status, build.shown.attempt) = (first, 1);
    build.failure = Some(Failure {
        message: "The source upload did not finish".to_owned(),
        log: String::new(),
    });
    Ok(build.shown.clone())
}

/// The upload that the build with this id still waits for.
pub fn upload_of<'a>(app: &'a mut App, build: &str) -> Option<&'a mut Upload> {
    let build = (app.builds.iter_mut()).find(|one| one.shown.hashed_id == build)?;
    build.upload.as_mut().filter(|_| !build.shown.uploaded)
}

pub fn confirm_upload(call: &mut Call) -> Outcome {
    let (id, (index, build)) = (call.id(), named_in_path(call)?);
    let (uploaded, failed) = (
        call.field("uploaded")?,
        refusal("App source did not upload successfully!"),
    );
    if build.shown.uploaded && uploaded {
        return Ok(Reply::empty(200));
    }
    if build.shown.uploaded || build.shown.status != Status::Pending {
        return Err(failed);
    }
    let is_received = build.upload.as_ref().is_some_and(|one| one.is_received);
    (call.account.transitions)
        .retain(|next| next.id != id || !matches!(next.change, Change::Build(_)));
    let app = find_mut(&mut call.account.apps, id).ok_or_else(no_app)?;
    if uploaded && is_received {
        // The wait for the zip was part of the first attempt.
        app.builds[index].shown.attempt = 0;
        return attempt(call, id, index, Status::Queued).map(|_| Reply::empty(200));
    }
    app.advance_build(Status::Failed, call.now);
    call.refusal_took_effect = true;
    Err(failed)
}

fn attempt(call: &mut Call, id: &str, index: usize, first: Status) -> Outcome<Shown> {
    call.account.override_status(id, first.clone());
    let app = find_mut(&mut call.account.apps, id).ok_or_else(no_app)?;
    app.activity.builds += 1;
    let build = &mut app.builds[index];
    if let Some(upload) = &build.upload {
        build.builder = upload.builder(&app.shown.settings.start_command).to_owned();
        build.revision.clone_from(&upload.revision);
        build.shown.uploaded = true;
    }
    let problem = build.upload.as_ref().and_then(|one| one.problem.clone());
    let problem = problem.map(|message| Failure {
        log: format!("error: {message}\n"),
        message,
    });
    let obstacle = replicas::obstacle(app, &app.builds[index].revision).map(|message| Failure {
        log: format!("Starting the app\n--- app output ---\nerror: {message}\n"),
        message,
    });
    let build = &mut app.builds[index];
    build.failure = call
        .scenario
        .build_fails
        .take()
        .or(problem)
        .or_else(|| inherent_failure(&build.revision))
        .or(obstacle);
    let shown = &mut build.shown;
    (shown.message, shown.started_at, shown.finished_at) = Default::default();
    shown.attempt += 1;
    shown.status = first;
    let shown = shown.clone();

    let steps: &[Status] = match build.failure {
        Some(_) => &[Status::Queued, Status::Building, Status::Failed],
        None => &[
            Status::Queued,
            Status::Building,
            Status::Deploying,
            Status::Starting,
            Status::Ready,
        ],
    };
    for (at, step) in call.spread(call.now, steps.len()).into_iter().zip(steps) {
        call.account.schedule(at, id, Change::Build(step.clone()));
    }
    Ok(shown)
}

fn inherent_failure(revision: &str) -> Option<Failure> {
    let (message, log) = match revision {
        "broken" => (
            "The app started and then stopped",
            "Starting the app\n--- app output ---\nerror: this version is broken\n",
        ),
        git::MISSING => (
            "The source could not be fetched",
            "error: the branch does not exist\n",
        ),
        _ => return None,
    };
    Some(Failure {
        message: message.to_owned(),
        log: log.to_owned(),
    })
}

pub fn list(call: &mut Call) -> Outcome {
    ok(app(call)?
        .builds
        .iter()
        .rev()
        .map(|build| &build.shown)
        .collect::<Vec<_>>())
}

/// The build in the path, and its position.
fn named_in_path<'a>(call: &'a Call) -> Outcome<(usize, &'a Build)> {
    let found = app(call)?
        .builds
        .iter()
        .enumerate()
        .find(|(_, build)| build.shown.hashed_id == call.parameter(1));
    found.ok_or_else(|| Reply::error(404, "_", "Build not found!"))
}

pub fn log(call: &mut Call) -> Outcome {
    let (_, Build { shown, failure, .. }) = named_in_path(call)?;
    match (&shown.status, failure) {
        (Status::Failed, Some(failure)) => text(&failure.log),
        (Status::Ready | Status::Superseded, _) => {
            text(format!("Version {} is live\n", shown.version))
        }
        _ => text(""),
    }
}

pub fn retry(call: &mut Call) -> Outcome {
    let (index, build) = named_in_path(call)?;
    refuse_if(
        build.shown.status != Status::Failed,
        "Only a failed build can be retried!",
    )?;
    refuse_if(
        build.upload.is_some() && !build.shown.uploaded,
        "This build never received its source, deploy a new version instead!",
    )?;
    app(call)?.check_deployable(
        "This app is already building, wait for that build to finish before retrying!",
    )?;
    change(call)?;
    ok(attempt(call, call.id(), index, Status::Queued)?)
}

/// Builds the app in the path from its current source, and makes that build the call's creation.
pub fn deploy(call: &mut Call) -> Outcome<Shown> {
    let build = start(call, call.id(), Of::CurrentSource)?;
    call.created = Some(build.hashed_id.clone());
    Ok(build)
}
