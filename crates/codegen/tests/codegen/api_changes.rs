//! Changes of the API that stop the build until an override says what they mean. Those that then
//! work are applied under a real CLI, in `tests/contributor/api_changes`.

use crate::tree::{CONVENTIONS, DOCUMENT, NOTE, Tree, WIDGET};

const QUERY: &str = "schema-overrides/one.yaml";
const CREATED: &str =
    "NewWidget' }\n      responses:\n        '200': { $ref: '#/components/responses/OneWidget' }";

fn with_parameters(tree: Tree, operation: &str, names: &[&str]) -> Tree {
    let each = (names.iter())
        .map(|name| format!("{{ name: {name}, in: query, schema: {{ type: string }} }}"));
    let (line, each) = (
        format!("operationId: {operation}\n"),
        each.collect::<Vec<_>>(),
    );
    let parameters = format!("{line}      parameters: [{}]\n", each.join(", "));
    tree.edit(DOCUMENT, &line, &parameters)
}

fn with_key(tree: Tree, key: &str) -> Tree {
    tree.edit(WIDGET, "checks:", &format!("{key}\nchecks:"))
}

fn with_paging(tree: Tree, way: &str) -> Tree {
    tree.edit(
        CONVENTIONS,
        "refusals:",
        &format!("paging: [{way}]\nrefusals:"),
    )
}

fn answering(schema: &str) -> Tree {
    let answer = format!(
        "NewWidget' }}\n      responses:\n        '200': {{ description: Made., content: {{ application/json: {{ schema: {schema} }} }} }}"
    );
    Tree::new().edit(DOCUMENT, CREATED, &answer)
}

/// Both overrides read the list.
#[track_caller]
fn assert_list_stops(tree: &Tree, cause: &str) {
    tree.reports(&[(WIDGET, "listWidgets", cause), (NOTE, "listWidgets", cause)]);
}

#[test]
fn a_list_with_pages_stops_the_build_until_their_way_is_declared() {
    let numbered = with_parameters(Tree::new(), "listWidgets", &["page"]);
    assert_list_stops(&numbered, "if it turns pages, add that way to `paging`");
    assert_eq!(with_paging(numbered, "{ page: page }").mistakes(), []);

    let cursor = with_parameters(Tree::new(), "listWidgets", &["cursor"]);
    assert_list_stops(&cursor, "optional parameter `cursor` of `listWidgets`");
    let without_its_field = with_paging(cursor, "{ cursor: cursor, next: next }");
    assert_list_stops(&without_its_field, "optional parameter `cursor`");

    let header = "All widgets.\n          headers: { link: { schema: { type: string } } }";
    let linked = Tree::new().edit(DOCUMENT, "All widgets.", header);
    assert_list_stops(&linked, "add `{ next: Link }` to `paging`");
    assert_eq!(with_paging(linked, "{ next: Link }").mistakes(), []);
}

#[test]
fn a_convention_that_says_nothing_usable_is_refused() {
    for way in [
        "{ size: n }",
        "{ cursor: a }",
        "{ page: a, next: b }",
        "{ next: Link, total: n }",
    ] {
        with_paging(Tree::new(), way).reports(&[(CONVENTIONS, "paging:", "a way of paging is")]);
    }
    Tree::new()
        .edit(
            CONVENTIONS,
            "refusals:",
            "omitted: { PACH: kept }\nrefusals:",
        )
        .reports(&[(CONVENTIONS, "omitted:", "the nearest is `PATCH`")]);
}

#[test]
fn the_conventions_say_which_methods_keep_an_omitted_field() {
    let is_partial = |method: &str, omitted: &str| {
        let update = format!("{method}:\n      operationId: updateWidget");
        let tree = Tree::new()
            .edit(DOCUMENT, "put:\n      operationId: updateWidget", &update)
            .edit(
                CONVENTIONS,
                "refusals:",
                &format!("omitted: {omitted}\nrefusals:"),
            );
        tree.generate()
            .code("widget")
            .contains("partial:&[\"shiny\"]")
    };
    assert!(is_partial("patch", "{}") && is_partial("put", "{ PUT: kept }"));
    assert!(!is_partial("put", "{}") && !is_partial("patch", "{ PATCH: zero }"));
}

