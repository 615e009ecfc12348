//! Lists with pages and filters.

use std::path::Path;

use serde_json::{Value, json};

use super::{Answer, Request, Store, example, project_with};

const PAGE: usize = 2;
const COLLECTIONS: [&str; 3] = ["numbered", "cursor", "linked"];

fn paged(store: &mut Store, request: &Request) -> Answer {
    let mut answer = store.serve(request);
    let Value::Array(all) = answer.body.clone() else {
        return answer;
    };
    let number = |name: &str| request.query.get(name).map_or(0, |n| n.parse().unwrap());
    let start = number("page") * PAGE + number("cursor") + number("after");
    let page: Vec<_> = all.iter().skip(start).take(PAGE).collect();
    let next = Some(start + PAGE).filter(|next| *next < all.len());
    answer.body = match request.path.as_str() {
        "/cursor" => json!({ "items": page, "meta": { "next": next.map(|n| n.to_string()) } }),
        _ => json!(page),
    };
    if let ("/linked", Some(next)) = (request.path.as_str(), next) {
        let link =
            format!("</api/lab/linked>; rel=first, </api/lab/linked?after={next}>; rel=\"next\"");
        answer.headers.push(("link", link));
    }
    answer
}

pub fn every_page_is_read_and_no_filter_is_filled(provider: &Path) {
    let (project, server) = project_with(provider, paged);
    for collection in COLLECTIONS {
        for number in 0..2 * PAGE {
            let other = json!({ "name": format!("other-{number}") });
            server.store().add(collection, other);
        }
    }
    let examples = COLLECTIONS.map(|one| example(&format!("cloider_{one}_item")));
    project.write(examples.concat());
    project.apply().succeeds().never_says("Warning");
    project.apply().succeeds().says("0 added");
    for collection in COLLECTIONS {
        let id = project.id(&format!("cloider_{collection}_item.main"));
        let held = server.store().all(collection).clone();
        assert_eq!(held.len(), 2 * PAGE + 1, "{collection}");
        assert_eq!(held[2 * PAGE]["hashed_id"], id);
    }
    let requests = server.store().requests.clone();
    for request in requests.iter().filter(|one| one.method == "GET") {
        let sent = |name: &str| request.query.get(name).map(String::as_str);
        assert_eq!(sent("name"), None, "{request:?}");
        assert_eq!(sent("view"), (request.path == "/cursor").then_some("full"));
        assert_eq!(
            sent("per_page"),
            (request.path == "/numbered").then_some("2")
        );
    }
}

pub fn an_answer_without_its_list_is_an_error(provider: &Path) {
    let (project, server) = project_with(provider, |store, request| {
        let mut answer = paged(store, request);
        if request.method == "GET" && !store.all("renamed").is_empty() {
            answer.body = json!({ "data": answer.body["items"] });
        }
        answer
    });
    project.write(example("cloider_cursor_item"));
    project.apply().succeeds();
    server.store().add("renamed", json!({}));
    project.apply().fails().says("lacks the list `items`");
    assert_eq!(server.store().bodies("POST").len(), 1);
    assert_eq!(project.addresses(), ["cloider_cursor_item.main"]);
}
