//! Delete steps with `when`, `restarts` and `follow`.

use std::path::Path;

use serde_json::{Value, json};

use super::{Answer, Request, Server, Store, example, project_with};

const MACHINE: &str = "cloider_machine.main";

/// Each restart and each job shows as under way once. It fails if a mishap is in store.
fn machines(store: &mut Store, request: &Request) -> Answer {
    let mut parts = request.path.split('/').skip(1);
    let (collection, id, part) = (parts.next().unwrap(), parts.next(), parts.next());
    let position = (store.all("machines").iter()).position(|one| one["hashed_id"].as_str() == id);
    match (request.method.as_str(), part, position) {
        ("POST", None, _) => {
            let mut machine = request.body.clone();
            machine["status"] = "Ready".into();
            Answer::new(200, store.add(collection, machine))
        }
        (method, Some(part), Some(position)) => {
            let machine = &mut store.all("machines")[position];
            match part {
                "release" => machine["attached"] = false.into(),
                _ => machine["banner"] = request.body["banner"].clone(),
            }
            if method != "PUT" {
                machine["status"] = "Pending".into();
            }
            Answer::new(204, Value::Null)
        }
        ("DELETE", None, Some(position)) => {
            let machine = &store.all("machines")[position];
            if machine["attached"] == true || machine["status"] == "Pending" {
                return Answer::new(400, json!({ "errors": { "_": ["It is in use"] } }));
            }
            let operation = json!({ "status": "Running", "resource_id": id });
            Answer::new(202, store.add("operations", operation))
        }
        _ => {
            let answer = store.serve(request);
            advance(store, collection);
            answer
        }
    }
}

fn advance(store: &mut Store, collection: &str) {
    let is_under_way = |one: &Value| one["status"] == "Pending" || one["status"] == "Running";
    let Some(position) = store.all(collection).iter().position(is_under_way) else {
        return;
    };
    let mishap = store.all("mishaps").pop();
    let one = &mut store.all(collection)[position];
    if let Some(mishap) = mishap {
        (one["status"], one["message"]) = ("Failed".into(), mishap["message"].clone());
    } else if collection == "machines" {
        one["status"] = "Ready".into();
    } else {
        one["status"] = "Done".into();
        let id = one["resource_id"].clone();
        store.all("machines").retain(|one| one["hashed_id"] != id);
    }
}

fn fail_next(server: &Server) {
    let mishap = json!({ "message": "A disk is stuck." });
    server.store().add("mishaps", mishap);
}

/// The last part of the path of each write since the last call.
fn take_writes(server: &Server) -> Vec<String> {
    let requests = std::mem::take(&mut server.store().requests).into_iter();
    let writes = requests.filter(|one| one.method != "GET");
    let last = |one: Request| one.path.rsplit('/').next().unwrap().to_owned();
    writes.map(last).collect()
}

pub fn a_delete_step_has_a_condition_a_restart_and_a_job(provider: &Path) {
    let (project, server) = project_with(provider, machines);
    project.write(example("cloider_machine")).apply().succeeds();
    let id = project.id(MACHINE);
    take_writes(&server);

    fail_next(&server);
    project.destroy().fails().says("It is Failed");
    assert_eq!(take_writes(&server), ["release"]);

    // It is released now, so that step is passed over.
    fail_next(&server);
    project.destroy().fails().says("A disk is stuck.");
    assert_eq!(take_writes(&server), [id.as_str()]);
    assert_eq!(server.store().all("machines").len(), 1);
    assert_eq!(project.id(MACHINE), id);

    let machine = json!({ "hashed_id": id, "name": "main", "attached": true, "status": "Ready" });
    server.store().all("machines")[0] = machine;
    project.destroy().succeeds();
    assert_eq!(take_writes(&server), ["release", &id]);
    assert!(server.store().all("machines").is_empty());
}

pub fn the_delete_of_a_setting_waits_for_its_parent(provider: &Path) {
    let (project, server) = project_with(provider, machines);
    let machine = example("cloider_machine");
    project.write(machine.clone() + &example("cloider_machine_banner"));
    project.apply().succeeds();
    assert_eq!(server.store().all("machines")[0]["banner"], "Welcome");
    fail_next(&server);
    project.write(machine).apply().fails().says("It is Failed");
}
