use std::collections::BTreeSet;

use serde_json::Value;

use crate::{Contract, DOCUMENT, document};

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn has_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.trim().is_empty())
}

#[test]
fn every_operation_and_parameter_is_described() {
    let root = document::read(DOCUMENT).unwrap();
    let mut ids = BTreeSet::new();
    for (_, operation) in entries(&root["paths"]).flat_map(|(_, item)| entries(item)) {
        let id = operation["operationId"].as_str().unwrap();
        assert!(ids.insert(id), "{id} is used twice");
        assert!(has_text(&operation["summary"]), "{id} needs a summary");
        assert!(
            has_text(&operation["responses"]["200"]["description"]),
            "{id}: describe the answer"
        );
        assert!(
            operation["responses"]["default"].is_object(),
            "{id} needs the error response"
        );
        for parameter in items(&operation["parameters"]) {
            assert!(
                has_text(&parameter["description"]),
                "{id}: describe {}",
                parameter["name"]
            );
        }
    }
    assert_eq!(ids.len(), Contract::bundled().operations.len());
}

#[test]
fn every_schema_and_property_is_described() {
    fn check_properties(name: &str, schema: &Value) -> usize {
        for required in items(&schema["required"]) {
            let property = &schema["properties"][required.as_str().unwrap()];
            assert!(
                property.is_object(),
                "{name} requires {required}, which it lacks"
            );
        }
        let mut count = 0;
        for (field, property) in entries(&schema["properties"]) {
            assert!(
                has_text(&property["description"]),
                "describe {name}.{field}"
            );
            count += 1 + check_properties(&format!("{name}.{field}"), property);
        }
        let nested = items(&schema["allOf"]).chain(schema.get("items"));
        count
            + nested
                .map(|part| check_properties(name, part))
                .sum::<usize>()
    }
    let root = document::read(DOCUMENT).unwrap();
    let mut properties = 0;
    for (name, schema) in entries(&root["components"]["schemas"]) {
        assert!(has_text(&schema["description"]), "describe {name}");
        properties += check_properties(name, schema);
    }
    assert!(properties > 0);
}

#[test]
fn every_operation_is_found_by_its_own_path() {
    let contract = Contract::bundled();
    for operation in &contract.operations {
        let found = contract.operation_id(&operation.method, &operation.path);
        assert_eq!(found, Some(operation.id.as_str()));
    }
}

#[test]
fn a_document_that_cannot_be_checked_is_refused_with_the_cause() {
    let error = |yaml: &str| Contract::parse(yaml).unwrap_err().to_string();
    assert!(error("paths: [").starts_with("the document is not valid YAML"));
    assert!(error("just text").contains("has no `paths`"));
    assert!(error("paths: {/a: {parameters: [], get: {}}}").contains("on each operation"));
    for (schema, cause) in [
        ("{$ref: '#/Absent'}", "`#/Absent` is not in the document"),
        ("{$ref: '#/Loop'}", "`#/Loop` contains itself"),
        ("{oneOf: []}", "the schema keyword `oneOf` is not supported"),
        ("{pattern: '(?=a)'}", "the pattern `(?=a)` is invalid"),
        ("{type: text}", "unknown variant `text`"),
    ] {
        let yaml = "
            Loop: {items: {$ref: '#/Loop'}}
            paths: {/a: {get: {operationId: a, responses: {'200': {content: {text/plain: {schema: S}}}}}}}";
        let message = error(&yaml.replace('S', schema));
        assert!(
            message.starts_with(&format!("GET /a: {cause}")),
            "{message}"
        );
    }
}

#[test]
fn yaml_words_for_yes_and_no_stay_text() {
    assert_eq!(
        document::read("[no, on]").unwrap(),
        serde_json::json!(["no", "on"])
    );
}
