//! Limiters, faults, latency and the log, on a paused clock and over TCP.

use std::time::{Duration, UNIX_EPOCH};

use bytes::Bytes;
use cloider_sandbox::{
    AnsweredBy, Config, ConnectionReset, Fault, FaultRule, Limiter, LogSize, Sandbox,
};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};
use tower::ServiceExt;

use crate::client::{NONE, request};
use crate::clusters;

const SECOND: Duration = Duration::from_secs(1);

async fn list(sandbox: &Sandbox) -> http::Response<Bytes> {
    sandbox
        .handle(request(&sandbox.token(), "GET /clusters", &NONE))
        .await
        .unwrap()
}

async fn create(sandbox: &Sandbox) -> Result<http::Response<Bytes>, ConnectionReset> {
    sandbox
        .handle(request(
            &sandbox.token(),
            "POST /clusters",
            &clusters::named("web"),
        ))
        .await
}

fn cluster_count(sandbox: &Sandbox) -> usize {
    sandbox
        .call("GET", "/clusters", NONE)
        .1
        .as_array()
        .unwrap()
        .len()
}

/// How many of so many requests at once are admitted.
async fn burst(sandbox: &Sandbox, requests: usize) -> usize {
    let answers = futures::future::join_all((0..requests).map(|_| list(sandbox))).await;
    answers
        .iter()
        .filter(|answer| answer.status() == 200)
        .count()
}

fn limited(limiter: Limiter) -> Sandbox {
    Sandbox::new(Config {
        limiter: Some(limiter),
        ..Config::default()
    })
}

#[tokio::test(start_paused = true)]
async fn the_sliding_window_admits_10_a_second_and_100_a_minute() {
    let sandbox = limited(Limiter::sliding_window().with_retry_after());
    for _ in 0..10 {
        assert_eq!(burst(&sandbox, 12).await, 10);
        sleep(SECOND).await;
    }
    let refusal = list(&sandbox).await;
    assert_eq!(refusal.status(), 429);
    assert_eq!(refusal.headers()["retry-after"], "50");
    assert_eq!(refusal.headers()["content-type"], "text/html");
    assert_eq!(sandbox.refusals(), 21);
    sleep(50 * SECOND).await;
    assert_eq!(burst(&sandbox, 12).await, 10);
}

#[tokio::test(start_paused = true)]
async fn the_leaky_bucket_admits_a_burst_and_then_its_rate() {
    let sandbox = limited(Limiter::leaky_bucket(60, 3).refusing_with(503));
    assert_eq!(burst(&sandbox, 9).await, 3);
    let refusal = create(&sandbox).await.unwrap();
    assert_eq!(
        (
            refusal.status().as_u16(),
            refusal.headers().get("retry-after")
        ),
        (503, None)
    );
    assert_eq!(cluster_count(&sandbox), 0);
    sleep(2 * SECOND).await;
    assert_eq!(burst(&sandbox, 9).await, 2);
    sleep(600 * SECOND).await;
    assert_eq!(burst(&sandbox, 9).await, 3);
}

#[tokio::test(start_paused = true)]
async fn time_follows_the_paused_clock() {
    let epoch = Some(UNIX_EPOCH + 1_800_000_000 * SECOND);
    let sandbox = Sandbox::new(Config {
        epoch,
        latency: 2 * SECOND,
        provisioning_time: 600 * SECOND,
        ..Config::default()
    });
    let start = Instant::now();
    assert_eq!(
        create(&sandbox).await.unwrap().headers()["date"],
        "Fri, 15 Jan 2027 08:00:01 GMT"
    );
    assert_eq!(start.elapsed(), 2 * SECOND);
    sleep(599 * SECOND).await;
    let cluster = &sandbox.call("GET", "/clusters", NONE).1[0];
    assert_eq!(
        (&cluster["status"], &cluster["created_at"]),
        (&json!("Ready"), &json!("2027-01-15T08:00:01Z"))
    );
}

