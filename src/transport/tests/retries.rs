use FailureKind::*;
use bytes::Bytes;
use futures::{StreamExt, stream};

use super::*;

const NOON: &str = "Tue, 01 Jan 2030 12:00:00 GMT";

/// A body that repeats `chunk` for ever.
fn endless(chunk: Bytes, gap: Duration) -> Reply {
    let chunks = stream::repeat(chunk)
        .then(move |chunk| sleep(gap).map(|()| Ok::<_, std::io::Error>(chunk)));
    reply(200, &[], Body::wrap_stream(chunks))
}

fn cut_short(status: u16) -> Reply {
    reply(
        status,
        &[],
        Body::wrap_stream(stream::iter([Ok("{"), Err(std::io::Error::other("reset"))])),
    )
}

#[tokio::test(start_paused = true)]
async fn sends_again_only_what_is_safe() {
    type Case = (fn() -> Reply, Result<u16, FailureKind>, usize, usize);
    let cases: [Case; 13] = [
        // The server's reply, the outcome, and the attempts of a read and of a write.
        (|| status(200), Ok(200), 1, 1),
        (|| status(404), Ok(404), 1, 1),
        (|| status(500), Ok(500), 1, 1),
        (|| status(502), Ok(502), 4, 1),
        (|| status(504), Ok(504), 4, 1),
        (|| reply(503, &[], r#"{"errors":{}}"#), Ok(503), 4, 1),
        (
            || Err(WireError::NeverConnected("refused".into())),
            Err(NotSent),
            4,
            4,
        ),
        (|| Err(WireError::Broke("reset".into())), Err(Broken), 4, 1),
        (|| cut_short(200), Err(Broken), 4, 1),
        (|| endless("x".into(), seconds(999)), Err(Broken), 4, 1),
        (|| endless("x".into(), seconds(1)), Err(Broken), 1, 1),
        (
            || endless(vec![0; 16 << 20].into(), seconds(0)),
            Err(TooLarge),
            1,
            1,
        ),
        (
            || reply(429, &[("retry-after", "86400")], ""),
            Err(NotSent),
            1,
            1,
        ),
    ];
    for (index, (script, expected, reads, writes)) in cases.into_iter().enumerate() {
        for (method, attempts) in [
            (Method::GET, reads),
            (Method::POST, writes),
            (Method::DELETE, writes),
        ] {
            let server = Server::new(move |_, _| script());
            assert_eq!(
                call(&server.transport(), method).await,
                expected,
                "case {index}"
            );
            assert_eq!(server.arrivals().len(), attempts, "case {index}");
            assert!(server.started.elapsed() < seconds(121));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_refused_write_is_sent_again_whole_with_our_headers() {
    let server = Server::new(|count, _| {
        if count < 6 {
            cut_short(429)
        } else {
            reply(200, &[], "done")
        }
    });
    let write = request_builder()
        .unwrap()
        .post(API)
        .header("api-version", "1")
        .body("data");
    let transport = server.transport();
    let response = transport.exec(write.build().unwrap()).await;
    assert_eq!(response.text().await.unwrap(), "done");
    let (_, last) = lock(&server.seen).remove(6);
    assert_eq!(last.body().unwrap().as_bytes().unwrap(), b"data");
    assert_eq!(last.headers()["authorization"], format!("Bearer {TOKEN}"));
    assert_eq!(last.headers()["user-agent"], "tester/1");
    assert!(!last.headers().contains_key("api-version"));
    assert!(!format!("{last:?} {transport:?}").contains(TOKEN));
}

#[tokio::test(start_paused = true)]
async fn retry_after_holds_every_request() {
    for (value, wait) in [
        ("90", 90.0),
        ("Tue, 01 Jan 2030 12:03:00 GMT", 180.0),
        ("soon", 1.0),
        ("-1", 1.0),
        ("0", 1.0),
    ] {
        let server = Server::new(move |count, _| match count {
            0 => reply(503, &[("retry-after", value), ("date", NOON)], "<html>"),
            _ => status(200),
        });
        let transport = server.transport();
        assert_eq!(call(&transport, Method::PUT).await, Ok(503));
        read_many(&transport, 1).await;
        assert!(
            (wait..wait + 2.1).contains(&server.arrivals()[1]),
            "{value}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn all_give_up_together_after_two_minutes_of_refusals() {
    let server = Server::new(|_, at| status(if at < seconds(170) { 503 } else { 200 }));
    let transport = server.transport();
    let outcomes = join_all((0..200).map(|_| call(&transport, Method::GET))).await;
    assert_eq!(outcomes, [Err(NotSent); 200]);
    assert!((120..135).contains(&server.started.elapsed().as_secs()));
    // A later request has its own two minutes.
    read_many(&transport, 1).await;
}

#[tokio::test(start_paused = true)]
async fn follows_only_a_few_redirects_of_a_read_on_the_same_origin() {
    for (method, code, location, redirects, expected, attempts) in [
        (Method::GET, 302, "/moved", 1, Ok(200), 2),
        (Method::GET, 307, "/moved", 99, Err(Rejected), 4),
        (
            Method::GET,
            302,
            "http://me:pw1@127.0.0.1:2/?pw1",
            1,
            Err(Rejected),
            1,
        ),
        (
            Method::GET,
            301,
            "https://127.0.0.1:1/",
            1,
            Err(Rejected),
            1,
        ),
        (Method::DELETE, 301, "/moved", 1, Err(Rejected), 1),
        (Method::POST, 303, "/moved", 1, Err(Broken), 1),
    ] {
        let server = Server::new(move |count, _| {
            reply(
                if count < redirects { code } else { 200 },
                &[("location", location)],
                "",
            )
        });
        let response = server.transport().exec(request(method, API)).await;
        assert_eq!(
            (outcome(&response), server.arrivals().len()),
            (expected, attempts)
        );
        assert!(!response.text().await.unwrap().contains("pw1"));
        assert!(
            lock(&server.seen)[1..]
                .iter()
                .all(|(_, sent)| sent.url().path() == "/moved")
        );
    }
}

#[tokio::test(start_paused = true)]
async fn stop_and_deadline_end_a_waiting_write_but_not_one_in_flight() {
    for (stop_after, deadline) in [(5, 999), (999, 5)] {
        for (latency, code, expected, ends) in [(0, 429, Err(Stopped), 5), (4_000, 200, Ok(200), 8)]
        {
            let server = Server::distant((latency, latency), 0, move |_, _| {
                reply(code, &[("retry-after", "60")], "")
            });
            let (transport, stop) = (server.transport(), CancellationToken::new());
            let scope = Scope::new(stop.clone(), Instant::now() + seconds(deadline));
            tokio::spawn(sleep(seconds(stop_after)).map(move |()| stop.cancel()));
            assert_eq!(scope.run(call(&transport, Method::POST)).await, expected);
            assert_eq!(
                scope.run(call(&transport, Method::POST)).await,
                Err(Stopped)
            );
            assert_eq!(
                (server.started.elapsed().as_secs(), server.arrivals().len()),
                (ends, 1)
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_scope_knows_the_server_time_at_which_its_write_left() {
    let server = Server::new(|count, _| {
        if count == 0 {
            reply(200, &[("date", NOON)], "")
        } else {
            status(200)
        }
    });
    let transport = connect(
        server,
        Limits {
            per_second: 1,
            per_minute: 1,
        },
        Budget::Alone,
    );
    let scope = Scope::new(CancellationToken::new(), Instant::now() + seconds(999));
    scope.run(read_many(&transport, 1)).await;
    assert_eq!(
        (scope.sent_at(), &*transport.server_now().to_string()),
        (None, "2030-01-01T12:00:00Z")
    );
    assert_eq!(scope.run(call(&transport, Method::POST)).await, Ok(200));
    assert!(
        scope
            .sent_at()
            .unwrap()
            .to_string()
            .starts_with("2030-01-01T12:01:00")
    );
}

#[tokio::test(start_paused = true)]
async fn a_failed_upload_is_tried_once_and_hides_its_signature() {
    for (code, kind) in [(403, Rejected), (307, Rejected), (500, Broken)] {
        let server = Server::new(move |_, _| {
            reply(code, &[], "<Code>Expired</Code><Signature>sig1</Signature>")
        });
        let failure = server
            .transport()
            .upload("http://127.0.0.1:2/o?s=sig1", "text/plain", 1, "x".into())
            .await
            .unwrap_err();
        assert_eq!((failure.kind, server.arrivals().len()), (kind, 1));
        assert!(failure.message.contains("Expired") && !failure.message.contains("sig1"));
    }
}

/// Takes a piece of the body at each pause, and after `pieces` of them goes silent.
struct SlowLine {
    pause: Duration,
    pieces: usize,
}

impl Wire for SlowLine {
    fn send(&self, mut request: Request) -> BoxFuture<'static, Reply> {
        let (pause, pieces) = (self.pause, self.pieces);
        let mut body = Response::from(http::Response::new(request.body_mut().take().unwrap()));
        async move {
            for _ in 0..pieces {
                sleep(pause).await;
                if body.chunk().await.unwrap().is_none() {
                    return status(200);
                }
            }
            std::future::pending().await
        }
        .boxed()
    }
}

#[tokio::test(start_paused = true)]
async fn an_upload_may_be_slow_but_not_silent() {
    for (pieces, expected, took) in [(99, Ok(()), 17 * 50), (2, Err(Broken), 2 * 50 + 60)] {
        let pause = seconds(50);
        let transport = connect(SlowLine { pause, pieces }, Limits::default(), Budget::Alone);
        let (body, started) = (vec![0; 1 << 20], Instant::now());
        let put = transport.upload("http://127.0.0.1:2/o", "text/plain", 1 << 20, body.into());
        assert_eq!(put.await.map_err(|failure| failure.kind), expected);
        assert_eq!(started.elapsed(), seconds(took));
    }
}
