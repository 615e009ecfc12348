//! Each mistake is reported once, on its line, with its cause and the nearest valid name.

use crate::tree::{DOCUMENT, EXAMPLE, NAMED, NOTE, Tree, WIDGET};

/// Each case replaces text with a mistake, which must be the only one reported.
#[track_caller]
fn each_is_reported(file: &str, cases: &[(&str, &str, &str)]) {
    for (old, new, cause) in cases {
        let line = new.trim().lines().last().unwrap();
        Tree::new()
            .edit(file, old, new)
            .reports(&[(file, line, cause)]);
    }
}

#[test]
fn a_misspelt_name_in_an_override_gets_the_nearest() {
    let cases = [
        (
            "resource: widget",
            "resouce: widget",
            "no key `resouce`; the nearest is `resource`",
        ),
        ("convert:", "covert:", "the nearest is `convert`"),
        (
            "{ create: 20 }",
            "{ craete: 20 }",
            "the nearest is `create`",
        ),
        (
            "default: false",
            "mode: optinal",
            "the nearest is `optional`",
        ),
        (
            "createWidget",
            "createWidgt",
            "no operation `createWidgt`; the nearest is `createWidget`",
        ),
        ("listWidgets", "listWidget", "the nearest is `listWidgets`"),
        ("setAlarm", "setAlarn", "the nearest is `setAlarm`"),
        ("getAlarm", "getAlarn", "the nearest is `getAlarm`"),
        ("id: hashed_id", "id: hash_id", "the nearest is `hashed_id`"),
        ("widget_name", "widget_nme", "the nearest is `widget_name`"),
        (
            "by: [name]",
            "by: [nam]",
            "no attribute `nam`; the nearest is `name`",
        ),
        (
            "known_as: [name]",
            "known_as: [nam]",
            "the nearest is `name`",
        ),
        ("ignore: [note]", "ignore: [not]", "the nearest is `note`"),
        ("shiny: true", "shine: true", "the nearest is `shiny`"),
        ("shiny: true", "colour: gren", "the nearest is `green`"),
        ("ready: Ready", "ready: Redy", "the nearest is `Ready`"),
        (
            "gone: Terminated",
            "gone: Terminatd",
            "the nearest is `Terminated`",
        ),
        (
            "lowercase",
            "lowercas",
            "no named conversion `lowercas`; the nearest is `lowercase`",
        ),
        ("[name, colour]", "[name, color]", "the nearest is `colour`"),
        (
            "when: { shiny: true }",
            "send: { armd: true }",
            "the nearest is `armed`",
        ),
    ];
    each_is_reported(WIDGET, &cases);
    each_is_reported(
        NOTE,
        &[(
            "resource: widget,",
            "resource: widge,",
            "the nearest is `widget`",
        )],
    );
}

#[test]
fn a_value_of_the_wrong_sort_is_refused() {
    let cases = [
        ("known_as: [name]", "known_as: name", "expected a list"),
        ("create: 20", "create: 20m", "expected a whole number"),
        ("create: 20", "create: 0", "at least one minute"),
        ("convert: lowercase", "convert: ", "has no value"),
        (
            "failed: Failed, deleting",
            "deleting",
            "the key `failed` is missing",
        ),
        ("default: false", "default: 0", "`armed` has the type bool"),
        ("[name, colour]", "[name]", "`differ` takes [one, other]"),
        (
            "list: listWidgets",
            "list: createWidget",
            "only a GET can be read",
        ),
        ("list: listWidgets", "list: getAlarm", "is not a list"),
        (
            "delete: deleteWidget",
            "delete: getWidget",
            "a step must write",
        ),
        ("convert: lowercase", "type: number", "add a `convert`"),
        ("default: false", "block: true", "only a list of objects"),
        ("convert: lowercase", "mode: optional", "no request carries"),
        ("convert: lowercase", "replace: true", "only an argument"),
        (
            "from: getAlarm",
            "from: getAlarm, once: getAlarm",
            "exclude each other",
        ),
        (
            "default: false",
            "default: false, initial: true",
            "exclude each other",
        ),
        (
            "default: false",
            "fetch_when: { shiny: true }",
            "needs `once`",
        ),
        (
            "name: widget_name",
            "name: { field: widget_name, pattern: '(' }",
            "cannot be used",
        ),
        (
            "attributes:",
            "attributes:\n  a: { attributes: { b: { type: bool, from: getAlarm } } }",
            "no effect inside",
        ),
        (
            "attributes:",
            "attributes:\n  colour: { default: gren }",
            "the nearest is `green`",
        ),
        (
            "- updateWidget",
            "- { operation: updateWidget, send: { size: true } }",
            "type number",
        ),
    ];
    each_is_reported(WIDGET, &cases);
}

