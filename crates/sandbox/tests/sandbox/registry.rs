use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::client::{Client, NONE, column, string, with};

fn project(client: &Client) -> (String, String) {
    let id = client.ready("/registry/projects", json!({ "name": "shop" }));
    (format!("/registry/projects/{id}"), id)
}

fn selecting(tags: &[&str]) -> Value {
    json!({ "repositories": { "match": "matching", "patterns": ["**"] }, "tags": { "match": "matching", "patterns": tags } })
}

pub fn tour(client: &Client) {
    assert_eq!(
        client.get("/registry/projects/options")["max_storage_limit_gi"],
        20
    );
    client.refused(
        "POST /registry/tokens",
        json!({ "label": "ci", "all_projects": true }),
        400,
        "Choose a project that is ready",
    );
    client.refused(
        "POST /registry/projects",
        json!({ "name": "cloider-x" }),
        400,
        "Project name is reserved",
    );
    let (path, id) = project(client);
    assert_eq!(
        client.get("/registry/projects")[0]["url"],
        "registry.cloider.com/shop"
    );
    client.refused(
        &format!("PUT {path}/settings"),
        json!({ "public": true }),
        400,
        "between 1 and 20 GB",
    );
    assert_eq!(
        client.ok(
            &format!("PUT {path}/settings"),
            json!({ "public": true, "storage_limit_gi": 9 })
        )["public"],
        true
    );

    let token = &client.ok(
        "POST /registry/tokens",
        json!({ "label": "ci", "all_projects": true, "expires_in_days": 2 }),
    )["token"];
    let time = |field: &str| string(&token[field]).parse::<Timestamp>().unwrap();
    assert_eq!(
        time("expires_at"),
        time("created_at") + Duration::from_secs(2 * 86400)
    );
    assert_eq!(token["username"], client.get(&path)["username"]);
    let token = format!("/registry/tokens/{}", string(&token["hashed_id"]));
    assert_eq!(
        client.ok(
            &format!("PUT {token}"),
            json!({ "label": "ci", "projects": [id] })
        )[0]["projects"],
        json!([id])
    );

    client.ok(&format!("DELETE {path}"), NONE);
    assert_eq!(client.get(&format!("{path}/status")), "Terminating");
    client.refused(
        &format!("DELETE {path}"),
        NONE,
        400,
        "already being deleted",
    );
    assert_eq!(client.get("/registry/tokens")[0]["projects"], json!([]));
    assert_eq!(client.ok(&format!("DELETE {token}"), NONE), json!([]));
}

