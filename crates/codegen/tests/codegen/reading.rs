//! What the generator makes of each thing that a document can say, within and beyond the reach of
//! overrides. `tests/contributor/api_changes` applies the same under a real CLI.

use std::path::Path;

use codegen::JSON_DOCUMENT;
use codegen::build_script::read_sources;

use crate::tree::{CONVENTIONS, DOCUMENT, NAMED, Tree, WIDGET};

const ALL: [&str; 3] = ["Widget", "NewWidget", "WidgetChange"];
const DELETE: &str = "      operationId: deleteWidget\n";
const CLIENT: &str = "generated/client.rs";

fn with_delete_key(key: &str) -> Tree {
    Tree::new().edit(DOCUMENT, DELETE, &format!("{DELETE}      {key}\n"))
}

fn without_field(tree: Tree, field: &str) -> Tree {
    let keys = format!("send: {{ {field}: null }}\nignore: [note, {field}]");
    tree.edit(WIDGET, "ignore: [note]", &keys)
}

const STRANGE: &str = "
  /strange/{x}:
    unheard: of
    post:
      operationId: doStrange
      callbacks: {}
      requestBody: { content: { multipart/form-data: { schema: { $ref: 'far.yaml#/Away' } } } }
      responses: { '101': { description: Switched. } }
components:";

#[test]
fn what_no_override_reaches_is_listed_and_neither_checked_nor_given_code() {
    let tree = Tree::new().edit(DOCUMENT, "\ncomponents:", STRANGE).edit(
        DOCUMENT,
        "  schemas:\n",
        "  schemas:\n    Odd: { type: 7 }\n",
    );
    let files = tree.generate().0;
    assert_eq!(files[CLIENT], Tree::new().generate().0[CLIENT]);
    assert!(
        files["docs/reference/operations.md"]
            .contains("| `doStrange` | `POST /strange/{x}` | none |")
    );

    tree.edit(WIDGET, "deleteWidget", "doStrange").reports(&[
        (DOCUMENT, "unheard:", "keyword `unheard`"),
        (DOCUMENT, "post:", "`{x}`"),
        (DOCUMENT, "callbacks:", "keyword `callbacks`"),
        (
            DOCUMENT,
            "requestBody:",
            "needs an `application/json` schema",
        ),
        (DOCUMENT, "responses:", "needs a 2xx response"),
    ]);
}

#[test]
fn an_unknown_key_is_caught_in_every_kind_of_object() {
    for (old, new) in [
        ("  /widgets:\n", "  /widgets:\n    novel: 1\n"),
        (
            "operationId: setNote\n",
            "operationId: setNote\n      novel: 1\n",
        ),
        (
            "setNote\n      requestBody:\n",
            "setNote\n      requestBody:\n        novel: 1\n",
        ),
        (
            "schemas/Note' }\n",
            "schemas/Note' }\n            novel: 1\n",
        ),
        (
            "{ description: Deleted. }",
            "{ description: Deleted., novel: 1 }",
        ),
        (
            DELETE,
            "      operationId: deleteWidget\n      parameters: [{ name: widget_id, in: path, novel: 1, schema: { type: string } }]\n",
        ),
        ("schemas/Note' }", "schemas/Note', novel: 1 }"),
        ("minLength: 2,", "minLength: 2, not: { novel: 1 },"),
        ("type: array, items:", "type: array, novel: 1, items:"),
    ] {
        let tree = Tree::new().edit(DOCUMENT, old, new);
        tree.reports(&[(DOCUMENT, "novel", "cannot act on the keyword `novel`")]);
    }
    for (field, cause) in [
        (
            "a: { type: string, format: pasword }",
            "the nearest is `password`",
        ),
        (
            "a: { type: string, x-kept-if-omited: true }",
            "the nearest is `x-kept-if-omitted`",
        ),
        ("a: { $ref: 'common.yaml#/A' }", "outside this file"),
    ] {
        Tree::new()
            .add_field(&["Widget"], field)
            .reports(&[(DOCUMENT, " a: ", cause)]);
    }
    let harmless =
        "a: { type: string, format: uuid, title: A, examples: [b], x-order: 1, minItems: 1 }";
    Tree::new().add_field(&["Widget"], harmless).generate();
}

