//! Commands, the runs of cron jobs, and deploy hooks.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use cloider_sandbox::Script;
use serde_json::{Value, json};

use crate::apps::from_image;
use crate::client::{Client, NONE, column, string};
use crate::{clusters, databases};

/// The names and data of a stream's events.
fn events(stream: &Value) -> Vec<(String, String)> {
    let event = |block: &str| {
        let field = |name| {
            block
                .lines()
                .filter_map(|line| line.strip_prefix(name))
                .collect::<Vec<_>>()
        };
        (field("event: ").concat(), field("data: ").join("\n"))
    };
    let stream = string(stream);
    let blocks = stream.split_terminator("\n\n");
    blocks
        .filter(|block| !block.starts_with(':'))
        .map(event)
        .collect()
}

fn summary(stream: &Value) -> String {
    let each = events(stream)
        .into_iter()
        .map(|(name, data)| format!("{name}={data}"));
    each.collect::<Vec<_>>().join(" ")
}

fn cron_job(client: &Client) -> String {
    let mut body = from_image(client, json!({ "schedule": "@daily" }));
    body.as_object_mut().unwrap().remove("port");
    format!("/apps/{}", client.ready("/apps", body))
}

pub fn exec_tour(client: &Client) {
    let sandbox = &client.sandbox;
    let cluster = client.ready("/clusters", clusters::named("web"));
    let database = client.ready("/databases", databases::orders());
    let app = client.ready("/apps", from_image(client, json!({})));
    let exec = |path: &str, id: &str, body| client.ok(&format!("POST /{path}/{id}/exec"), body);
    let list = json!({ "command": ["ls"] });

    sandbox.script_exec(Script::error("No shell").matching("DROP").always());
    sandbox.script_exec(Script::exit(3).stderr("größer"));
    let mut got = events(&exec("clusters", &cluster, list.clone()));
    assert_eq!(
        got.split_off(2),
        [("exit".into(), "3".into()), ("end".into(), "1".into())]
    );
    let chunks: Vec<_> = got
        .iter()
        .map(|(_, data)| BASE64_STANDARD.decode(data).unwrap())
        .collect();
    assert!(str::from_utf8(&chunks[0]).is_err());
    assert_eq!(chunks.concat(), "größer".as_bytes());
    assert_eq!(summary(&exec("apps", &app, list.clone())), "exit=0 end=1");
    for body in [
        json!({ "command": ["DROP", "x"] }),
        json!({ "stdin": BASE64_STANDARD.encode("DROP x") }),
    ] {
        assert_eq!(
            summary(&exec("databases", &database, body)),
            "error=No shell end=1"
        );
    }
    sandbox.script_exec(Script::exit(0).taking(Duration::from_secs(601)));
    assert_eq!(
        summary(&exec("apps", &app, list.clone())),
        "timeout=600 end=1"
    );

    let line = format!("POST /apps/{app}/exec");
    let replica = &client.get(&format!("/apps/{app}/replicas"))[0]["name"];
    client.ok(&line, json!({ "command": ["ls"], "replica": replica }));
    client.refused(
        &line,
        json!({ "command": ["ls"], "replica": "x" }),
        409,
        "no running replica named x",
    );
    client.refused(&line, json!({ "command": ["a\0"] }), 400, "NUL");
    client.refused(
        &format!("POST /databases/{database}/exec"),
        json!({}),
        400,
        "Give a query",
    );
    client.ok(&format!("POST /clusters/{cluster}/pause"), NONE);
    client.refused(
        &format!("POST /clusters/{cluster}/exec"),
        list,
        409,
        "paused",
    );
}

pub fn runs_tour(client: &Client) {
    let path = cron_job(client);
    let (start, runs) = (format!("POST {path}/runs"), || {
        client.get(&format!("{path}/runs"))
    });
    client
        .sandbox
        .script_run(Script::exit(2).stdout("a\nb\n").stderr("c\n"));
    let name = string(&client.ok(&start, NONE)["name"]);
    let log = |more: &str| summary(&client.get(&format!("{path}/logs/stream?run={name}{more}")));
    client.refused(&start, NONE, 409, "still going");
    assert_eq!(column(&runs(), "exit_code"), json!([null]));
    assert_eq!(log("&follow=false"), "reset=1 =a\nb end=1");
    assert_eq!(log(""), "reset=1 =a\nb =c end=1");
    client.sandbox.settle();
    assert_eq!(column(&runs(), "exit_code"), json!([2]));

    for _ in 0..6 {
        client.ok(&start, NONE);
        client.sandbox.settle();
    }
    client.ok(&start, NONE);
    client.ok(&format!("POST {path}/pause"), NONE);
    assert_eq!(
        column(&runs(), "exit_code"),
        json!([null, 0, 0, 0, 0, 0, 2])
    );
    assert_eq!(runs()[0]["status"], "Failed");
    client.refused(&start, NONE, 409, "paused");
}

pub fn hook_tour(client: &Client) {
    let path = cron_job(client);
    let hook = |end: &str| {
        let url = string(&client.ok(&format!("POST {path}/deploy-hook{end}"), NONE)["url"]);
        format!("POST {}", url.split_once("/api").unwrap().1)
    };
    let anyone = Client {
        token: String::new(),
        ..Client::of(client.sandbox.clone())
    };
    let first = hook("");
    assert_eq!(hook(""), first);
    assert_eq!(anyone.ok(&first, NONE)["deployed"], false);
    anyone.refused(&format!("{first}?tag=missing"), NONE, 422, "errors");
    assert_eq!(
        anyone.expect(&first, &json!({ "tag": "2" }), 202)["version"],
        "2"
    );
    anyone.refused(&first, NONE, 409, "can't be deployed");
    client.sandbox.settle();
    assert_eq!(client.get(&path)["image_tag"], "2");

    let second = hook("/rotate");
    anyone.refused(&first, NONE, 404, "Not Found");
    anyone.ok(&second, NONE);
    let logged = client.sandbox.requests().pop().unwrap().to_string();
    assert!(
        !logged.contains(second.rsplit('/').next().unwrap()),
        "{logged}"
    );
}
