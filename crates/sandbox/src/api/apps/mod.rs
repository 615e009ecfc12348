//! Apps: web services and cron jobs.

pub mod builds;
pub mod create;
mod cron;
pub mod events;
pub mod git;
pub mod hooks;
pub mod images;
pub mod jobs;
pub mod replicas;
pub mod settings;
pub mod staging;
pub mod variables;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Call;
use super::domains::{Kind, Routed};
use crate::account::{Account, Change};
use crate::reply::{Outcome, Reply, ok, refuse_if, text};
use crate::status::{Status, find, find_mut, live, resource};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct App {
    pub shown: Shown,
    /// Oldest first.
    builds: Vec<builds::Build>,
    /// In the order of [`variables::List`].
    variables: [Vec<variables::Variable>; 3],
    pub registry_password: String,
    pub activity: AppActivity,
    rolled_out_at: Timestamp,
    #[serde(default)]
    replicas: replicas::Replicas,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    runs: Vec<jobs::Run>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    hook_secret: String,
}
resource!(App);

/// How often an app has been disturbed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AppActivity {
    /// Retries and the first build included.
    pub builds: u32,
    /// By a change of settings that needs no build.
    pub redeploys: u32,
    /// By request, or by a change of runtime variables.
    pub restarts: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shown {
    hashed_id: String,
    pub app_name: String,
    pub app_label: String,
    pub status: Status,
    #[serde(flatten)]
    pub settings: settings::Settings,
    #[serde(flatten)]
    source: Source,
    builder: String,
    source_filename: String,
    source_size: u64,
    uploaded: bool,
    image_ref: String,
    version: String,
    created_at: Timestamp,
}

/// Where an app's code comes from: a repository or an image.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Source {
    language: String,
    framework: String,
    git_provider: String,
    repo_full_name: String,
    repo_url: String,
    repo_branch: String,
    auto_deploy: bool,
    git_connected: bool,
    image: String,
    image_tag: String,
    image_username: String,
    dockerfile_args: Vec<serde_json::Value>,
}

impl Source {
    fn is_image(&self) -> bool {
        !self.image.is_empty()
    }
}

impl Shown {
    pub fn is_cron(&self) -> bool {
        !self.settings.schedule.is_empty()
    }

    fn is_paused(&self) -> bool {
        matches!(self.status, Status::Pausing | Status::Paused)
    }
}

impl App {
    fn is_deployed(&self) -> bool {
        !self.shown.version.is_empty()
    }

    fn is_building(&self) -> bool {
        self.builds
            .iter()
            .any(|build| build.shown.status.is_transitional())
    }

    /// Refuses what would start a deploy, with `building` as the message while one is under way.
    fn check_deployable(&self, building: &str) -> Outcome<()> {
        refuse_if(
            self.shown.is_paused(),
            "This app is paused. Resume it before deploying a new version!",
        )?;
        refuse_if(
            self.shown.status == Status::Terminating,
            "This app is being deleted!",
        )?;
        refuse_if(self.is_building(), building)
    }
}

fn building_before(act: &str) -> String {
    format!("This app is building, wait for that build to finish before {act}!")
}

const DEPLOYING: &str = "This app is already deploying, wait for that deploy to finish!";

pub fn no_app() -> Reply {
    Reply::error(404, "_", "App not found!")
}

fn app<'a>(call: &'a Call) -> Outcome<&'a App> {
    find(&call.account.apps, call.id()).ok_or_else(no_app)
}

/// The app in the path, for a change that nothing else will refuse.
fn change<'a>(call: &'a mut Call) -> Outcome<&'a mut App> {
    let (id, strict) = (call.id(), call.config.readings.refuse_in_transition);
    let app = find_mut(&mut call.account.apps, id).ok_or_else(no_app)?;
    refuse_if(strict && app.shown.status.is_transitional(), DEPLOYING)?;
    Ok(app)
}

#[derive(Serialize)]
struct View<'a> {
    #[serde(flatten)]
    shown: &'a Shown,
    next_run_at: Option<Timestamp>,
    url: String,
    domains: Vec<Routed<'a>>,
}

fn view<'a>(account: &'a Account, App { shown, .. }: &'a App, now: Timestamp) -> View<'a> {
    let domains = account.routed_domains(|target| target.app_id == shown.hashed_id);
    let runs = shown.is_cron() && !shown.is_paused();
    View {
        shown,
        next_run_at: runs
            .then(|| cron::next_run(&shown.settings.schedule, now).ok())
            .flatten(),
        url: domains
            .first()
            .map(|domain| format!("https://{}", domain.domain_name))
            .unwrap_or_default(),
        domains,
    }
}

pub fn list(call: &mut Call) -> Outcome {
    let account = call.listed();
    ok(live(&account.apps)
        .map(|app| view(account, app, call.now))
        .collect::<Vec<_>>())
}

pub fn get(call: &mut Call) -> Outcome {
    ok(view(
        call.account,
        call.readable(&call.account.apps).ok_or_else(no_app)?,
        call.now,
    ))
}

pub fn status(call: &mut Call) -> Outcome {
    text(
        &call
            .readable(&call.account.apps)
            .ok_or_else(no_app)?
            .shown
            .status,
    )
}

pub fn pause(call: &mut Call) -> Outcome {
    let app = app(call)?;
    refuse_if(app.is_building(), building_before("pausing it"))?;
    refuse_if(
        app.shown.status != Status::Ready,
        "Only a running app can be paused!",
    )?;
    jobs::halt_run(call);
    call.pause();
    list(call)
}

pub fn resume(call: &mut Call) -> Outcome {
    refuse_if(
        app(call)?.shown.status != Status::Paused,
        "Only a paused app can be resumed!",
    )?;
    let now = call.now;
    replicas::replace(change(call)?, now);
    call.resume();
    list(call)
}

pub fn restart(call: &mut Call) -> Outcome {
    let app = app(call)?;
    refuse_if(
        app.shown.is_cron(),
        "A cron job app starts fresh on every run, there is nothing running to restart!",
    )?;
    refuse_if(app.is_building(), building_before("restarting it"))?;
    refuse_if(
        app.shown.status != Status::Ready,
        "Only a running app can be restarted!",
    )?;
    replicas::roll_out(call, replicas::Rollout::Restart);
    list(call)
}

pub fn delete(call: &mut Call) -> Outcome {
    refuse_if(
        app(call)?.shown.status == Status::Terminating,
        "This app is already being deleted!",
    )?;
    let id = call.id();
    let mut doomed: Vec<String> = call.field("delete_domains")?;
    let routed = call.account.routed_domains(|target| target.app_id == id);
    doomed.retain(|name| {
        routed
            .iter()
            .any(|domain| domain.domain_name == name && domain.domain_type == Kind::Subdomain)
    });
    for name in doomed {
        call.account.remove_domain(&name);
    }
    call.remove_targets(|target| target.app_id == id);

    call.account
        .transitions
        .retain(|next| next.id != id || !matches!(next.change, Change::Build(_)));
    let app = find_mut(&mut call.account.apps, id).ok_or_else(no_app)?;
    app.advance_build(Status::Canceled, call.now);
    app.variables = Default::default();
    app.registry_password.clear();
    call.terminate();
    list(call)
}
