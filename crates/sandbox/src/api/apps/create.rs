//! Making an app from a staged source, which can half succeed.

use std::mem::take;

use serde_json::json;

use super::settings::{Settings, Wanted};
use super::variables::{List, checked};
use super::{App, Shown, builds, staging};
use crate::api::Call;
use crate::api::names::{NameRules, free_label};
use crate::reply::{Outcome, Problems, Reply, ok};
use crate::status::{Status, live};

const NAME: NameRules = NameRules {
    max_length: 50,
    ..NameRules::new("app_name", "App name")
};

pub fn create(call: &mut Call) -> Outcome {
    let subdomain = call.field::<String>("subdomain")?.to_lowercase();
    let mut app = wanted(call, &subdomain)?;
    let id = call.new_id();
    let mut body = json!({ "hashed_id": id });
    if take(&mut call.scenario.app_env_fails) {
        app.variables[List::Env as usize].clear();
        body["env_error"] = json!("The environment could not be saved, try again!");
    }
    app.shown.hashed_id = id.clone();
    call.apps_project();
    call.account.apps.push(app);
    if !subdomain.is_empty() && call.expose_app(&id, &subdomain).is_err() {
        body["subdomain_error"] = json!("This app's name is too long to be exposed on a domain.");
    }
    if take(&mut call.scenario.app_start_fails) {
        call.account.override_status(&id, Status::Failed);
        let errors = json!({ "_": ["App created but its first build could not be started!"] });
        return Err(Reply::envelope(400, errors, json!({ "hashed_id": id })));
    }
    let staged = staging::usable(call, &call.field::<String>("source_token")?)?;
    let of = (staged.upload.clone()).map_or(builds::Of::CurrentSource, builds::Of::Upload);
    let build = builds::start(call, &id, of)?;
    body["build_hashed_id"] = json!(build.hashed_id);
    body["version"] = json!(build.version);
    ok(body)
}

fn wanted(call: &Call, subdomain: &str) -> Outcome<App> {
    let mut problems = Problems::default();
    let app_name: String = call.field("app_name")?;
    NAME.check(&app_name, &mut problems);
    let settings = Settings::for_new_app(call.body::<Wanted>()?, &mut problems);
    if !subdomain.is_empty() {
        let portless = (!settings.schedule.is_empty())
            .then_some("A cron job has no port to serve a domain on, leave this empty.");
        if let Some(obstacle) = portless.or_else(|| call.subdomain_obstacle(subdomain)) {
            problems.add("subdomain", obstacle);
        }
    }
    let mut list = |field| checked(call, field, &[], &mut problems);
    let variables = [
        list("env_vars")?,
        list("build_env_vars")?,
        list("build_args")?,
    ];
    problems.finish()?;

    let staged = staging::usable(call, &call.field::<String>("source_token")?)?;
    List::BuildEnv.check_applies(&staged.source, &variables, "build_env_vars")?;
    List::BuildArgs.check_applies(&staged.source, &variables, "build_args")?;
    let app_label = free_label(
        &app_name,
        live(&call.account.apps).map(|other| &other.shown.app_label),
    );
    Ok(App {
        shown: Shown {
            app_name,
            app_label,
            settings,
            source: staged.source.clone(),
            created_at: call.now,
            ..Shown::default()
        },
        variables,
        registry_password: staged.password.clone(),
        ..App::default()
    })
}
