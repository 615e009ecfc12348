//! An app's three lists of variables.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::replicas::{Rollout, roll_out};
use super::{Source, app, building_before, builds, change};
use crate::api::Call;
use crate::api::names::consists_of;
use crate::reply::{Outcome, Problems, Reply, ok, refuse_if, reject_if, success, text};
use crate::status::Status;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Variable {
    pub key: String,
    /// Absent from a request, it keeps what is stored.
    value: Option<String>,
    secret: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Env,
    BuildEnv,
    BuildArgs,
}

impl List {
    fn in_path(call: &Call) -> Self {
        match call.request.path.split('/').nth(3) {
            Some("build-env") => Self::BuildEnv,
            Some("build-args") => Self::BuildArgs,
            _ => Self::Env,
        }
    }

    fn noun(self) -> &'static str {
        if self == Self::BuildArgs {
            "build arguments"
        } else {
            "build variables"
        }
    }

    /// Refuses entries in a build list of an app that is never built.
    pub fn check_applies(
        self,
        source: &Source,
        lists: &[Vec<Variable>; 3],
        key: &str,
    ) -> Outcome<()> {
        let useless = source.is_image() && !lists[self as usize].is_empty();
        reject_if(
            useless,
            key,
            format!(
                "An app from an image is not built, so it takes no {}.",
                self.noun()
            ),
        )
    }
}

/// The list in a field of the body, with the values that it keeps from `stored`.
pub fn checked(
    call: &Call,
    field: &str,
    stored: &[Variable],
    problems: &mut Problems,
) -> Outcome<Vec<Variable>> {
    let mut variables: Vec<Variable> = call.field(field)?;
    let mut keys = std::collections::HashSet::new();
    let mut size = 0;
    for Variable { key, value, .. } in &mut variables {
        let kept = || {
            stored
                .iter()
                .find(|old| old.key == *key)
                .and_then(|old| old.value.clone())
                .unwrap_or_default()
        };
        let value = value.get_or_insert_with(kept);
        size += key.len() + value.len();
        let place = format!("{field}.{key}");
        problems.add_if(
            !key.starts_with(|c: char| !c.is_ascii_digit()) || !consists_of(key, "_"),
            &place,
            "Variable name must start with a letter or underscore and contain only letters, numbers and underscores",
        );
        problems.add_if(
            key.len() > 128,
            &place,
            "Variable name must not exceed 128 characters",
        );
        problems.add_if(
            !keys.insert(key.clone()),
            &place,
            "This variable is set more than once",
        );
        problems.add_if(
            value.len() > 16 << 10,
            &place,
            "This value exceeds the allowed size of 16KB",
        );
    }
    problems.add_if(
        variables.len() > 100,
        field,
        "An app can have at most 100 environment variables",
    );
    problems.add_if(
        size > 64 << 10,
        field,
        "The environment variables exceed the allowed size of 64KB",
    );
    Ok(call.reordered(variables))
}

fn stored<'a>(call: &'a Call) -> Outcome<&'a [Variable]> {
    Ok(&app(call)?.variables[List::in_path(call) as usize])
}

pub fn list(call: &mut Call) -> Outcome {
    let hide = |variable: &Variable| Variable {
        value: variable.value.clone().filter(|_| !variable.secret),
        ..variable.clone()
    };
    ok(stored(call)?.iter().map(hide).collect::<Vec<_>>())
}

pub fn value(call: &mut Call) -> Outcome {
    let (variables, key) = (stored(call)?, call.query("key"));
    refuse_if(key.is_empty(), "No variable was asked for!")?;
    let variable = variables
        .iter()
        .find(|variable| variable.key == key)
        .ok_or_else(|| Reply::error(404, "_", "Variable not found!"))?;
    text(variable.value.as_deref().unwrap_or_default())
}

/// The app's lists, with the one in the path replaced by the body's.
fn replaced(call: &Call) -> Outcome<[Vec<Variable>; 3]> {
    let mut lists = app(call)?.variables.clone();
    let mut problems = Problems::default();
    lists[List::in_path(call) as usize] = checked(call, "env_vars", stored(call)?, &mut problems)?;
    problems.finish().map(|()| lists)
}

/// Restarts a running app even if nothing changed.
pub fn set_env(call: &mut Call) -> Outcome {
    let lists = replaced(call)?;
    let app = change(call)?;
    app.variables = lists;
    let running = matches!(
        app.shown.status,
        Status::Ready | Status::Deploying | Status::Starting
    );
    if running && !app.is_building() && !app.shown.is_cron() {
        roll_out(call, Rollout::Restart);
    }
    success()
}

/// Rebuilds a deployed app even if nothing changed.
pub fn set_build_list(call: &mut Call) -> Outcome {
    let (list, lists, app) = (List::in_path(call), replaced(call)?, app(call)?);
    list.check_applies(&app.shown.source, &lists, "env_vars")?;
    app.check_deployable(&building_before(&format!("changing its {}", list.noun())))?;
    let rebuilds = app.is_deployed() && !app.shown.source.is_image();
    change(call)?.variables = lists;
    if rebuilds {
        builds::start(call, call.id(), builds::Of::LiveSource)?;
    }
    ok(json!({ "applied": if rebuilds { "build" } else { "none" } }))
}
