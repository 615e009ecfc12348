//! Operations that answer with a stream of events, which only an action can show.

use super::declaration::{Declaration, Phase};
use super::inputs::Resolver;
use super::scope::Scope;
use crate::CONVENTIONS;
use crate::model::{Endpoint, Role};
use crate::overrides::Step;
use crate::yaml::Location;

pub fn check_step(declaration: &Declaration, keys: &Step, phase: Phase, location: &Location) {
    let (project, id) = (declaration.project, &keys.operation);
    let remedy = match () {
        () if !project.api.streams(id) => return,
        () if declaration.role != Role::Action || phase != Phase::Run => {
            "only an action can run it".to_owned()
        }
        () if project.conventions.events.exit.is_empty() => {
            format!("give the names of its `events` in {CONVENTIONS}")
        }
        () => return,
    };
    (location.at("operation")).mistake(format!("`{id}` answers with a stream; {remedy}"));
}

/// The `log` of a job.
pub fn log(scope: &Scope, id: &str, location: &Location) -> Option<Endpoint> {
    let operation = scope.declaration.project.api.operation(id, location)?;
    if scope.declaration.role != Role::Action || operation.method != "GET" {
        location.mistake(format!(
            "`{id}` answers with a stream, which can be a `log` only for an action, and only by GET"
        ));
        return None;
    }
    Some(Resolver::new(scope).endpoint(operation, None, location))
}