#[test]
fn a_field_that_terraform_cannot_hold_has_two_ways_out() {
    for (schema, cause) in [
        (
            "{ oneOf: [{ type: string }, { type: object }] }",
            "several forms",
        ),
        (
            "{ type: object, additionalProperties: { $ref: '#/components/schemas/Alarm' } }",
            "a map of objects",
        ),
        ("{ type: object }", "a free-form object"),
        (
            "{ type: object, properties: { inner: {} } }",
            "can hold anything",
        ),
        (
            "{ type: string, contentSchema: {} }",
            "keyword `contentSchema`",
        ),
    ] {
        let field = format!("extra: {schema}");
        let shown = Tree::new().add_field(&["Widget"], &field);
        for advice in [cause, "`ignore", "type: json"] {
            shown.reports(&[(DOCUMENT, "extra:", advice)]);
        }
        let ignored = shown.edit(WIDGET, "[note]", "[note, extra]").generate();
        assert!(!ignored.code("widget").contains("extra"));

        let sent = Tree::new().add_field(&ALL, &field);
        assert!(
            !without_field(sent.clone(), "extra")
                .generate()
                .code("widget")
                .contains("\"extra\"")
        );
        let as_text = sent.add_attribute("extra: { type: json }").generate();
        as_text.describes("widget.extra", &["ty:Type::String", "json:true"]);
        assert_eq!(
            as_text.0[CLIENT]
                .matches("extra: ::std::option::Option<::serde_json::Value>")
                .count(),
            3
        );
    }
}

#[test]
fn a_pattern_that_cannot_run_is_replaced_in_the_override() {
    let tree = Tree::new().edit(DOCUMENT, "'^[a-z]+$'", "'^(?!x)[a-z]+$'");
    tree.reports(&[(
        DOCUMENT,
        "(?!x)",
        "give the attribute `name` a simpler `pattern`",
    )]);
    let simpler = tree.edit(
        WIDGET,
        "name: widget_name",
        "name: { field: widget_name, pattern: '^[a-w]' }",
    );
    simpler.generate().describes("widget.name", &["^[a-w]"]);
}

#[test]
fn flags_and_constraints_reach_the_schema_and_the_page() {
    let fields = [
        "code: { type: string, writeOnly: true }",
        "serialNo: { type: string, readOnly: true }",
        "old-mode: { type: boolean, deprecated: true, description: Unused. }",
        "scale: { type: integer, enum: [1, 10] }",
        "ratio: { type: number, exclusiveMinimum: 0, maximum: 0.5 }",
        "floors: { type: integer, minimum: 0, exclusiveMinimum: true, multipleOf: 2 }",
    ];
    let tree = (fields.iter()).fold(Tree::new(), |tree, field| tree.add_field(&ALL, field));
    let made = tree.generate();
    made.describes("widget.code", &["sensitive:true", "Origin::Local"])
        .describes("widget.serial_no", &["Mode::Computed"])
        .describes(
            "widget.old_mode",
            &["deprecated:true", "Mode::OptionalComputed"],
        );
    assert!(made.row("old_mode").ends_with("**Deprecated.** Unused."));
    for rule in [
        "| `scale` | It must be one of `1` or `10`. |",
        "| `ratio` | It must be more than 0 and at most 0.5. |",
        "| `floors` | It must be a whole number, at least 1, and be a multiple of 2. |",
    ] {
        assert!(made.0["docs/resources/widget.md"].contains(rule), "{rule}");
    }
    let twins = tree.add_field(&["Widget"], "serial_no: { type: string }");
    twins.reports(&[(WIDGET, "read:", "`serialNo` has this attribute's name")]);
}

#[test]
fn other_spellings_of_the_document_give_the_same_files() {
    let plain = Tree::new().generate();
    let repeated = "parameters: [{ name: widget_id, in: path, required: true, style: simple, schema: { type: string } }]";
    let tree = with_delete_key(repeated)
        .edit(
            DOCUMENT,
            "3.0.3",
            "3.1.0\nservers: [{ url: 'https://a.test' }]",
        )
        .edit(
            DOCUMENT,
            "  /widgets:\n",
            "  /widgets:\n    servers: [{ url: 'https://a.test/' }]\n",
        )
        .edit(
            DOCUMENT,
            "application/json:",
            "application/json; charset=utf-8:",
        )
        .edit(
            DOCUMENT,
            "string, enum: [red, green]",
            "[string], oneOf: [{ const: red }, { const: green }]",
        )
        .edit(
            DOCUMENT,
            "minimum: 1, maximum: 9",
            "exclusiveMinimum: 0, exclusiveMaximum: 9.5",
        );
    assert_eq!(tree.generate(), plain);

    let json = format!("{:#}", document::parse(&tree.0[DOCUMENT]).unwrap().json());
    let both = tree.with(JSON_DOCUMENT, json);
    both.reports(&[(JSON_DOCUMENT, "", "remove one")]);
    let tree = both.without(DOCUMENT);
    assert_eq!(tree.generate(), plain);
    let misspelt = tree.edit(JSON_DOCUMENT, "minLength", "minLenght");
    misspelt.reports(&[(JSON_DOCUMENT, "minLenght", "the nearest is `minLength`")]);
}