#[test]
fn a_mistake_in_the_document_is_not_blamed_on_the_overrides() {
    let cases = [
        ("openapi: 3.0.3", "openapi: 2.0.0", "OpenAPI 3.0 or 3.1"),
        (
            "schemas/NewWidget'",
            "schemas/NewWidgt'",
            "the nearest is `NewWidget`",
        ),
        (
            "shiny: { type: boolean }",
            "shiny: { type: bool }",
            "the nearest is `boolean`",
        ),
        (
            "createWidget\n      requestBody:",
            "createWidget\n      requestbody:",
            "the nearest is `requestBody`",
        ),
        (
            "{ description: Deleted. }",
            "{ descripton: Deleted. }",
            "the nearest is `description`",
        ),
        ("pattern:", "patern:", "the nearest is `pattern`"),
        (
            "required: [size]",
            "required: [sise]",
            "the nearest is `size`",
        ),
        ("required: [size]", "required: size", "expected a list"),
        ("minLength: 2", "minLength: two", "expected a whole number"),
        ("[red, green]", "[red, 1.30]", "quote"),
        ("'^[a-z]+$'", "'^[a-z+$'", "cannot be used"),
        (
            "shiny: { type: boolean }",
            "shiny: { type: boolean, if: {} }",
            "cannot act on the keyword `if`",
        ),
        (
            "operationId: setNote",
            "operationId: setAlarm ",
            "names two operations",
        ),
    ];
    each_is_reported(DOCUMENT, &cases);
    let anonymous = Tree::new().edit(DOCUMENT, "      operationId: createWidget\n", "");
    anonymous.reports(&[(WIDGET, "create:", "no operation `createWidget`")]);
    anonymous
        .edit(WIDGET, "createWidget", "post_widgets")
        .generate();
    let unfilled = Tree::new().edit(DOCUMENT, "{widget_id}/note:", "{widget_id}/note/{page}:");
    unfilled.reports(&[(DOCUMENT, "parameters:", "`{page}`")]);
    let endless =
        Tree::new().add_field(&["Widget"], "twin: { $ref: '#/components/schemas/Widget' }");
    endless.reports(&[(DOCUMENT, "twin:", "contains itself")]);
}

#[test]
fn a_field_that_an_override_names_cannot_be_dropped() {
    let serial = Tree::new().edit(DOCUMENT, "widget_serial:", "serial_number:");
    serial.reports(&[(WIDGET, "serial:", "needs the field `widget_serial`")]);

    let shown = "        widget_name: { type: string, description: Its name. }\n";
    let only_in_requests = Tree::new().edit(DOCUMENT, shown, "");
    only_in_requests.reports(&[(WIDGET, "name: widget_name", "no answer shows `widget_name`")]);
}

#[test]
fn a_new_field_that_cannot_be_an_attribute_is_not_skipped() {
    for (field, cause) in [
        ("count: { type: integer }", "Terraform reserves `count`"),
        ("3d: { type: string }", "no valid attribute name"),
    ] {
        Tree::new()
            .add_field(&["Widget"], field)
            .reports(&[(WIDGET, "read:", cause)]);
    }
    let taken = Tree::new().add_field(&["Widget"], "name: { type: string }");
    taken.reports(&[(WIDGET, "name: widget_name", "has this attribute's name")]);
    let erased = Tree::new().add_field(&["WidgetChange"], "note: { type: string }");
    erased.reports(&[(WIDGET, "updateWidget", "would erase it")]);
    let retyped = Tree::new().edit(
        DOCUMENT,
        "integer, description: Its size",
        "string, description: a",
    );
    retyped.reports(&[(WIDGET, "read:", "string in answers and number in requests")]);
}