#[test]
fn an_optional_parameter_is_sent_only_where_an_override_says_so() {
    let filtered = || with_parameters(Tree::new(), "listWidgets", &["colour"]);
    assert_list_stops(&filtered(), "write `send: { listWidgets.colour: null }`");
    // This entry is about the create's field.
    assert_list_stops(
        &with_key(filtered(), "send: { colour: colour }"),
        "`colour`",
    );

    let left_out = with_key(filtered(), "send: { listWidgets.colour: null }").generate();
    assert_eq!(
        left_out.code("widget"),
        Tree::new().generate().code("widget")
    );
    with_key(Tree::new(), "send: { listWidgets.colour: null }").reports(&[(
        WIDGET,
        "send:",
        "there is no request field or parameter",
    )]);

    let forced = || with_parameters(Tree::new(), "deleteWidget", &["shiny"]);
    forced().reports(&[(WIDGET, "delete:", "`send: { deleteWidget.shiny: null }`")]);
    let sent = with_key(forced(), "send: { deleteWidget.shiny: colour }").generate();
    assert!(
        sent.code("widget")
            .contains("(\"shiny\",request::attribute(&context,\"colour\")")
    );
}

#[test]
fn a_data_source_takes_an_optional_parameter_only_if_it_declares_it() {
    let query = "data_source: one\ndescription: One.\nread: { get: getAlarm }\n";
    let tree = with_parameters(Tree::new(), "getAlarm", &["page"]);
    let tree = tree.edit(WIDGET, "from: getAlarm, ", "").with(QUERY, query);
    tree.reports(&[(QUERY, "read:", "optional parameter `page`")]);
    let declared = tree.with(
        QUERY,
        format!("{query}attributes: {{ page: {{ mode: optional }} }}"),
    );
    assert!(
        declared
            .generate()
            .code("one")
            .contains("(\"page\",request::attribute")
    );
}

#[test]
fn only_one_parameter_of_a_path_takes_the_id() {
    let zone = "      - { name: zone, in: path, required: true, schema: { type: string } }\n";
    let zoned = |old: &str, new: &str| {
        let new = format!("  {new}:\n    parameters:\n{zone}");
        Tree::new().edit(DOCUMENT, &format!("  {old}"), &new)
    };
    let cause = "nothing supplies the parameter `zone`";
    for path in [
        "/zones/{zone}/widgets/{widget_id}",
        "/widgets/{widget_id}/{zone}",
    ] {
        let tree = zoned("/widgets/{widget_id}:\n    parameters:\n", path);
        let lines = ["read:", "updateWidget", "delete:"];
        tree.reports(&lines.map(|line| (WIDGET, line, cause)));
        assert_eq!(with_key(tree, "send: { zone: colour }").mistakes(), []);
    }
    // Neither a list nor a create has an id to give.
    zoned("/widgets:\n", "/{zone}/widgets").reports(&[
        (WIDGET, "create:", cause),
        (WIDGET, "read:", cause),
        (NOTE, "read:", cause),
    ]);
}

#[test]
fn a_typo_in_a_kind_or_in_invalidates_stops_the_build() {
    let kinds = "kinds: { field: colour, each: { red: { needs: [size] }, gren: {} } }";
    with_key(Tree::new(), kinds)
        .edit(WIDGET, "[name, colour]", "[name, size]")
        .reports(&[(WIDGET, "kinds:", "the nearest is `green`")]);
    for (id, cause) in [
        ("listWidget", "the nearest is `listWidgets`"),
        ("setAlarm", "is not a GET"),
    ] {
        with_key(Tree::new(), &format!("invalidates: [{id}]")).reports(&[(WIDGET, id, cause)]);
    }
    with_key(Tree::new(), "invalidates: [getAlarm]")
        .edit(WIDGET, "from: getAlarm, ", "")
        .reports(&[(WIDGET, "invalidates:", "is read by no override")]);
}

