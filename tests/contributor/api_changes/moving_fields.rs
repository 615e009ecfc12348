//! Computed fields that an update moves.

use std::path::Path;

use serde_json::json;

use super::{example, project_with};
use crate::e2e::support::stale_attributes;

const MEMO: &str = "cloider_memo.main";

pub fn a_field_that_updates_move_needs_changes_with(provider: &Path) {
    let (project, server) = project_with(provider, |store, request| {
        let mut request = request.clone();
        if request.method != "GET" {
            let revision = store.bodies("PUT").len() + 1;
            request.body["revision"] = revision.into();
            request.body["updated_at"] = format!("2030-01-0{revision}T00:00:00Z").into();
        }
        store.serve(&request)
    });
    let memo = example("cloider_memo");
    project.write(&memo).apply().succeeds();
    project.write(memo.replace("first", "second"));
    project.apply().succeeds();
    assert_eq!(server.store().bodies("PUT"), [json!({ "text": "second" })]);
    assert_eq!(server.store().all("memos")[0]["revision"], 2);
    assert_eq!(project.resource(MEMO)["revision"], 2);
    assert_eq!(stale_attributes(&project, MEMO), ["updated_at"]);
}
