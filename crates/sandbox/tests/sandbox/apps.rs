use cloider_sandbox::{AppActivity, Config, Sandbox};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::client::{Client, NONE, column, string, with};

/// The body that creates an app from an image.
pub fn from_image(client: &Client, changes: Value) -> Value {
    let login =
        json!({ "image": "example.com/private/shop:1", "username": "ci", "password": "secret" });
    let token = &client.ok("POST /apps/source/image", login)["token"];
    with(
        json!({ "app_name": "shop", "port": 80, "source_token": token }),
        changes,
    )
}

fn stage_git(client: &Client, provider: &str, branch: &str) -> String {
    let connections = format!("/git/{provider}/installations");
    let connection = string(&client.get(&connections)["installations"][0]["hashed_id"]);
    let repository = &client.get(&format!("{connections}/{connection}/repos"))["repos"][1];
    let mut body = json!({ "installation_hashed_id": connection, "repo_full_name": repository["full_name"], "branch": branch });
    if provider == "gitlab" {
        body["project_id"] = repository["id"].clone();
    }
    string(&client.ok(&format!("POST /apps/source/{provider}"), body)["token"])
}

pub fn image_tour(client: &Client) {
    let variables = json!([{ "key": "KEY", "value": "hidden", "secret": true }]);
    let id = client.ready(
        "/apps",
        from_image(client, json!({ "env_vars": variables })),
    );
    let (path, sandbox) = (format!("/apps/{id}"), &client.sandbox);
    let builds = || column(&client.get(&format!("{path}/builds")), "status");
    assert_eq!(client.get("/registry/projects")[0]["apps"], true);
    assert_eq!(client.get(&format!("{path}/env"))[0]["value"], NONE);
    client.ok(
        &format!("PUT {path}/env"),
        json!({ "env_vars": [{ "key": "KEY", "value": null, "secret": true }] }),
    );
    assert_eq!(client.get(&format!("{path}/env/value?key=KEY")), "hidden");

    let settings = json!({ "port": 81, "compute_mode": "fixed", "replicas": 2 });
    assert_eq!(
        client.ok(&format!("PUT {path}/settings"), settings.clone())["applied"],
        "redeploy"
    );
    sandbox.settle();
    assert_eq!(
        client.ok(&format!("PUT {path}/settings"), json!({ "port": 81 }))["applied"],
        "none"
    );
    assert_eq!(
        column(&client.get(&format!("{path}/replicas")), "ready"),
        json!([true, true])
    );

    client.refused(
        &format!("POST {path}/builds/image"),
        json!({}),
        400,
        "already running the image",
    );
    let digest = sandbox.move_image_tag("example.com/private/shop", "1");
    client.ok(&format!("POST {path}/builds/image"), json!({}));
    client.refused(
        &format!("PUT {path}/settings"),
        settings.clone(),
        400,
        "This app is building,",
    );
    sandbox.settle();
    let broken = json!({ "image": "example.com/private/shop", "tag": "broken", "username": "ci" });
    let build = string(&client.ok(&format!("PUT {path}/image"), broken)["build"]["hashed_id"]);
    sandbox.settle();
    assert_eq!(builds(), json!(["Failed", "Ready", "Superseded"]));
    assert!(
        string(&client.get(&format!("{path}/builds/{build}/logs"))).contains("--- app output ---")
    );
    let app = client.get(&path);
    assert_eq!(
        (&app["status"], &app["version"]),
        (&json!("Ready"), &json!("2"))
    );
    assert!(string(&app["image_ref"]).ends_with(&digest));
    assert_eq!(sandbox.registry_password(&id).unwrap(), "secret");

    for (action, status) in [
        ("restart", "Ready"),
        ("pause", "Paused"),
        ("resume", "Ready"),
    ] {
        client.ok(&format!("POST {path}/{action}"), NONE);
        sandbox.settle();
        assert_eq!(client.get(&format!("{path}/status")), status);
    }
    assert_eq!(
        sandbox.app_activity(&id).unwrap(),
        AppActivity {
            builds: 3,
            redeploys: 1,
            restarts: 2
        }
    );
    client.ok(&format!("POST {path}/builds/{build}/retry"), NONE);
    client.ok(&format!("DELETE {path}"), NONE);
    assert_eq!(builds()[0], "Canceled");
    sandbox.settle();
    assert_eq!(client.get("/apps"), json!([]));
}

