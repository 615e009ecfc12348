//! The styles in which documents page, wrap and name things.

use cloider_sandbox::{Document, Sandbox};
use serde_json::{Value, json};

use super::{client, held, key};
use crate::client::{Client, NONE, column, request, string};

fn with_five_keys() -> Client {
    let client = client();
    for name in ["e", "d", "c", "b", "a"] {
        key(&client, name);
    }
    client
}

fn names(list: &Value) -> String {
    let names = column(list, "key_name");
    names.as_array().unwrap().iter().map(string).collect()
}

#[test]
fn lists_are_paged_by_number_and_by_offset() {
    let client = with_five_keys();
    for (query, shown, next, last) in [
        ("", "ab", json!(2), 3),
        ("page=3", "e", NONE, 3),
        ("page=9", "", NONE, 3),
        ("page=1&per_page=50", "abcde", NONE, 1),
    ] {
        let page = client.get(&format!("/numbered/keys?{query}"));
        assert_eq!((&*names(&page["keys"]), &page["total"]), (shown, &json!(5)));
        assert_eq!(
            page["meta"],
            json!({ "next_page": next, "last_page": last })
        );
    }
    client.refused("GET /numbered/keys?per_page=51", NONE, 400, "at most 50");
    let page = client.get("/offset/keys?offset=3");
    assert_eq!(
        (&*names(&page["data"]), &page["total_count"]),
        ("de", &json!(5))
    );
}

#[test]
fn a_cursor_outlives_the_object_that_it_follows() {
    let client = with_five_keys();
    let first = client.get("/cursor/keys");
    assert_eq!(
        (&*names(&first["items"]), &first["has_more"]),
        ("ab", &json!(true))
    );
    let last = string(&first["items"][1]["hashed_id"]);
    client.expect(&format!("DELETE /trial/keys/{last}"), &NONE, 204);
    let rest = client.get(&format!(
        "/cursor/keys?limit=3&cursor={}",
        string(&first["next_cursor"])
    ));
    assert_eq!(names(&rest["items"]), "cde");
    assert_eq!(
        [&rest["has_more"], &rest["next_cursor"]],
        [&json!(false), &NONE]
    );
    client.refused(
        "GET /cursor/keys?cursor=other",
        NONE,
        400,
        "No page has this token",
    );
}

#[test]
fn a_link_header_leads_through_the_pages() {
    let client = with_five_keys();
    let (mut next, mut pages) = (Some("/linked/keys".to_owned()), Vec::new());
    while let Some(path) = next {
        let answer = client.raw(request(&client.token, &format!("GET {path}"), &NONE));
        pages.push(names(&serde_json::from_slice(answer.body()).unwrap()));
        next = answer.headers().get("link").map(|link| {
            let path = link.to_str().unwrap().strip_prefix("<http://127.0.0.1/api");
            path.unwrap()
                .strip_suffix(">; rel=\"next\"")
                .unwrap()
                .to_owned()
        });
    }
    assert_eq!(pages, ["ab", "cd", "e"]);
}

#[test]
fn the_conventions_can_page_by_names_that_suggest_nothing() {
    let document = "
openapi: 3.0.3
paths:
  /pets:
    post: { responses: { '204': {} } }
    get:
      parameters:
        - { name: leaf, in: query, schema: { type: integer, minimum: 0 } }
        - { name: batch, in: query, schema: { type: integer } }
      responses: { '200': { content: { application/json: { schema: { $ref: '#/Pets' } } } } }
  /tame/pets:
    get:
      parameters: [{ name: from, in: query, schema: { type: string } }]
      responses: { '200': { content: { application/json: { schema: { $ref: '#/Pets' } } } } }
Pets:
  properties:
    pets: { type: array, items: { properties: { id: { type: integer } } } }
    about: { properties: { all: { type: integer }, onward: { type: string } } }";
    let conventions = "
id: id
paging: [{ page: leaf, size: batch, total: about.all }, { cursor: from, next: about.onward }]";
    let sandbox = Sandbox::default();
    sandbox.serve_document(Document::with_conventions(document, conventions).unwrap());
    for _ in 0..3 {
        assert_eq!(sandbox.call("POST", "/pets", NONE).0, 204);
    }
    let get = |path: &str| sandbox.call("GET", path, NONE).1;
    let all = get("/pets?batch=9")["pets"].clone();
    let second = get("/pets?leaf=1&batch=1");
    assert_eq!(
        [&second["pets"], &second["about"]["all"]],
        [&json!([all[1]]), &json!(3)]
    );
    let onward = string(&get("/tame/pets")["about"]["onward"]);
    let last = get(&format!("/tame/pets?from={onward}"));
    assert_eq!(
        [&last["pets"], &last["about"]["onward"]],
        [&json!([all[2]]), &NONE]
    );
}

/// The create's answer, and the server's path.
fn server(client: &Client, fields: Value) -> (Value, String) {
    let made = client.expect("POST /trial/servers", &json!({ "server": fields }), 201);
    let path = format!("/trial/servers/{}", made["server"]["id"].as_i64().unwrap());
    (made, path)
}