#[test]
fn what_is_missing_or_doubled_is_named() {
    Tree::new()
        .without(EXAMPLE)
        .reports(&[(WIDGET, "resource:", EXAMPLE)]);
    Tree::new()
        .without(DOCUMENT)
        .reports(&[(DOCUMENT, "", "openapi: 3.0.3")]);
    let no_adoption = Tree::new().edit(WIDGET, "adopt: { by: [name] }\n", "");
    no_adoption.reports(&[(WIDGET, "create:", "needs `adopt`")]);

    let path = "schema-overrides/z.yaml";
    let query =
        |name| format!("description: A.\ndata_source: {name}\nread: {{ list: listWidgets }}");
    for name in ["widget", "widgets"] {
        let twin = Tree::new().with(path, query(name));
        twin.reports(&[(path, "data_source:", "schema-overrides/widget.yaml")]);
    }
    let unread = Tree::new().with(path, "data_source: z\ndescription: A.");
    unread.reports(&[(path, "data_source:", "needs `read.list` or `read.get`")]);
    let misnamed = "schema-overrides/gadget.yaml.txt";
    Tree::new()
        .with(misnamed, "")
        .reports(&[(misnamed, "", "must end in `.yaml`")]);
}

#[test]
fn a_broken_file_is_not_blamed_on_those_that_use_it() {
    let parent = Tree::new().edit(WIDGET, "by: [name] }", "by: [name } }");
    parent.reports(&[(WIDGET, "adopt:", "invalid YAML")]);
    let functions = Tree::new().with(NAMED, "pub fn lowercase(");
    functions.reports(&[(NAMED, "", "not valid Rust")]);
}

#[test]
fn parameters_that_need_each_other_are_refused() {
    let tree = Tree::new()
        .edit(DOCUMENT, "operationId: listWidgets", "operationId: listWidgets\n      parameters: [{ name: q, in: query, schema: { type: string } }]")
        .edit(WIDGET, "checks:", "send: { listWidgets.q: getAlarm.armed, widget_id: listWidgets.note }\nchecks:")
        .edit(NOTE, "update:", "send: { q: null }\nupdate:");
    let mistakes = tree.mistakes();
    assert!(!mistakes.is_empty());
    assert!(
        mistakes
            .iter()
            .all(|one| one.cause.contains("its own answer")),
        "{mistakes:?}"
    );
}

#[test]
fn independent_mistakes_are_reported_together() {
    let tree = Tree::new()
        .edit(WIDGET, "ready: Ready", "ready: Redy")
        .edit(WIDGET, "widget_serial", "widget_cereal")
        .edit(WIDGET, "deleteWidget", "removeWidget")
        .edit(NOTE, "update:", "updates:")
        .edit(NOTE, "note: It", "notes: It");
    tree.reports(&[
        (WIDGET, "removeWidget", "no operation"),
        (WIDGET, "Redy", "no status"),
        (WIDGET, "widget_cereal", "needs the field"),
        (NOTE, "updates:", "no key"),
        (NOTE, "notes:", "no key"),
    ]);
    let first = tree.mistakes()[0].to_string();
    assert!(
        first.starts_with("schema-overrides/widget.yaml:11: there is no operation"),
        "{first}"
    );
}

#[test]
fn a_key_about_rules_needs_a_rule_to_be_about() {
    let (armed, name) = ("default: false", "name: widget_name");
    let cases = [
        (
            name,
            "name: { field: widget_name, must: be short }",
            "`must` needs a `pattern`",
        ),
        (
            armed,
            "default: false, strict: true",
            "`strict` needs a pattern or a length",
        ),
        (
            armed,
            "default: false, advice: Arm it.",
            "`advice` needs a constraint",
        ),
        (
            armed,
            "default: false, api_default: true",
            "neither `default` nor `initial`",
        ),
        (armed, "api_default: 3", "has the type bool"),
        (
            name,
            "name: { field: widget_name, api_default: w }",
            "needs the mode `optional_computed`",
        ),
    ];
    each_is_reported(WIDGET, &cases);
}