pub fn git_tour(client: &Client) {
    let [token, ..] =
        ["gitlab", "github", "bitbucket"].map(|provider| stage_git(client, provider, "main"));
    let body = json!({ "app_name": "web", "port": 80, "source_token": token });
    client.refused("POST /apps", body.clone(), 400, "still being fetched");
    client.sandbox.settle();
    assert_eq!(
        client.get(&format!("/apps/source/{token}"))["git"]["repo_full_name"],
        "acme/web"
    );
    client
        .sandbox
        .fail_next_build("Image build failed", "no space");
    let path = format!("/apps/{}", client.ready("/apps", body));
    let build = &client.get(&format!("{path}/builds"))[0];
    assert_eq!(
        (&client.get(&path)["status"], &build["message"]),
        (&json!("Failed"), &json!("Image build failed"))
    );
    assert_eq!(
        client.ok(
            &format!("POST {path}/builds/{}/retry", string(&build["hashed_id"])),
            NONE
        )["attempt"],
        2
    );
    client.sandbox.settle();

    client.ok(
        &format!("PUT {path}/git"),
        json!({ "branch": "broken", "auto_deploy": false }),
    );
    for list in ["build-env", "build-args"] {
        assert_eq!(
            client.ok(
                &format!("PUT {path}/{list}"),
                json!({ "env_vars": [{ "key": "A", "value": list }] })
            )["applied"],
            "build"
        );
        client.sandbox.settle();
        assert_eq!(
            client.get(&format!("{path}/{list}"))[0]["value"],
            client.get(&format!("{path}/{list}/value?key=A"))
        );
    }
    assert_eq!(
        client.ok(
            &format!("PUT {path}/settings"),
            json!({ "port": 80, "start_command": "serve" })
        )["applied"],
        "build"
    );
    client.sandbox.settle();
    assert_eq!(
        client.ok(&format!("POST {path}/builds/git"), NONE)["status"],
        "Pending"
    );
    client.sandbox.settle();
    assert_eq!(client.get(&format!("{path}/builds"))[0]["status"], "Failed");
    assert_eq!(client.get(&path)["version"], "4");
}

#[test]
fn a_create_can_half_succeed() {
    let client = Client::new();
    let body = from_image(
        &client,
        json!({ "env_vars": [{ "key": "A", "value": "1" }] }),
    );
    client.sandbox.fail_next_app_env();
    let created = client.ok("POST /apps", body.clone());
    assert!(created["env_error"].is_string());
    assert_eq!(
        client.get(&format!("/apps/{}/env", string(&created["hashed_id"]))),
        json!([])
    );

    client.sandbox.fail_next_app_start();
    let id =
        string(&client.refused("POST /apps", body, 400, "App created but")["data"]["hashed_id"]);
    assert_eq!(
        client.sandbox.requests().pop().unwrap().created.as_ref(),
        Some(&id)
    );
    assert_eq!(client.get(&format!("/apps/{id}/status")), "Failed");
}

#[test]
fn a_source_can_be_unavailable() {
    let client = Client::new();
    client.sandbox.fail_next_staging("Too large");
    let token = stage_git(&client, "github", "main");
    client.sandbox.settle();
    assert_eq!(
        client.get(&format!("/apps/source/{token}"))["status"],
        "Unavailable"
    );
    client.refused(
        "POST /apps",
        json!({ "app_name": "web", "port": 80, "source_token": token }),
        400,
        "Too large",
    );
}

#[test]
fn bad_apps_are_refused() {
    let client = Client::new();
    for (changes, message) in [
        (json!({ "port": 0 }), "App port must not be empty"),
        (json!({ "app_name": "a".repeat(51) }), "exceed 50"),
        (
            json!({ "replicas": 6 }),
            "Maximum replicas must be between the minimum and 20",
        ),
        (
            json!({ "compute_mode": "autoscaling", "cpu_threshold": 0, "memory_threshold": 0 }),
            "Set a CPU threshold",
        ),
        (json!({ "env_vars": [{ "key": "1A" }] }), "env_vars.1A"),
        (
            json!({ "build_args": [{ "key": "A" }] }),
            "takes no build arguments",
        ),
        (
            json!({ "port": 0, "schedule": "0 0 30 2 *" }),
            "This schedule never runs",
        ),
        (
            json!({ "port": 0, "schedule": "60 * * * *" }),
            "between 0 and 59",
        ),
        (json!({ "port": 0, "schedule": "* * *" }), "five fields"),
    ] {
        client.refused("POST /apps", from_image(&client, changes), 400, message);
    }
    for (source, message) in [
        (
            json!({ "image": "example.com/private/shop" }),
            "does not exist or is private",
        ),
        (
            json!({ "image": "nginx", "tag": "missing" }),
            "nginx has no tag missing.",
        ),
        (
            json!({ "image": "nginx", "username": "ci", "password": "wrong" }),
            "refused this login",
        ),
    ] {
        client.refused("POST /apps/source/image", source, 400, message);
    }
}

