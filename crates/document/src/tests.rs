use serde_json::{Value as Json, json};

use crate::{Document, Node};

fn schema(yaml: &str) -> Node {
    let text = format!(
        "openapi: 3.1.0\npaths: {{}}\ncomponents:\n  schemas:\n    It: {yaml}\n    \
         Name: {{ type: string, maxLength: 9, description: A name. }}\n    \
         Base: {{ type: object, required: [a], properties: {{ a: {{ type: string }} }} }}\n"
    );
    let text = text
        .replace("$", "$ref: '#/components/schemas/")
        .replace('!', "'");
    Document::parse(&text).unwrap().schema("It").unwrap()
}

#[test]
fn each_spelling_of_a_schema_has_one_normal_form() {
    let name = |more: Json| {
        let mut name = json!({ "type": "string", "maxLength": 9, "description": "A name." });
        let more = more.as_object().unwrap().clone();
        name.as_object_mut().unwrap().extend(more);
        name
    };
    for (written, normal) in [
        (
            "{ $Name!, format: password }",
            name(json!({ "format": "password" })),
        ),
        ("{ allOf: [{ $Name! }], maxLength: 20 }", name(json!({}))),
        (
            "{ allOf: [{ $Name! }, { maxLength: 5 }] }",
            name(json!({ "maxLength": 5 })),
        ),
        (
            "{ anyOf: [{ $Name! }, { type: 'null' }] }",
            name(json!({ "nullable": true })),
        ),
        (
            "{ type: [integer, 'null'] }",
            json!({ "type": "integer", "nullable": true }),
        ),
        ("{ const: 3 }", json!({ "type": "integer", "enum": [3] })),
        (
            "{ oneOf: [{ const: a }, { const: b }] }",
            json!({ "type": "string", "enum": ["a", "b"] }),
        ),
        (
            "{ exclusiveMinimum: 0.5 }",
            json!({ "minimum": 0.5, "exclusiveMinimum": true }),
        ),
        (
            "{ exclusiveMaximum: 9, maximum: 5 }",
            json!({ "maximum": 5 }),
        ),
        (
            "{ items: { $It! } }",
            json!({ "items": { "x-recursive": true } }),
        ),
        (
            "{ allOf: [{ $Base! }], required: [b], properties: { a: { minLength: 1 }, b: {} } }",
            json!({
                "type": "object",
                "required": ["a", "b"],
                "properties": { "a": { "type": "string", "minLength": 1 }, "b": {} },
            }),
        ),
    ] {
        let node = schema(written);
        assert_eq!(
            (node.json(), node.problems()),
            (normal, vec![]),
            "{written}"
        );
    }
}

#[test]
fn a_schema_keeps_its_name_until_its_fields_change() {
    for (field, name) in [
        ("{ allOf: [{ $Base! }], nullable: true }", Some("Base")),
        ("{ allOf: [{ $Base! }], properties: { b: {} } }", None),
    ] {
        let list = schema(&format!("{{ items: {field} }}"));
        assert_eq!(list.get("items").unwrap().name.as_deref(), name);
    }
}

#[test]
fn what_has_no_normal_form_is_a_problem_at_its_line() {
    for (written, cause) in [
        ("{ $Nam! }", "the nearest is `Name`"),
        ("{ allOf: [{ $Name! }], type: integer }", "cannot be merged"),
        ("{ items: 3 }", "must be keys with values"),
    ] {
        let node = schema(written);
        let problems = node.problems();
        assert!(
            matches!(problems[..], [one] if one.line == 5 && one.cause.contains(cause)),
            "{problems:?}"
        );
    }
}

const JSON: &str = r##"{
	"openapi": "3.1.0",
	"paths": { "/a/{id}": {
		"parameters": [
			{ "name": "id", "in": "path", "description": "\ud83d\ude00" },
			{ "name": "q", "in": "query" }
		],
		"get": {
			"parameters": [{ "name": "q", "in": "query", "required": true }],
			"responses": { "200": { "content": { "application/json; charset=utf-8": {
				"schema": { "$ref": "other.json#/A" }
			} } } }
		}
	} }
}"##;

#[test]
fn an_operation_stands_alone_and_keeps_the_lines_of_its_json() {
    let operations = Document::parse(JSON).unwrap().operations();
    let [operation] = &operations[..] else {
        panic!("{operations:?}")
    };
    assert_eq!((&*operation.id, operation.node.line), ("get_a_id", 8));
    let parameters = operation.node.get("parameters").unwrap().items();
    let lines: Vec<_> = parameters.iter().map(|one| one.line).collect();
    assert_eq!(lines, [5, 9]);
    let json = operation.node.json();
    assert!(json["responses"]["200"]["content"]["application/json"].is_object());
    let problems = operation.node.problems();
    assert!(
        matches!(problems[..], [one] if one.line == 11 && one.cause.contains("outside this file"))
    );
}

#[test]
fn text_that_is_no_document_is_refused_at_its_line() {
    for (text, line, cause) in [
        ("swagger: '2.0'", 1, "3.0 or 3.1"),
        ("openapi: 3.0.3\npaths: 3", 2, "no `paths`"),
        ("{\n\"a\": [1,\n}", 3, "invalid JSON"),
    ] {
        let problem = Document::parse(text).err().unwrap();
        assert!(
            problem.line == line && problem.cause.contains(cause),
            "{problem}"
        );
    }
}