pub fn retention_tour(client: &Client) {
    let (path, id) = project(client);
    let digests = ["release", "v1", "v2"].map(|tag| {
        client
            .sandbox
            .push_artifact(&id, "team/api", &[tag])
            .unwrap()
    });
    client.ok(&format!("POST {path}/immutability"), selecting(&["rel*"]));
    assert_eq!(
        client.get(&format!("{path}/repositories"))["repositories"][0]["artifact_count"],
        3
    );
    let artifacts = |query: &str| {
        column(
            &client.get(&format!("{path}/artifacts?repository=team/api{query}"))["artifacts"],
            "digest",
        )
    };
    assert_eq!(artifacts("&page=2&page_size=2"), json!([digests[0]]));

    let runs = format!("{path}/retention/runs");
    client.refused(
        &format!("POST {runs}"),
        json!({}),
        400,
        "Add a retention rule",
    );
    let rule = with(
        selecting(&["v?"]),
        json!({ "keep": "latest_pushed", "count": 1 }),
    );
    client.refused(
        &format!("PUT {path}/retention/rules"),
        json!({ "rules": [rule, rule] }),
        400,
        "Two of the rules are the same",
    );
    client.ok(
        &format!("PUT {path}/retention/rules"),
        json!({ "rules": [rule] }),
    );
    client.ok(
        &format!("PUT {path}/retention/schedule"),
        json!({ "every": "weekly", "minute": 5, "hour": 3, "weekday": 1 }),
    );
    assert_eq!(
        client.get(&format!("{path}/retention"))["schedule"]["cron"],
        "0 5 3 * * 1"
    );

    for (dry_run, left) in [
        (true, json!([digests[2], digests[1], digests[0]])),
        (false, json!([digests[2], digests[0]])),
    ] {
        client.ok(&format!("POST {runs}"), json!({ "dry_run": dry_run }));
        client.refused(&format!("POST {runs}"), json!({}), 400, "already running");
        client.sandbox.settle();
        assert_eq!(client.get(&runs)["runs"][0]["status"], "succeeded");
        assert_eq!(artifacts(""), left);
        let run = format!("{runs}/{}", client.get(&runs)["runs"][0]["id"]);
        let task = &client.get(&run)["tasks"][0];
        assert_eq!((&task["total"], &task["retained"]), (&json!(3), &json!(2)));
        let images = &client.get(&format!("{run}/tasks/{}", task["id"]))["images"];
        assert_eq!(
            column(images, "result"),
            json!(["immutable", "deleted", "kept"])
        );
    }

    let delete = |what: &str| format!("POST {path}/{what}/delete");
    let repository = json!({ "repository": "team/api" });
    let image = with(repository.clone(), json!({ "digest": digests[2] }));
    client.refused(
        &delete("repositories"),
        repository,
        400,
        "immutability rule protects",
    );
    client.ok(&delete("tags"), with(image.clone(), json!({ "tag": "v2" })));
    assert_eq!(artifacts(""), json!([digests[2], digests[0]]));
    client.ok(&delete("artifacts"), image.clone());
    client.refused(&delete("artifacts"), image, 404, "doesn't exist any more");

    client.sandbox.advance(Duration::from_secs(1));
    client.sandbox.push_artifact(&id, "web", &["v1"]).unwrap();
    let repositories = &client.get(&format!("{path}/repositories"))["repositories"];
    assert_eq!(column(repositories, "name"), json!(["web", "team/api"]));
    client.ok(&delete("repositories"), json!({ "repository": "web" }));
    assert_eq!(
        client.get(&format!("{path}/summary"))["repository_count"],
        1
    );
}

#[test]
fn support_can_set_a_schedule_and_outsiders_can_lock_the_policies() {
    let client = Client::new();
    let (path, id) = project(&client);
    let schedule = format!("PUT {path}/retention/schedule");
    client
        .sandbox
        .set_custom_schedule(&id, "0 0 1 1 * *")
        .unwrap();
    let kept = client.ok(&schedule, json!({ "every": "custom" }));
    assert_eq!(kept["schedule"]["cron"], "0 0 1 1 * *");

    client.sandbox.change_policies_outside(&id).unwrap();
    client.refused(
        &schedule,
        json!({ "every": "none" }),
        400,
        "outside the dashboard",
    );
    client.refused(
        &format!("GET {path}/retention"),
        NONE,
        400,
        "outside the dashboard",
    );
}

pub fn immutability_tour(client: &Client) {
    let (path, _) = project(client);
    let rules = format!("{path}/immutability");
    let rule = format!(
        "{rules}/{}",
        client.ok(&format!("POST {rules}"), selecting(&["v*", "stable"]))["rules"][0]["id"]
    );
    client.refused(
        &format!("POST {rules}"),
        selecting(&["stable", "v*"]),
        400,
        "already has a rule like this one",
    );
    client.refused(
        &format!("POST {rules}"),
        selecting(&["a/b"]),
        400,
        "isn't a valid pattern",
    );
    assert_eq!(
        client.ok(&format!("PUT {rule}"), selecting(&["**"]))["immutable_tags"],
        true
    );
    assert_eq!(
        client.ok(&format!("DELETE {rule}"), NONE)["immutable_tags"],
        false
    );
    client.refused(
        &format!("DELETE {rule}"),
        NONE,
        404,
        "It doesn't exist any more",
    );
    for (on, count) in [(true, 1), (true, 1), (false, 0)] {
        client.ok(
            &format!("PUT {path}/immutable-tags"),
            json!({ "immutable_tags": on }),
        );
        assert_eq!(client.get(&rules)["rules"].as_array().unwrap().len(), count);
    }
}

#[test]
fn patterns_can_come_back_reversed() {
    let client = Client::reading("reverse-order");
    let saved = client.ok(
        &format!("POST {}/immutability", project(&client).0),
        selecting(&["a", "b"]),
    );
    assert_eq!(saved["rules"][0]["tags"]["patterns"], json!(["b", "a"]));
}
