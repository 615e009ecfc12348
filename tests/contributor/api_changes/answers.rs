//! Successes other than the first, and answers to a create that are not its object.

use std::path::Path;

use serde_json::{Value, json};

use super::{Answer, Store, example, project_with};

fn operation(store: &mut Store, resource_id: &Value) -> Answer {
    let operation = json!({ "status": "Done", "resource_id": resource_id });
    Answer::new(202, store.add("operations", operation))
}

pub fn each_documented_success_succeeds(provider: &Path) {
    let (project, server) = project_with(provider, |store, request| {
        let answer = store.serve(request);
        match (request.method.as_str(), request.body["name"].as_str()) {
            ("POST", Some("201")) => Answer::new(201, answer.body),
            ("POST", Some("202")) | ("DELETE", _) => operation(store, &Value::Null),
            ("PUT", _) => Answer::new(204, Value::Null),
            _ => answer,
        }
    });
    let tickets = example("cloider_ticket");
    project
        .write(&tickets)
        .apply()
        .succeeds()
        .never_says("Warning");
    let held = server.store().all("tickets").clone();
    assert_eq!(held.len(), 3);
    let state = project.state();
    for instance in state["resources"][0]["instances"].as_array().unwrap() {
        let ticket = held.iter().find(|one| one["name"] == instance["index_key"]);
        assert_eq!(ticket.unwrap()["hashed_id"], instance["attributes"]["id"]);
    }

    project.write(tickets.replace("first", "second"));
    project.apply().succeeds().never_says("Warning");
    assert_eq!(
        server.store().bodies("PUT"),
        vec![json!({ "text": "second" }); 3]
    );
    project.assert_empty_plan();

    let before = server.store().requests.len();
    let destroy = ["destroy", "-auto-approve", "-refresh=false"];
    project.run(&destroy).succeeds();
    let requests = server.store().requests.split_off(before);
    let after_delete = requests.iter().skip_while(|one| one.method != "DELETE");
    let methods: Vec<_> = after_delete.map(|one| &one.method).collect();
    assert_eq!(methods, ["DELETE"; 3], "no answer needs a second look");
    assert!(server.store().all("tickets").is_empty());
}

pub fn a_create_takes_the_id_from_where_the_override_says(provider: &Path) {
    let (project, server) = project_with(provider, |store, request| {
        let answer = store.serve(request);
        match (request.method.as_str(), request.path.as_str()) {
            ("POST", "/wrapped") => Answer::new(200, json!({ "item": answer.body })),
            ("POST", "/polled") => operation(store, &answer.body["hashed_id"]),
            ("POST", "/unnamed") => operation(store, &Value::Null),
            _ => answer,
        }
    });
    let collections = ["wrapped", "polled", "unnamed"];
    let examples = collections.map(|one| example(&format!("cloider_{one}_item")));
    project.write(examples.concat());
    project.apply().succeeds().never_says("Warning");
    for collection in collections {
        let id = project.id(&format!("cloider_{collection}_item.main"));
        let expected = [json!({ "name": "main", "hashed_id": id })];
        assert_eq!(*server.store().all(collection), expected);
    }
    let requests = server.store().requests.clone();
    assert!(
        requests
            .iter()
            .any(|one| one.path.starts_with("/operations/operations-"))
    );
    project.assert_empty_plan();
}