#[test]
fn a_cron_job_knows_its_next_run() {
    let friday: Timestamp = "2027-01-01T10:07:00Z".parse().unwrap();
    let client = Client::of(Sandbox::new(Config {
        epoch: Some(friday.try_into().unwrap()),
        ..Config::default()
    }));
    for (schedule, next) in [
        ("*/30 * * * *", "2027-01-01T10:30:00Z"),
        ("@monthly", "2027-02-01T00:00:00Z"),
        ("0 9 * * MON-WED", "2027-01-04T09:00:00Z"),
        ("0 0 20 * 0", "2027-01-03T00:00:00Z"),
        ("0 0 29 feb *", "2028-02-29T00:00:00Z"),
    ] {
        let mut body = from_image(&client, json!({ "schedule": schedule }));
        body.as_object_mut().unwrap().remove("port");
        let id = client.ready("/apps", body);
        assert_eq!(client.get(&format!("/apps/{id}"))["next_run_at"], next);
    }
}

#[test]
fn a_failed_restart_leaves_the_old_replicas_serving() {
    let client = Client::new();
    let path = format!(
        "/apps/{}",
        client.ready("/apps", from_image(&client, json!({})))
    );
    let replicas = |field| column(&client.get(&format!("{path}/replicas")), field);
    let restart = || {
        client.ok(&format!("POST {path}/restart"), NONE);
        client.sandbox.settle();
        assert_eq!(client.get(&path)["status"], "Ready");
    };
    let first = replicas("name");

    client.sandbox.fail_next_rollout("Out of memory", false);
    restart();
    assert_eq!(replicas("name"), first);

    client.sandbox.fail_next_rollout("Out of memory", true);
    restart();
    assert_eq!(replicas("ready"), json!([true, true, false]));
    assert_eq!(replicas("message")[2], "Out of memory");

    restart();
    assert_eq!(replicas("ready"), json!([true, true]));
    assert_ne!(replicas("name")[0], first[0]);
}

#[test]
fn a_new_port_takes_an_image_with_a_fixed_one_down_until_another_deploys() {
    let client = Client::new();
    let path = format!(
        "/apps/{}",
        client.ready("/apps", from_image(&client, json!({})))
    );
    let outcome = |line: String, body| {
        client.ok(&line, body);
        client.sandbox.settle();
        let newest = client.get(&format!("{path}/builds"))[0]["status"].take();
        json!([client.get(&path)["status"], newest])
    };
    let deploy = |tag| outcome(format!("POST {path}/builds/image"), json!({ "tag": tag }));
    assert_eq!(deploy("port-80"), json!(["Ready", "Ready"]));
    assert_eq!(deploy("port-90"), json!(["Ready", "Failed"]));
    let moved = outcome(format!("PUT {path}/settings"), json!({ "port": 90 }));
    assert_eq!(moved[0], "Failed");
    assert_eq!(deploy("needs-TOKEN"), json!(["Failed", "Failed"]));
    assert_eq!(deploy("port-90"), json!(["Ready", "Ready"]));
}

#[test]
fn an_app_follows_what_happens_at_its_git_provider() {
    let client = Client::new();
    let (sandbox, token) = (&client.sandbox, stage_git(&client, "github", "main"));
    sandbox.settle();
    let body = json!({ "app_name": "web", "port": 80, "source_token": token });
    let path = format!("/apps/{}", client.ready("/apps", body));

    sandbox.rename_repository("acme/web", "acme/site").unwrap();
    assert_eq!(client.get(&path)["repo_full_name"], "acme/web");
    sandbox.push_to_repository("acme/site").unwrap();
    sandbox.settle();
    let app = client.get(&path);
    assert_eq!(
        json!([app["repo_full_name"], app["version"], app["builder"]]),
        json!(["acme/site", "2", "buildpacks"])
    );

    sandbox.reconnect_git("github");
    assert_eq!(client.get(&path)["git_connected"], false);
    client.refused(&format!("POST {path}/builds/git"), NONE, 400, "is gone");

    sandbox.truncate_repositories(2);
    let connections = "/git/github/installations";
    let connection = string(&client.get(connections)["installations"][0]["hashed_id"]);
    let list = client.get(&format!("{connections}/{connection}/repos"));
    assert_eq!(list["truncated"], true);
    assert_eq!(
        column(&list["repos"], "full_name"),
        json!(["acme/api", "acme/site"])
    );
}
