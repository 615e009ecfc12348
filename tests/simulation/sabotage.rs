//! Breaks each rule on purpose, to show that the simulation would notice.

use std::sync::Arc;

use cloider_sandbox::Sandbox;
use futures::FutureExt;
use futures::future::BoxFuture;
use provider::transport::{Wire, WireError};
use reqwest::{Method, Request, Response};
use serde_json::Value as Json;
use tfplugin::{Diagnostic, ReadResponse};

use super::network::Network;
use super::rules::Rule;
use super::seeds::play;
use super::world::World;

type Answer = BoxFuture<'static, Result<Response, WireError>>;

struct Meddler {
    network: Network,
    sandbox: Sandbox,
    meddle: fn(Network, Sandbox, Request) -> Answer,
}

impl Wire for Meddler {
    fn send(&self, request: Request) -> Answer {
        (self.meddle)(self.network.clone(), self.sandbox.clone(), request)
    }
}

fn meddle(world: &mut World, meddle: fn(Network, Sandbox, Request) -> Answer) {
    let (network, sandbox) = (world.network.clone(), world.sandbox.clone());
    world.terraform.wire = Arc::new(Meddler {
        network,
        sandbox,
        meddle,
    });
}

fn success(body: &Json) -> Response {
    http::Response::new(body.to_string()).into()
}

fn is_unclear(answer: &Result<Response, WireError>) -> bool {
    answer
        .as_ref()
        .map_or(true, |response| response.status().is_server_error())
}

#[track_caller]
fn assert_caught(rule: Rule, sabotage: fn(&mut World)) {
    let catches = |seed: &u64| play(*seed, sabotage).is_err_and(|violation| violation.rule == rule);
    let seed = (0..2000)
        .find(catches)
        .expect("no seed noticed the sabotage");
    play(seed, |_| {}).expect("the seed fails without the sabotage too");
}

#[test]
fn a_failed_create_that_returns_no_state_is_caught() {
    assert_caught(Rule::NothingLost, |world| {
        world.terraform.tampering.create = |response| {
            if response.diagnostics.has_error() {
                *response = Diagnostic::error("Can't create it", "Try again.").into();
            }
        };
    });
}

#[test]
fn a_post_that_is_sent_again_blindly_is_caught() {
    assert_caught(Rule::NothingDuplicated, |world| {
        meddle(world, |network, _, request| {
            let spare = request.try_clone();
            async move {
                let answer = network.send(request).await;
                match spare.filter(|_| is_unclear(&answer)) {
                    Some(spare) => network.send(spare).await,
                    None => answer,
                }
            }
            .boxed()
        });
    });
}

#[test]
fn adopting_whatever_is_listed_is_caught() {
    assert_caught(Rule::NothingForeignTouched, |world| {
        meddle(world, |network, sandbox, request| {
            let is_create =
                request.method() == Method::POST && request.url().path() == "/api/clusters";
            async move {
                let answer = network.send(request).await;
                if is_create && is_unclear(&answer) {
                    return Ok(success(&sandbox.call("GET", "/clusters", Json::Null).1[0]));
                }
                answer
            }
            .boxed()
        });
    });
}

#[test]
fn taking_a_failed_read_for_a_deletion_is_caught() {
    assert_caught(Rule::NothingForgotten, |world| {
        world.terraform.tampering.read = |response| {
            if response.diagnostics.has_error() {
                *response = ReadResponse::default();
            }
        };
    });
}

#[test]
fn deleting_what_was_just_written_is_caught() {
    assert_caught(Rule::NothingKeptDeleted, |world| {
        meddle(world, |network, sandbox, request| {
            let path = request.url().path().replacen("/api", "", 1);
            async move {
                let answer = network.send(request).await;
                if path.ends_with("/policy") {
                    sandbox.call("DELETE", &path, Json::Null);
                }
                answer
            }
            .boxed()
        });
    });
}

#[test]
fn updates_that_never_land_are_caught() {
    assert_caught(Rule::Converges, |world| {
        meddle(world, |network, _, request| match *request.method() {
            Method::PUT => async { Ok(success(&serde_json::json!({}))) }.boxed(),
            _ => network.send(request),
        });
    });
}

/// No plan can show this, because the provider never reads a write-only value back.
#[test]
fn a_write_only_value_that_is_changed_on_the_way_is_caught() {
    assert_caught(Rule::StoredAsConfigured, |world| {
        meddle(world, |network, _, mut request| {
            let body = request.body().and_then(|body| body.as_bytes());
            if let Some(mut body) = body.and_then(|body| serde_json::from_slice::<Json>(body).ok())
                && body["password"]
                    .as_str()
                    .is_some_and(|password| !password.is_empty())
            {
                body["password"] = "another".into();
                *request.body_mut() = Some(body.to_string().into());
            }
            network.send(request)
        });
    });
}