#[test]
fn values_are_stored_in_the_api_s_own_form_and_a_patch_keeps_the_rest() {
    let client = client();
    let (made, path) = server(
        &client,
        json!({
            "name": "web", "pin": "1234", "ports": [443, 80], "expires": "2030-01-01T02:00:00+02:00",
        }),
    );
    let mut expected = json!({
        "id": made["server"]["id"], "name": "web", "weight": null, "ports": [80, 443], "revision": 1,
        "expires": "2030-01-01T00:00:00Z", "limits": { "cpu": 2, "burst": false }, "state": "initializing",
    });
    assert_eq!(client.get(&path), json!({ "server": expected }));
    assert_eq!(
        held(&client, &path)["join_token"],
        string(&made["join_token"])
    );
    client.refused(
        "POST /trial/servers",
        json!({ "server": { "name": "web" } }),
        409,
        "already taken",
    );

    client.ok(&format!("PATCH {path}"), json!({ "weight": 0.5 }));
    client.expect(&format!("PUT {path}/ports"), &json!([22]), 204);
    (expected["weight"], expected["ports"], expected["revision"]) =
        (json!(0.5), json!([22]), json!(3));
    assert_eq!(
        client.get("/trial/servers"),
        json!({ "servers": [expected] })
    );
    assert_eq!(held(&client, &path)["pin"], "1234");
}

#[test]
fn objects_and_their_jobs_move_through_the_document_s_own_words() {
    let client = client();
    let (made, path) = server(&client, json!({ "name": "web" }));
    let state = || client.get(&path)["server"]["state"].clone();
    let task = |id: &Value| client.get(&format!("/trial/tasks/{}", string(id)));
    assert_eq!(
        [&made["task"]["resource_id"], &made["task"]["status"]],
        [&made["server"]["id"], &json!("running")]
    );
    client.sandbox.settle();
    assert_eq!(
        [&state(), &task(&made["task"]["hashed_id"])["status"]],
        ["running", "success"]
    );

    let stop = client.expect(&format!("POST {path}:stop"), &NONE, 202);
    assert_eq!(
        [&state(), &task(&stop["task_id"])["status"]],
        ["stopping", "running"]
    );
    client.sandbox.settle();
    assert_eq!(state(), "stopped");

    let delete = client.expect(&format!("DELETE {path}"), &NONE, 202);
    assert_eq!(state(), "deleting");
    client.sandbox.settle();
    assert_eq!(task(&delete["hashed_id"])["status"], "success");
    client.refused(&format!("GET {path}"), NONE, 404, "Not Found");

    client.sandbox.fail_next_create();
    let (made, path) = server(&client, json!({ "name": "web" }));
    client.sandbox.settle();
    assert_eq!(
        [
            &client.get(&path)["server"]["state"],
            &task(&made["task"]["hashed_id"])["status"]
        ],
        ["error"; 2]
    );
}

#[test]
fn a_setting_is_kept_apart_from_its_object() {
    let client = client();
    let (_, path) = server(&client, json!({ "name": "web" }));
    let (backup, unset) = (format!("{path}/backup"), json!({ "name": "", "keep": 7 }));
    assert_eq!(client.get(&backup), unset);
    client.expect(
        &format!("PUT {backup}"),
        &json!({ "name": "nightly", "keep": 3 }),
        204,
    );
    assert_eq!(client.get(&backup), json!({ "name": "nightly", "keep": 3 }));
    assert_eq!(client.get(&path)["server"]["name"], "web");
    client.expect(&format!("DELETE {backup}"), &NONE, 204);
    assert_eq!(client.get(&path)["server"]["state"], "initializing");
    assert_eq!(client.get(&backup), unset);
}

#[test]
fn a_name_can_be_an_id_once_under_each_parent() {
    let client = client();
    let [(made, first), (_, second)] =
        ["a", "b"].map(|name| server(&client, json!({ "name": name })));
    let body = || json!({ "name": "ops/ann" });
    for path in [&first, &second] {
        assert!(client.ok(&format!("POST {path}/logins"), body())["password"].is_string());
    }
    client.refused(
        &format!("POST {first}/logins"),
        body(),
        400,
        "already taken",
    );
    let shown = json!({ "name": "ops/ann", "server_id": made["server"]["id"] });
    assert_eq!(client.get(&format!("{first}/logins/ops%2Fann")), shown);

    client.expect(&format!("DELETE {first}"), &NONE, 202);
    client.sandbox.settle();
    assert_eq!(held(&client, &format!("{first}/logins/ops%2Fann")), NONE);
    assert_eq!(
        column(&client.get(&format!("{second}/logins")), "name"),
        json!(["ops/ann"])
    );
}

#[test]
fn a_put_makes_what_has_no_create_and_what_nothing_makes_is_made_up() {
    let client = client();
    client.refused("GET /trial/labels/a", NONE, 404, "Not Found");
    client.expect("PUT /trial/labels/a", &json!({ "text": "one" }), 201);
    client.expect("PUT /trial/labels/a", &json!({ "text": "two" }), 200);
    assert_eq!(
        client.get("/trial/labels/a"),
        json!({ "name": "a", "text": "two" })
    );
    assert_eq!(client.get("/trial/zones"), json!([{ "code": "north" }]));
    assert_eq!(
        client.get("/trial/sites/west"),
        json!({ "name": "west", "status": "Ready" })
    );
}
