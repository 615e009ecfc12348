//! No write is sent again blindly.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cloider_sandbox::{Fault, When};
use futures::FutureExt;
use futures::future::BoxFuture;
use provider::transport::{Wire, WireError};
use reqwest::{Request, Response};
use serde_json::json;
use tfplugin::{ActionRequest, Kind, Provider, Value};

use super::*;
use crate::simulation::network::Network;

/// Each unclear answer, before and after the write ran, with how often it must then be sent.
fn cases() -> impl Iterator<Item = (Fault, usize)> {
    let failures = unclear_answers()
        .into_iter()
        .filter(|fault| fault.when == When::Before);
    let missed = failures.map(|fault| (fault, 2));
    missed.chain(
        unclear_answers()
            .into_iter()
            .map(|fault| (fault.after(), 1)),
    )
}

#[tokio::test(start_paused = true)]
async fn a_create_that_is_refused_with_429_is_sent_again() {
    for ty in Type::all() {
        let mut world = about_to_create(ty).await;
        world.strike_create(&Fault::status(429));
        world.succeed().await;
        assert_eq!(world.creates_sent(), 2);
    }
}

struct DropsFirstWrite(Network, AtomicBool);

impl Wire for DropsFirstWrite {
    fn send(&self, request: Request) -> BoxFuture<'static, Result<Response, WireError>> {
        if request.method().is_safe() || self.1.swap(true, Ordering::Relaxed) {
            return self.0.send(request);
        }
        async { Err(WireError::NeverConnected("connection refused".to_owned())) }.boxed()
    }
}

#[tokio::test(start_paused = true)]
async fn a_write_that_never_connected_is_sent_again() {
    for ty in Type::all() {
        let mut world = about_to_create(ty).await;
        world.terraform.wire = Arc::new(DropsFirstWrite(
            world.network.clone(),
            AtomicBool::new(false),
        ));
        world.succeed().await;
        assert_eq!(world.creates_sent(), 1, "{}", ty.name);
    }
}

#[tokio::test(start_paused = true)]
async fn a_setting_is_made_whatever_the_answer() {
    for ty in Type::all()
        .into_iter()
        .filter(|ty| ty.duplicates().is_none())
    {
        for (fault, _) in cases() {
            let mut world = about_to_create(ty).await;
            world.strike_create(&fault);
            world.succeed().await;
            assert_eq!(world.count(ty.name), 1);
            world.assert_settled().await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn an_update_is_sent_again_only_if_it_did_not_land() {
    let changes = [
        ("setDatabaseLabel", json!({ "label": "renamed" })),
        ("resizeDatabase", json!({ "plan": "basic" })),
        ("pauseDatabase", json!({ "paused": true })),
    ];
    for (operation, change) in changes {
        for (fault, sendings) in cases() {
            let mut world = database(json!({}));
            world.succeed().await;
            world.edit(change.clone());
            world.inject(fault.clone().on(operation));
            world.succeed().await;
            assert_eq!(
                world.sandbox.count(operation),
                sendings,
                "{operation}: {fault:?}"
            );
            world.assert_settled().await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_delete_is_sent_again_only_if_it_did_not_land() {
    for ty in adoptable_types() {
        let operation = ty.resource().delete[0].write.id();
        for (fault, sendings) in cases() {
            let mut world = about_to_create(ty).await;
            world.succeed().await;
            world.remove();
            world.inject(fault.clone().on(operation));
            world.succeed().await;
            assert_eq!(
                world.sandbox.count(operation),
                sendings,
                "{operation}: {fault:?}"
            );
            assert!(!world.has_it());
        }
    }
}

#[tokio::test(start_paused = true)]
async fn an_update_that_fails_part_way_records_the_steps_that_happened() {
    let mut world = database(json!({}));
    world.succeed().await;
    world.edit(json!({ "label": "renamed", "ssl": false, "plan": "basic" }));
    world.inject(Fault::status(403).on("setDatabaseSsl"));
    world.fail("403").await;
    assert_eq!(
        ["label", "ssl", "plan"].map(|name| world.value(name)),
        [json!("renamed"), json!(true), json!("hobby")]
    );
    assert!(!world.it().is_tainted);
}

/// Whether the action reports an error.
async fn invocation_fails(world: &World, action: &str, arguments: Json) -> bool {
    let provider = world.terraform.provider().await;
    let block = provider.schema(Kind::Action, action).unwrap().block;
    let request = ActionRequest {
        type_name: action.to_owned(),
        config: block.conform(Value::from_json(&arguments)).unwrap(),
    };
    provider.invoke_action(request, &|_| {}).await.has_error()
}

#[tokio::test(start_paused = true)]
async fn an_action_is_reported_and_never_sent_again() {
    let mut world = about_to_create(Type::named("registry_retention")).await;
    world.declare(
        "app",
        "app",
        json!({ "name": "web", "image": "nginx", "port": 80 }),
    );
    world.succeed().await;
    let app = json!({ "app_id": Object::of(&world.terraform.state["app"]).id });
    let actions = [
        ("cloider_restart_app", "restartApp", app.clone()),
        ("cloider_deploy_app", "deployAppImage", app),
        (
            "cloider_run_retention",
            "startRetentionRun",
            json!({ "registry_id": world.id() }),
        ),
    ];
    world.sandbox.set_observer(|_| {});
    for (action, operation, arguments) in actions {
        for (fault, _) in
            cases().filter(|(fault, _)| ![Fault::empty(), Fault::malformed_json()].contains(fault))
        {
            world.sandbox.settle();
            world.sandbox.clear_requests();
            world.inject(fault.clone().on(operation));
            assert!(
                invocation_fails(&world, action, arguments.clone()).await,
                "{action}: {fault:?}"
            );
            assert_eq!(world.sandbox.count(operation), 1, "{action}: {fault:?}");
        }
    }
}
