//! The generator, the contract and the sandbox accept the same documents.

use cloider_sandbox::{Document, Sandbox};
use contract::{Contract, Exchange};
use fastrand::Rng;
use serde_json::json;

use super::damage;
use crate::tree::{CONVENTIONS, DOCUMENT, Tree};

/// Creates a widget in a sandbox that serves the tree's document, and checks the exchange by it.
#[track_caller]
fn assert_served(tree: &Tree) {
    let text = &tree.0[DOCUMENT];
    let sandbox = Sandbox::default();
    sandbox.serve_document(Document::with_conventions(text, &tree.0[CONVENTIONS]).unwrap());
    let request = json!({ "widget_name": "ab" });
    let (status, answer) = sandbox.call("POST", "/widgets", request.clone());
    assert!((200..300).contains(&status), "{answer}\n{text}");
    let differences = Contract::parse(text).unwrap().check(&Exchange {
        method: "POST",
        path_and_query: "/widgets",
        request_body: request.to_string().as_bytes(),
        status,
        content_type: Some("application/json"),
        response_body: answer.to_string().as_bytes(),
    });
    assert_eq!(differences, [], "{text}");
}

/// The fixture itself has parameters of a whole path and a 204, and no summary or error answer.
#[test]
fn each_form_that_generates_is_checked_and_served() {
    let edit = |old, new| Tree::new().edit(DOCUMENT, old, new);
    let field = |field| Tree::new().add_field(&["Widget", "NewWidget"], field);
    let as_json = document::parse(&Tree::new().0[DOCUMENT]).unwrap().json();
    let unreached = "paths:
  /odd:
    post:
      parameters: [{ name: a, in: cookie }, { $ref: 'other.yaml#/b' }]
      requestBody: { content: { multipart/form-data: {} } }
      responses:
        2XX: { content: { application/json: { schema: { if: {}, pattern: '(?=a)', type: text } } } }
";
    for tree in [
        Tree::new(),
        Tree::new().with(DOCUMENT, as_json.to_string()),
        edit("openapi: 3.0.3", "openapi: 3.1.0"),
        edit("paths:\n", unreached),
        edit("application/json:", "application/json; charset=utf-8:"),
        edit("'200': { $ref", "'201': { $ref"),
        field("ratio: { type: number, exclusiveMinimum: 0, maximum: 0.5 }"),
        field("tier: { type: [integer, 'null'], enum: [1, 2, null] }"),
        field("owner: { type: string, format: uuid }"),
        field("code: { type: string, writeOnly: true }"),
        field("ports: { type: array, uniqueItems: true, items: { type: string } }"),
    ] {
        tree.generate();
        assert_served(&tree);
    }
}

/// Within the overrides' reach the generator is stricter, and the others are never so.
#[test]
fn damage_that_stops_the_contract_or_the_sandbox_stops_the_generator_at_that_line() {
    let mut refused = 0;
    for seed in 0..150 {
        let text = damage(&Tree::new().0[DOCUMENT], &mut Rng::with_seed(seed));
        let tree = Tree::new().with(DOCUMENT, &text);
        let contract = Contract::parse(&text);
        let served = Document::with_conventions(&text, &tree.0[CONVENTIONS]);
        assert_eq!(served.is_ok(), contract.is_ok(), "seed {seed}");
        if let Err(problem) = contract {
            refused += 1;
            let mistakes = tree.mistakes();
            let mut places = mistakes.iter().map(|one| (one.file.as_str(), one.line));
            let is_reported = places.any(|place| place == (DOCUMENT, problem.line));
            assert!(is_reported, "seed {seed}: {problem}, but {mistakes:?}");
        }
    }
    assert!((5..100).contains(&refused), "{refused} were refused");
}
