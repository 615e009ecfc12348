//! What is said once for the whole API.

use crate::tree::{CONVENTIONS, DOCUMENT, NOTE, Tree, WIDGET};

const STATUS: &str =
    "status: { ready: Ready, failed: Failed, deleting: Terminating, gone: Terminated }\n";
const VALUES: &str = "enum: [Pending, Ready, Failed, Terminating, Terminated]";

/// The widget without `id` and `status`.
fn conventional() -> Tree {
    Tree::new()
        .edit(WIDGET, "id: hashed_id\n", "")
        .edit(WIDGET, STATUS, "")
}

fn with_key(tree: Tree, key: &str) -> Tree {
    tree.edit(WIDGET, "checks:", &format!("{key}\nchecks:"))
}

#[track_caller]
fn assert_same(one: Tree, other: Tree) {
    assert!(one.generate() == other.generate(), "{}", one.0[WIDGET]);
}

#[test]
fn an_override_need_not_repeat_the_id_field_or_the_status_words() {
    assert_same(
        conventional(),
        Tree::new().edit(WIDGET, ", gone: Terminated", ""),
    );
    let slow_delete = |tree: Tree| tree.edit(WIDGET, "create: 20", "delete: 20");
    assert_same(slow_delete(conventional()), slow_delete(Tree::new()));
}

#[test]
fn only_an_object_with_the_apis_words_waits() {
    let waits = |tree: Tree| tree.generate().code("widget").contains("\"Terminating\"");
    let values = |values| conventional().edit(DOCUMENT, VALUES, values);
    let unlisted = || values("description: Any.");
    let untimed = || unlisted().edit(WIDGET, "timeouts: { create: 20 }\n", "");
    assert!(waits(conventional()));
    assert!(!waits(with_key(conventional(), "status: false")));
    // The conventions' words must be somewhere in the document.
    let elsewhere = format!("last: {{ properties: {{ status: {{ type: string, {VALUES} }} }} }}");
    let other_words = values("enum: [Active, Failed]").add_field(&["Widget"], &elsewhere);
    assert!(!waits(other_words.edit(WIDGET, "[note]", "[note, last]")));
    assert!(waits(unlisted()));
    assert!(!waits(untimed()));
    assert!(waits(with_key(untimed(), "status: true")));
    let setting = conventional().generate().code("widget_note");
    assert!(!setting.contains("\"Terminating\""), "{setting}");
}

#[test]
fn a_pause_takes_its_words_from_the_conventions() {
    let pause = |words: &str| {
        let key = format!("pause: {{ pause: deleteWidget, resume: deleteWidget{words} }}");
        with_key(conventional(), &key).edit(DOCUMENT, "[Pending,", "[Pausing, Paused,")
    };
    let words = ", pausing: Pausing, paused: Paused";
    let said = |tree: Tree| tree.edit(CONVENTIONS, "Terminated", &format!("Terminated{words}"));
    assert_same(said(pause("")), said(pause(words)));
    pause(", paused: Paused").reports(&[(WIDGET, "pause:", "give the status for `pausing`")]);
}

#[test]
fn a_child_with_its_own_list_and_adopt_has_an_id() {
    let list = "  /parts:\n    get:\n      operationId: listParts\n      responses:\n        '200': \
        { description: All., content: { application/json: { schema: { type: array, items: \
        { properties: { hashed_id: { type: string }, note: { type: string } } } } } } }\n";
    let child = Tree::new()
        .edit(DOCUMENT, "paths:\n", &format!("paths:\n{list}"))
        .edit(NOTE, "listWidgets", "listParts");
    let made = child
        .clone()
        .edit(NOTE, "update:", "adopt: { by: [note] }\ncreate:");
    assert_same(
        made.clone(),
        made.edit(NOTE, "create:", "id: hashed_id\ncreate:"),
    );
    let setting = child.generate();
    assert!(setting.0["docs/resources/widget_note.md"].contains("The same as `widget_id`."));
}

#[test]
fn an_object_that_leaves_the_conventions_stops_the_build() {
    // The alarm keeps the API's names, so the conventions themselves stay true.
    let changed = |old, new| {
        conventional()
            .edit(DOCUMENT, old, new)
            .add_field(&["Alarm"], "hashed_id: { type: string }")
            .add_field(&["Alarm"], &format!("status: {{ type: string, {VALUES} }}"))
            .edit(
                WIDGET,
                "  - { operation: setAlarm, when: { shiny: true } }\n",
                "",
            )
            .edit(WIDGET, "  armed: { from: getAlarm, default: false }\n", "")
    };
    for (old, new, cause) in [
        (
            "hashed_id:",
            "hashed:",
            "lacks `hashed_id`, the API's id field",
        ),
        ("Ready,", "Running,", "never `Ready`"),
        ("Failed,", "Broken,", "never `Failed`"),
    ] {
        changed(old, new).reports(&[(WIDGET, "read:", cause)]);
    }
}

#[test]
fn a_mistake_in_the_conventions_is_not_blamed_on_the_overrides() {
    for (old, new, cause) in [
        ("hashed_id", "hash_id", "the nearest is `hashed_id`"),
        (": Ready", ": Redy", "the nearest is `Ready`"),
        ("Terminated", "Terminatd", "the nearest is `Terminated`"),
        ("passing", "pasing", "the nearest is `passing`"),
        ("[busy]", "['']", "would match every refusal"),
        (
            "failed: Failed, deleting",
            "deleting",
            "the key `failed` is missing",
        ),
    ] {
        conventional()
            .edit(CONVENTIONS, old, new)
            .reports(&[(CONVENTIONS, new, cause)]);
    }
    conventional()
        .without(CONVENTIONS)
        .reports(&[(CONVENTIONS, "", "this file is missing")]);
}

#[test]
fn the_runtime_gets_constants() {
    let output = Tree::new()
        .edit(CONVENTIONS, "busy", r#"busy, 'a "lock"'"#)
        .generate();
    let code = &output.0["generated/conventions.rs"];
    for line in [
        r#"pub const ID_FIELD: &str = "hashed_id";"#,
        r#"pub const GONE: &str = "Terminated";"#,
        r#"pub const PASSING: &[&str] = &["busy", "a \"lock\""];"#,
        "pub const TAKEN: &[&str] = &[];",
    ] {
        assert!(code.lines().any(|one| one == line), "{line} in {code}");
    }
}
