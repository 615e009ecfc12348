//! Answers that are streams of events, and ephemeral resources that are an answer.

use crate::tree::{CONVENTIONS, DOCUMENT, Tree, WIDGET};

const ACTION: &str = "schema-overrides/shake.yaml";
const EVENTS: &str = "events: { output: [out], exit: exit, timeout: late, error: error }\nid:";

fn with_action(keys: &str) -> Tree {
    let operation = |method: &str, id: &str| {
        format!(
            "    {method}:\n      operationId: {id}\n      responses:\n        '200': \
             {{ description: Events., content: {{ text/event-stream: {{ schema: {{ type: string }} }} }} }}\n"
        )
    };
    let paths = format!(
        "paths:\n  /shake:\n{}{}",
        operation("post", "shake"),
        operation("get", "watch")
    );
    Tree::new()
        .edit(DOCUMENT, "paths:\n", &paths)
        .with(ACTION, format!("description: Shakes.\n{keys}\n"))
}

#[test]
fn an_action_reads_a_stream_by_the_events_of_the_conventions() {
    let tree = || with_action("action: shake\nrun: shake");
    tree().reports(&[(ACTION, "run:", "give the names of its `events`")]);
    let code = tree()
        .edit(CONVENTIONS, "id:", EVENTS)
        .generate()
        .code("shake");
    assert!(code.contains("events:answer.clone()"), "{code}");
}

#[test]
fn a_stream_is_refused_where_nothing_would_read_it() {
    with_action("ephemeral: shake\nrun: shake").reports(&[(
        ACTION,
        "run:",
        "only an action can run it",
    )]);
    with_action("data_source: shake\nread: { get: watch }").reports(&[(
        ACTION,
        "read:",
        "only the `log` of an action's job",
    )]);
    with_action("action: shake\nrun: shake")
        .edit(CONVENTIONS, "id:", EVENTS)
        .edit(WIDGET, "deleteWidget", "shake")
        .reports(&[(WIDGET, "delete:", "only an action can run it")]);
}

#[test]
fn only_a_step_that_names_an_object_can_wait_for_it() {
    with_action("action: shake\nrun: { operation: shake, at_rest: true }")
        .edit(CONVENTIONS, "id:", EVENTS)
        .reports(&[(ACTION, "at_rest", "it needs a `parent`")]);
}
