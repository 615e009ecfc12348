use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::JSON;
use crate::{Contract, Exchange};

#[test]
fn every_operation_is_found_by_its_own_path_and_has_its_own_id() {
    let contract = Contract::bundled();
    let mut ids = BTreeSet::new();
    for operation in &contract.operations {
        let found = contract.operation_id(&operation.method, &operation.path);
        assert_eq!(found, Some(operation.id.as_str()));
        assert!(ids.insert(found), "{found:?} is used twice");
    }
}

#[test]
fn text_that_is_no_document_is_refused_with_the_cause() {
    let error = |text: &str| Contract::parse(text).unwrap_err().to_string();
    assert!(error("paths: [").contains("invalid YAML"));
    assert!(error("openapi: 3.0.3").contains("has no `paths`"));
}

/// The differences of a PUT that sends `value` and gets it back, both under `schema`.
fn echo(schema: &str, value: &Value) -> Vec<String> {
    let body =
        format!("{{ content: {{ 'application/json; charset=utf-8': {{ schema: {schema} }} }} }}");
    let document = format!(
        "openapi: 3.1.0
paths:
  /a/{{id}}:put:
    parameters:
      - {{ name: id, in: path, required: true, schema: {{ type: integer }} }}
      - {{ name: X-Trace, in: header, schema: {{ type: string }} }}
    put: {{ requestBody: {body}, responses: {{ 2XX: {body} }} }}"
    );
    let (contract, body) = (Contract::parse(&document).unwrap(), value.to_string());
    let exchange = Exchange {
        method: "PUT",
        path_and_query: "/a/1:put",
        request_body: body.as_bytes(),
        status: 201,
        content_type: Some(JSON),
        response_body: body.as_bytes(),
    };
    let refused = Exchange {
        status: 404,
        request_body: b"",
        ..exchange
    };
    assert_eq!(contract.check(&refused), [], "errors need no description");
    let differences = contract.check(&exchange).into_iter();
    differences
        .map(|one| format!("{:?} {}: {}", one.side, one.location, one.kind))
        .collect()
}

#[test]
fn each_keyword_passes_one_value_and_finds_another() {
    for (schema, good, bad, finding) in [
        ("{ const: 3 }", json!(3), json!(4), "not one of 3"),
        (
            "{ exclusiveMinimum: 0.5 }",
            json!(0.6),
            json!(0.5),
            "must be more than 0.5",
        ),
        (
            "{ exclusiveMaximum: 2 }",
            json!(1),
            json!(2),
            "must be less than 2",
        ),
        (
            "{ multipleOf: 0.1 }",
            json!(0.3),
            json!(0.35),
            "must be a multiple of 0.1",
        ),
        (
            "{ type: [string, 'null'], format: uuid }",
            json!(null),
            json!(1),
            "expected a string, found an integer",
        ),
        (
            "{ uniqueItems: true }",
            json!([1, 2]),
            json!([1, 1]),
            "has an element twice",
        ),
        (
            "{ maxProperties: 0 }",
            json!({}),
            json!({ "a": 1 }),
            "must be at most 0 in length",
        ),
        (
            "{ oneOf: [{ type: string }, { type: array }] }",
            json!([]),
            json!(1),
            "has none of the documented forms",
        ),
    ] {
        assert_eq!(echo(schema, &good), [""; 0], "{schema}");
        let expected = ["Request", "Response"].map(|side| format!("{side} $: {finding}"));
        assert_eq!(echo(schema, &bad), expected, "{schema}");
    }
}

#[test]
fn a_field_of_one_side_is_required_only_there_and_a_write_only_one_is_never_shown() {
    let schema =
        "{ required: [id, pin], properties: { id: { readOnly: true }, pin: { writeOnly: true } } }";
    assert_eq!(
        echo(schema, &json!({})),
        [
            "Request $.pin: required, but missing",
            "Response $.id: required, but missing"
        ]
    );
    assert_eq!(
        echo(schema, &json!({ "id": 1, "pin": 2 })),
        ["Response $.pin: not documented"]
    );
}

#[test]
fn what_cannot_be_checked_is_passed_over_and_the_rest_is_checked() {
    for odd in [
        "{ $ref: 'other.yaml#/A' }",
        "{ pattern: '(?=a)' }",
        "{ not: { pattern: '(?=a)' } }",
        "{ if: {} }",
        "{ type: text }",
    ] {
        let schema = format!("{{ properties: {{ odd: {odd}, count: {{ type: integer }} }} }}");
        assert_eq!(
            echo(&schema, &json!({ "odd": "x", "count": 1 })),
            [""; 0],
            "{odd}"
        );
        assert_eq!(echo(&schema, &json!({ "count": "1" })).len(), 2, "{odd}");
    }
}
