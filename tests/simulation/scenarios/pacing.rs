//! Many resources under a rate limiter.

use cloider_sandbox::Limiter;
use serde_json::json;
use tokio::time::Instant;

use super::*;

/// More requests than a minute allows, of kinds that can and cannot be duplicated.
fn crowd() -> World {
    let mut world = world();
    world.declare("zone", "domain", json!({ "name": "example.com" }));
    for number in 0..10 {
        let name = format!("name-{number}");
        world.declare(
            &format!("cluster-{number}"),
            "cluster",
            json!({ "name": name }),
        );
        world.declare(
            &format!("bucket-{number}"),
            "bucket",
            json!({ "name": name, "versioning": true }),
        );
        world.declare(
            &format!("key-{number}"),
            "bucket_key",
            json!({ "label": name, "all_buckets": true }),
        );
        let record = json!({ "domain": "${zone.name}", "type": "A", "name": name, "values": ["192.0.2.1"], "ttl": 300 });
        world.declare(&format!("record-{number}"), "dns_record", record);
    }
    world
}

#[tokio::test(start_paused = true)]
async fn everything_completes_under_each_limiter_and_status() {
    for limiter in [Limiter::sliding_window(), Limiter::leaky_bucket(100, 3)] {
        for status in [429, 503] {
            let (mut world, started) = (crowd(), Instant::now());
            world
                .sandbox
                .configure(|config| config.limiter = Some(limiter.refusing_with(status)));
            world.succeed().await;
            assert_eq!(world.terraform.state.len(), 41);
            world.assert_settled().await;
            world.terraform.configuration.clear();
            world.succeed().await;
            assert!(world.inventory().is_empty());
            let (refusals, requests) = (
                world.sandbox.refusals() as usize,
                world.sandbox.requests().len(),
            );
            println!(
                "{:?} with {status}: {refusals} of {requests} refused in {:.0?}",
                limiter.algorithm,
                started.elapsed()
            );
            assert!(refusals * 4 < requests);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn refusals_are_ridden_out_past_the_limiters_window() {
    let mut world = database(json!({}));
    world.inject(Fault::status(429).on("createDatabase").times(11));
    let started = Instant::now();
    world.succeed().await;
    assert!(started.elapsed() > seconds(60));
}

#[tokio::test(start_paused = true)]
async fn retry_after_holds_every_request() {
    let mut world = crowd();
    world.inject(
        Fault::status(429)
            .header("retry-after", "45")
            .on("createCluster"),
    );
    world.succeed().await;
    let requests = world.sandbox.requests();
    let refused = requests
        .iter()
        .find(|exchange| exchange.status == 429)
        .unwrap()
        .time;
    let held = refused + seconds(1)..refused + seconds(45);
    assert!(
        requests
            .iter()
            .all(|exchange| !held.contains(&exchange.time))
    );
}

#[tokio::test(start_paused = true)]
async fn concurrent_waits_and_refreshes_share_one_list() {
    let mut polls = Vec::new();
    for count in [1, 10] {
        let mut world = world();
        world
            .sandbox
            .configure(|config| config.provisioning_time = seconds(300));
        for number in 0..count {
            world.declare(
                &format!("cluster-{number}"),
                "cluster",
                json!({ "name": format!("name-{number}") }),
            );
        }
        world.succeed().await;
        assert!(world.sandbox.count("getOptions") <= 2);
        polls.push(world.sandbox.count("listClusters") + world.sandbox.count("getClusterStatus"));
        world.sandbox.clear_requests();
        world.assert_settled().await;
        let operations: Vec<_> = world
            .sandbox
            .requests()
            .iter()
            .map(|exchange| exchange.operation)
            .collect();
        assert_eq!(operations, ["whoami", "listClusters"]);
    }
    assert!(polls[1] < 2 * polls[0], "{polls:?}");
}