#[tokio::test(start_paused = true)]
async fn each_fault_strikes_before_or_after_the_effect() {
    for (fault, status, took_effect) in [
        ("502", 502, false),
        ("504:after", 504, true),
        ("500=json:after", 500, true),
        ("reset", 0, false),
        ("reset:after", 0, true),
        ("hang", 0, false),
        ("hang:after", 0, true),
        ("malformed", 200, true),
        ("empty", 200, true),
        ("null:before", 200, false),
    ] {
        let sandbox = Sandbox::default();
        sandbox
            .inject(format!("createCluster:{fault}").parse().unwrap())
            .unwrap();
        let answer = timeout(3600 * SECOND, create(&sandbox)).await;
        assert_eq!(answer.is_err(), fault.starts_with("hang"));
        assert_eq!(
            answer
                .ok()
                .and_then(Result::ok)
                .map_or(0, |answer| answer.status().as_u16()),
            status,
            "{fault}"
        );
        let logged = &sandbox.requests()[0];
        assert_eq!(
            (logged.answered_by, logged.status, logged.took_effect),
            (AnsweredBy::Fault, status, took_effect),
            "{fault}"
        );
        assert_eq!(
            (cluster_count(&sandbox), logged.created.is_some()),
            (usize::from(took_effect), took_effect),
            "{fault}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_rule_skips_and_then_strikes_so_many_times() {
    let sandbox = Sandbox::default();
    sandbox
        .inject(
            Fault::redirect(307, "/elsewhere")
                .on("listClusters")
                .skip(1)
                .times(2),
        )
        .unwrap();
    sandbox
        .inject(Fault::delay(9 * SECOND).on("createCluster").always())
        .unwrap();
    let start = Instant::now();
    for expected in [None, Some("/elsewhere"), Some("/elsewhere"), None] {
        assert_eq!(create(&sandbox).await.unwrap().status(), 200);
        assert_eq!(
            list(&sandbox)
                .await
                .headers()
                .get("location")
                .map(|to| to.to_str().unwrap()),
            expected
        );
    }
    assert_eq!(start.elapsed(), 36 * SECOND);
}

#[tokio::test]
async fn malformed_json_still_holds_the_secret() {
    let sandbox = Sandbox::default();
    sandbox.set_fault_source(|request| {
        (request.operation == "createBucketKey").then(Fault::malformed_json)
    });
    let key = json!({ "label": "ci", "all_buckets": true });
    let body = sandbox
        .handle(request(&sandbox.token(), "POST /bucket-keys", &key))
        .await
        .unwrap()
        .into_body();
    assert!(serde_json::from_slice::<Value>(&body).is_err());
    assert!(str::from_utf8(&body).unwrap().contains("secret_key"));
    assert_eq!(list(&sandbox).await.body(), "[]");
}

#[test]
fn a_mistaken_rule_names_its_remedy() {
    let misspelt = Sandbox::default()
        .inject(Fault::reset().on("createClustr"))
        .unwrap_err();
    assert!(
        misspelt
            .to_string()
            .contains("did you mean `createCluster`?")
    );
    for (rule, remedy) in [
        ("any", "OPERATION:FAULT"),
        ("any:99", "200 to 599"),
        ("any:502:soon", "skip=N"),
        ("any:delay=-1s", "250ms"),
    ] {
        assert!(
            rule.parse::<FaultRule>().unwrap_err().contains(remedy),
            "{rule}"
        );
    }
}

#[tokio::test]
async fn the_log_can_be_bounded_or_off() {
    for (log, kept) in [(LogSize::All, 5), (LogSize::Last(2), 2), (LogSize::Off, 0)] {
        let sandbox = Sandbox::new(Config {
            log,
            ..Config::default()
        });
        burst(&sandbox, 5).await;
        assert_eq!(sandbox.count("listClusters"), kept);
    }
}

#[tokio::test]
async fn the_router_serves_in_process() {
    let sandbox = Sandbox::default();
    let call = |line| {
        sandbox
            .router()
            .oneshot(request(&sandbox.token(), line, &NONE).map(axum::body::Body::from))
    };
    assert_eq!(call("GET /whoami").await.unwrap().status(), 200);
    assert_eq!(call("GET /nothing").await.unwrap().status(), 404);
}

#[test]
fn a_server_keeps_connections_resets_them_and_stops_on_drop() {
    let sandbox = Sandbox::default();
    let server = sandbox.spawn().unwrap();
    let client = reqwest::blocking::Client::builder()
        .no_proxy()
        .user_agent("test")
        .build()
        .unwrap();
    let url = format!("{}/clusters", server.api_url());
    let create = || {
        client
            .post(&url)
            .bearer_auth(sandbox.token())
            .json(&clusters::named("web"))
            .send()
    };
    for _ in 0..3 {
        assert!(create().unwrap().text().unwrap().contains("hashed_id"));
    }
    assert!((1..=3).contains(&sandbox.connections()));
    assert_eq!(sandbox.requests()[0].user_agent, "test");

    sandbox.inject(Fault::reset().after().on_any()).unwrap();
    assert!(create().is_err());
    assert_eq!(cluster_count(&sandbox), 4);
    drop(server);
    assert!(create().is_err());
    assert_eq!(cluster_count(&sandbox), 4);
}
