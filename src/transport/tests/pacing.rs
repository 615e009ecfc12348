use std::fs;

use tempfile::TempDir;
use tokio::time::timeout;

use super::*;
use crate::credentials::Environment;

fn respects_both_windows(server: &Server) -> bool {
    let arrivals = server.arrivals();
    let apart = |count: usize, length| {
        arrivals
            .windows(count + 1)
            .all(|run| run[count] - run[0] > length)
    };
    apart(10, 1.0) && apart(100, 60.0)
}

fn sharing(server: &Arc<Server>, path: &std::path::Path) -> Transport {
    connect(
        server.clone(),
        Limits::default(),
        Budget::Shared(path.to_owned()),
    )
}

#[tokio::test(start_paused = true)]
async fn bursts_in_order_while_the_minute_lasts() {
    let server = Server::new(|_, _| status(200));
    let transport = server.transport();
    let reads = (0..101).map(|index| {
        let transport = transport.clone();
        tokio::spawn(async move {
            transport
                .exec(request(Method::GET, &format!("{API}?{index}")))
                .await
        })
    });
    join_all(reads).await;
    let arrivals = server.arrivals();
    assert!(
        arrivals[9] < 0.1 && arrivals[99] < 9.5 && (60.0..60.2).contains(&arrivals[100]),
        "{arrivals:?}"
    );
    for (position, (_, sent)) in lock(&server.seen).iter().enumerate() {
        assert_eq!(
            sent.url().query().unwrap().parse::<usize>().unwrap() / 10,
            position / 10
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_sliding_window_never_has_cause_to_refuse() {
    for seed in 0..30 {
        let server = Server::distant((0, 30 * seed), seed, |_, _| status(200));
        read_many(&server.transport(), 230).await;
        assert!(respects_both_windows(&server), "seed {seed}");
    }
}

#[tokio::test(start_paused = true)]
async fn finishes_under_a_leaky_bucket_with_few_refusals() {
    for (burst, refusal, per_minute) in [
        (5.0, 429, 100.0),
        (2.0, 503, 100.0),
        (20.0, 429, 100.0),
        (5.0, 503, 50.0),
    ] {
        let (mut level, mut last) = (0.0_f64, 0.0);
        let server = Server::distant((5, 60), 1, move |_, at| {
            level = (level - (at.as_secs_f64() - last) * per_minute / 60.0).max(0.0);
            last = at.as_secs_f64();
            let fits = level + 1.0 <= burst;
            level += f64::from(fits);
            status(if fits { 200 } else { refusal })
        });
        read_many(&server.transport(), 300).await;
        let refusals = server.arrivals().len() - 300;
        let slowness = server.started.elapsed().as_secs_f64() / (300.0 * 60.0 / per_minute);
        println!(
            "burst {burst} at {per_minute}/min: {refusals} refusals, {slowness:.2} of the ideal time"
        );
        assert!(refusals <= 30 && slowness < 1.35);
    }
}

#[tokio::test(start_paused = true)]
async fn full_speed_returns_after_a_refusal() {
    let server = Server::new(|count, _| status(if count == 0 { 429 } else { 200 }));
    let transport = server.transport();
    read_many(&transport, 1).await;
    for (rest, expected) in [(0, 5.0..7.0), (90, 0.0..0.1)] {
        sleep(seconds(rest)).await;
        let started = Instant::now();
        read_many(&transport, 10).await;
        assert!(expected.contains(&started.elapsed().as_secs_f64()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_dropped_waiter_costs_nothing() {
    let server = Server::new(|_, _| status(200));
    let transport = server.transport();
    read_many(&transport, 100).await;
    assert!(
        timeout(seconds(5), read_many(&transport, 100))
            .await
            .is_err()
    );
    read_many(&transport, 100).await;
    assert_eq!(server.arrivals().len(), 200);
    assert!(server.started.elapsed() < seconds(70));
}

#[tokio::test(start_paused = true)]
async fn aliases_and_later_runs_share_one_budget() {
    let cache = TempDir::new().unwrap();
    let path = cache.path().join("new/budget.json");
    let server = Server::distant((5, 200), 3, |_, _| status(200));
    let run = async || read_many(&sharing(&server, &path), 45).await;
    tokio::join!(run(), run(), run());
    run().await;
    assert!(respects_both_windows(&server));
    assert!(server.started.elapsed() < seconds(80));
}

#[tokio::test(start_paused = true)]
async fn a_refusal_slows_other_processes_too() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let server = Server::new(|count, _| {
        reply(
            if count == 0 { 503 } else { 200 },
            &[("retry-after", "20")],
            "",
        )
    });
    assert_eq!(
        call(&sharing(&server, file.path()), Method::POST).await,
        Ok(503)
    );
    read_many(&sharing(&server, file.path()), 1).await;
    assert!(server.arrivals()[1] > 19.9);
}

#[tokio::test(start_paused = true)]
async fn an_unusable_file_neither_fails_nor_delays_a_run() {
    let cache = TempDir::new().unwrap();
    let path = |name| cache.path().join(name);
    let future = format!(
        r#"{{"counted":[{0}],"not_before":{0},"refused_at":{0},"spacing":{0}}}"#,
        u64::MAX
    );
    for (name, content) in [
        ("cut", r#"{"counted":[1,"#),
        ("foreign", &"x".repeat(99_999)),
        ("future", &future),
    ] {
        fs::write(path(name), content).unwrap();
    }
    fs::create_dir(path("directory")).unwrap();
    let held = fs::File::create(path("locked")).unwrap();
    held.lock().unwrap();
    for name in [
        "cut",
        "foreign",
        "future",
        "directory",
        "locked",
        "cut/unwritable",
    ] {
        let server = Server::new(|_, _| status(200));
        read_many(&sharing(&server, &path(name)), 25).await;
        assert!(
            respects_both_windows(&server) && server.started.elapsed() < seconds(3),
            "{name}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn huge_limits_neither_wait_nor_touch_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let server = Server::new(|_, _| status(200));
    let limits = Limits {
        per_second: 100_000,
        per_minute: u32::MAX,
    };
    read_many(
        &connect(server.clone(), limits, Budget::Shared(file.path().into())),
        2_000,
    )
    .await;
    assert!(server.started.elapsed() < seconds(1));
    assert_eq!(fs::read(file.path()).unwrap(), b"");
}

#[test]
fn each_host_and_port_has_its_own_budget() {
    assert_eq!(
        Budget::for_api("https://a.invalid/api"),
        Budget::for_api("https://A.invalid:443")
    );
    if let Some(cache) = dirs::cache_dir() {
        let expected = cache.join("terraform-provider-cloider/budget-___1_-81.json");
        assert_eq!(
            Budget::for_api("http://[::1]:81/api"),
            Budget::Shared(expected)
        );
    }
}

#[test]
fn limits_come_from_the_environment() {
    let limits = |value| {
        Limits::from_env(&Environment::default().with("CLOIDER_REQUESTS_PER_MINUTE", value))
    };
    for (value, per_minute) in [("", 100), (" 50\r\n", 50), ("99999999999", u32::MAX)] {
        assert_eq!(
            limits(value),
            Ok(Limits {
                per_second: 10,
                per_minute
            })
        );
    }
    for value in ["0", "-1", "1.5", "fast"] {
        assert!(
            limits(value)
                .unwrap_err()
                .detail
                .starts_with("CLOIDER_REQUESTS_PER_MINUTE is")
        );
    }
}