#[test]
fn what_one_client_cannot_send_is_refused() {
    let elsewhere = with_delete_key("servers: [{ url: 'https://b.test' }]");
    elsewhere.reports(&[(DOCUMENT, "delete:", "is served at https://b.test")]);
    let matrix = with_delete_key(
        "parameters: [{ name: widget_id, in: path, style: matrix, schema: { type: string } }]",
    );
    matrix.reports(&[(DOCUMENT, "matrix", "cannot be sent")]);
    let external = Tree::new()
        .edit(DOCUMENT, "paths:\n", "paths:\n  /far: { $ref: far.yaml }\n")
        .edit(WIDGET, "deleteWidget", "deleteFar");
    external.reports(&[
        (DOCUMENT, "/far:", "outside this file"),
        (WIDGET, "deleteFar", "no operation"),
    ]);
}

#[test]
fn an_operation_may_have_a_name_that_rust_or_the_client_has_taken() {
    for id in ["type", "self", "new"] {
        let tree = Tree::new()
            .edit(DOCUMENT, "deleteWidget", id)
            .edit(WIDGET, "deleteWidget", id);
        let made = tree.generate();
        assert!(made.0[CLIENT].contains(&format!("fn {id}_operation")));
        for (path, code) in made.0.iter().filter(|(path, _)| path.ends_with(".rs")) {
            assert!(syn::parse_file(code).is_ok(), "{id}: {path}");
        }
    }
}

#[test]
fn the_status_can_have_another_field_and_more_words_for_ready() {
    let renamed = Tree::new().edit(DOCUMENT, "status:", "phase:");
    let code = renamed
        .clone()
        .edit(WIDGET, "ready: Ready", "ready: [Ready, Pending]")
        .generate()
        .code("widget");
    assert!(code.contains("status:text_of(&shown.phase)"), "{code}");
    assert!(code.contains(r#"ready_if_any_of(&["Ready","Pending"])"#));

    let wordless = renamed.edit(
        DOCUMENT,
        ", enum: [Pending, Ready, Failed, Terminating, Terminated]",
        "",
    );
    wordless.reports(&[(
        WIDGET,
        "status:",
        "write `status: <field>` under `attributes`",
    )]);
    let code = wordless
        .add_attribute("status: phase")
        .generate()
        .code("widget");
    assert!(code.contains("status:text_of(&shown.phase)"));
}

#[test]
fn the_conventions_name_the_token_check() {
    let checking = |reference: &str| {
        Tree::new().edit(
            CONVENTIONS,
            "refusals:",
            &format!("token_check: {reference}\nrefusals:"),
        )
    };
    let files = checking("listWidgets").generate().0;
    assert!(files["generated/operations.rs"].contains("(LIST_WIDGETS.call)"));
    assert!(files["docs/reference/operations.md"].contains("`GET /widgets` | `provider`"));
    for (reference, cause) in [
        ("whoami", "no operation `whoami`"),
        ("getAlarm", "the parameter `widget_id`"),
        ("listWidgets.note", "one text or integer"),
    ] {
        checking(reference).reports(&[(CONVENTIONS, "token_check", cause)]);
    }
}

#[test]
fn a_type_that_named_functions_import_is_made_only_while_an_override_needs_them() {
    let tree = Tree::new().edit(
        DOCUMENT,
        "  schemas:\n",
        "  schemas:\n    Spare: { properties: { a: { type: string } } }\n",
    );
    let import = "use crate::generated::client::types::Spare;\n";
    let needed = tree
        .clone()
        .with(NAMED, format!("{import}{}", tree.0[NAMED]));
    assert!(needed.generate().0[CLIENT].contains("struct Spare"));
    let idle = tree.with(
        "src/named/idle.rs",
        format!("{import}pub fn idle(a: Input) -> Verdict {{}}"),
    );
    assert!(!idle.generate().0[CLIENT].contains("struct Spare"));
}

#[test]
fn a_mark_counts_in_whichever_request_has_it() {
    let marked = Tree::new()
        .add_field(&["Widget", "NewWidget"], "code: { type: string }")
        .add_field(
            &["WidgetChange"],
            "code: { type: string, format: password, deprecated: true }",
        );
    marked
        .generate()
        .describes("widget.code", &["sensitive:true", "deprecated:true"]);
}

#[test]
fn the_conventions_need_no_status_words_until_something_waits_by_them() {
    let wordless = Tree::new().with(CONVENTIONS, "id: hashed_id\n");
    assert!(
        wordless
            .generate()
            .code("widget")
            .contains("ready:\"Ready\"")
    );
    let own = "{ ready: Ready, failed: Failed, deleting: Terminating, gone: Terminated }";
    let borrowing = wordless.edit(WIDGET, own, "true");
    borrowing.reports(&[(WIDGET, "read:", "has no status words")]);
}

/// `tests/contributor` compiles it too.
#[test]
fn the_document_of_another_api_needs_only_overrides() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/another-api");
    let made = Tree(read_sources(&root).unwrap()).generate();
    made.describes("lantern.wick_length", &["Included(0.5)", "Replace::Always"])
        .describes("lantern.stickers", &["Type::Map", "max:Some(8)"]);
    assert!(
        made.code("lantern")
            .contains("status:text_of(&answer.state)")
    );
    assert!(!made.0[CLIENT].contains("fireworks"));
}
