//! Answers that time does not mend, lists that never catch up, wrong clocks and long queues.

use std::sync::Arc;

use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};
use http::header::DATE;
use provider::transport::{Wire, WireError};
use reqwest::{Request, Response};
use tokio::time::Instant;

use super::*;

#[tokio::test(start_paused = true)]
async fn an_answer_that_time_does_not_mend_ends_a_wait_with_the_id_in_state() {
    let faults = [
        (Fault::answer(401, FaultBody::Envelope), "revoked"),
        (Fault::answer(400, FaultBody::Envelope), "400"),
        (Fault::answer(403, FaultBody::Envelope), "403"),
        (Fault::json(200, r#"[{"status": 7}]"#), "documented form"),
        (Fault::malformed_json(), "not valid JSON"),
    ];
    for (ty, failing, answered) in [
        ("cluster", &["listClusters"][..], 5),
        ("app", &["listApps", "listBuilds"], 5),
        ("app", &["listBuilds"], 0),
    ] {
        for (fault, cause) in faults.clone() {
            let mut world = about_to_create(Type::named(ty)).await;
            (world.sandbox).configure(|config| config.provisioning_time = seconds(60));
            let polled_at = Arc::new(std::sync::Mutex::new(Vec::new()));
            let (times, creates, mut polls) =
                (polled_at.clone(), world.creating_operations(), None);
            world.sandbox.set_fault_source(move |request| {
                if creates.contains(&request.operation) {
                    polls = Some(0);
                }
                let polls = polls
                    .as_mut()
                    .filter(|_| failing.contains(&request.operation))?;
                *polls += 1;
                (*polls > answered).then(|| {
                    times.lock().unwrap().push(Instant::now());
                    fault.clone()
                })
            });
            let said = world.fail(cause).await.to_string();
            let times = polled_at.lock().unwrap();
            assert!(times[times.len() - 1] - times[0] < seconds(12), "{said}");
            assert!(
                said.contains(&world.id()) && !said.contains("timeouts"),
                "{said}"
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn an_outage_of_any_length_does_not_end_a_wait() {
    let page = FaultBody::Given {
        content_type: "text/html".to_owned(),
        text: "<html>Back soon</html>".to_owned(),
    };
    for fault in [
        Fault::answer(200, page),
        Fault::answer(500, FaultBody::Envelope),
    ] {
        let mut world = about_to_create(Type::named("cluster")).await;
        world.after("createCluster", seconds(0), move |sandbox| {
            sandbox.inject(fault.on("listClusters").times(60)).unwrap();
        });
        world.succeed().await;
    }
}

#[tokio::test(start_paused = true)]
async fn an_object_that_its_list_never_shows_does_not_hold_up_the_apply() {
    for (ty, list) in [("target", "listTargets"), ("bucket_key", "listBucketKeys")] {
        let (mut world, rule) = (
            about_to_create(Type::named(ty)).await,
            Fault::json(200, "[]"),
        );
        world.inject(rule.on(list).always());
        let started = Instant::now();
        let run = world.terraform.apply(None).await;
        assert!(started.elapsed() < seconds(120), "{ty}: {run}");
        assert!(
            run.has_failed() && run.to_string().contains("have all lacked the"),
            "{run}"
        );
        assert!(world.has_it());
    }

    // A record has a read of its own, and the create's answer shows all of it.
    let mut world = about_to_create(Type::named("dns_record")).await;
    world.inject(Fault::json(200, "[]").on("listDnsRecords").always());
    let started = Instant::now();
    let run = world.terraform.apply(None).await;
    assert!(started.elapsed() < seconds(120) && world.has_it(), "{run}");
}

/// Puts the `Date` header ahead of the API's own times, or leaves it out.
struct WrongClock(Arc<dyn Wire>, Option<Duration>);

impl Wire for WrongClock {
    fn send(&self, request: Request) -> BoxFuture<'static, Result<Response, WireError>> {
        let ahead = self.1;
        let redate = move |mut response: Response| {
            if let Some((date, ahead)) = response.headers_mut().remove(DATE).zip(ahead) {
                let date = httpdate::parse_http_date(date.to_str().unwrap()).unwrap() + ahead;
                let date = httpdate::fmt_http_date(date).parse().unwrap();
                response.headers_mut().insert(DATE, date);
            }
            response
        };
        self.0.send(request).map_ok(redate).boxed()
    }
}

#[tokio::test(start_paused = true)]
async fn an_undisturbed_create_does_not_depend_on_clocks() {
    for ty in Type::all() {
        for ahead in [Some(seconds(300)), None] {
            let mut world = about_to_create(ty).await;
            let wire = world.terraform.wire.clone();
            world.terraform.wire = Arc::new(WrongClock(wire, ahead));
            let said = world.succeed().await.to_string();
            for doubt in ["does not show", "Someone else"] {
                assert!(!said.contains(doubt), "{}: {said}", ty.name);
            }
            world.assert_settled().await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_silent_upload_is_tried_again() {
    let mut world = about_to_create(Type::named("bucket_object")).await;
    world.inject(Fault::hang().on("storageUpload"));
    let started = Instant::now();
    world.succeed().await;
    assert!(started.elapsed() < seconds(90), "{:?}", started.elapsed());
    assert_eq!(world.sandbox.count("startObjectUpload"), 2);
}

#[tokio::test(start_paused = true)]
async fn a_plan_that_waited_long_for_the_rate_limit_says_so_once() {
    const WAITED: &str = "has waited for the API's rate limit";
    let mut world = world();
    for number in 0..12 {
        let name = format!("bucket-{number}");
        world.declare(&name, "bucket", json!({ "name": name }));
    }
    world.succeed().await;
    assert!(!world.succeed().await.to_string().contains(WAITED));

    let environment = world.terraform.environment.clone();
    world.terraform.environment = environment.with("CLOIDER_REQUESTS_PER_MINUTE", "10");
    let said = world.succeed().await.to_string();
    assert_eq!(said.matches(WAITED).count(), 1, "{said}");
    for part in [
        "It has lost 120 seconds",
        "12 to get bucket cors",
        "10 a minute",
    ] {
        assert!(said.contains(part), "{part}: {said}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_time_limit_is_named_with_what_was_waited_for() {
    let mut world = about_to_create(Type::named("app")).await;
    (world.sandbox).configure(|config| config.provisioning_time = seconds(3600));
    world.edit(json!({ "name": "api", "timeouts": { "create": "90s" } }));
    let said = world.fail("at the time limit of 1m 30s").await.to_string();
    assert!(said.contains("waiting for the app api"), "{said}");
}