#[test]
fn a_typo_in_a_job_stops_the_build() {
    let job = |step: &str, unless: &str| {
        let job = format!(
            "jobs: {{ work: {{ read: getWidget, done: [Ready], failed: [Failed], unless: {unless} }} }}"
        );
        with_key(Tree::new(), &job).edit(
            WIDGET,
            "- updateWidget",
            &format!("- {{ operation: updateWidget{step} }}"),
        )
    };
    assert_eq!(job(", follow: work", "{ status: Ready }").mistakes(), []);
    for (step, unless, line, cause) in [
        (
            ", follow: work",
            "{ statos: Ready }",
            "jobs:",
            "the nearest is `status`",
        ),
        (
            ", follow: work",
            "{ status: [Redy] }",
            "jobs:",
            "the nearest is `Ready`",
        ),
        ("", "{}", "jobs:", "no step follows this job"),
        (
            ", follow: work, keep: { widget: note }",
            "{}",
            "keep:",
            "job id that takes `widget`",
        ),
    ] {
        job(step, unless).reports(&[(WIDGET, line, cause)]);
    }
}

#[test]
fn a_create_whose_id_is_in_doubt_stops_the_build() {
    let text = "{ type: string }";
    for (fields, cause, object) in [
        (
            "widget: { $ref: '#/components/schemas/Widget' }".to_owned(),
            "has no `hashed_id`; write `object: widget`",
            "widget",
        ),
        (
            format!("hashed_id: {text}, resource_id: {text}"),
            "may be an operation's; write `object: resource_id`",
            "resource_id",
        ),
        (
            format!("hashed_id: {text}, status: {text}"),
            "may be an operation's",
            "hashed_id",
        ),
        (
            format!("task: {text}"),
            "or `object: listWidgets` if only the list shows it",
            "listWidgets",
        ),
    ] {
        let tree = answering(&format!("{{ type: object, properties: {{ {fields} }} }}"));
        tree.reports(&[(WIDGET, "create:", cause)]);
        let step = format!("{{ operation: createWidget, object: {object} }}");
        assert_eq!(tree.edit(WIDGET, "createWidget", &step).mistakes(), []);
    }
    Tree::new()
        .edit(
            WIDGET,
            "createWidget",
            "{ operation: createWidget, object: shiny }",
        )
        .reports(&[(WIDGET, "create:", "`shiny` is neither an id nor an object")]);
}

#[test]
fn a_key_that_needs_an_answer_needs_it_from_every_success() {
    Tree::new()
        .edit(
            DOCUMENT,
            CREATED,
            &format!("{CREATED}\n        '202': {{ description: Later. }}"),
        )
        .edit(
            WIDGET,
            "createWidget",
            "{ operation: createWidget, errors: [note] }",
        )
        .reports(&[(WIDGET, "errors:", "have different answers")]);
}

#[test]
fn a_body_that_cannot_be_paired_stops_the_build() {
    let note = "{ $ref: '#/components/schemas/Note' }";
    let body = |schema: &str| Tree::new().edit(DOCUMENT, note, schema);
    body("{ type: array, items: { type: string } }").reports(&[(
        NOTE,
        "update:",
        "write `send: { body: <attribute> }`",
    )]);
    let fields = "note: { type: string }, a: { type: string }, b: { type: string }";
    body(&format!(
        "{{ properties: {{ change: {{ properties: {{ {fields} }} }} }} }}"
    ))
    .reports(&[(NOTE, "update:", "may be an envelope or an argument")]);
    Tree::new()
        .add_field(
            &["Widget"],
            &format!("notes: {{ type: array, items: {note} }}"),
        )
        .add_attribute("notes: { type: set }")
        .reports(&[(WIDGET, "notes:", "write `unordered: true`")]);
}
