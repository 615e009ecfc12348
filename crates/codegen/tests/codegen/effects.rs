//! Steps that unset an argument, and steps that give a new secret.

use crate::tree::{DOCUMENT, Tree, WIDGET};

const OPERATIONS: &str = "paths:
  /widgets/{widget_id}/shelf:
    parameters:
      - { name: widget_id, in: path, required: true, schema: { type: string } }
    post:
      operationId: shelve
      requestBody:
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Shelf' }
      responses:
        '204': { description: Shelved. }
    delete:
      operationId: unshelve
      responses:
        '204': { description: Taken down. }
  /widgets/{widget_id}/pin:
    parameters:
      - { name: widget_id, in: path, required: true, schema: { type: string } }
    post:
      operationId: changePin
      responses:
        '200':
          description: The new pin.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/NewPin' }
";

const SCHEMAS: &str = "  schemas:
    Shelf:
      type: object
      required: [shelf]
      properties:
        shelf: { type: string }
    NewPin:
      type: object
      properties:
        new_pin: { type: string, format: password }
";

fn with_updates(steps: &str) -> Tree {
    Tree::new()
        .edit(DOCUMENT, "paths:\n", OPERATIONS)
        .edit(DOCUMENT, "  schemas:\n", SCHEMAS)
        .add_field(&["Widget"], "shelf: { type: string }")
        .edit(
            WIDGET,
            "  - updateWidget\n",
            &format!("  - updateWidget\n{steps}"),
        )
}

#[test]
fn a_step_that_runs_on_what_another_sends_clears_it() {
    let detach = "  - { operation: unshelve, on: [shelf] }\n";
    let only_if_unset = "  - { operation: unshelve, on: [shelf], when: { shelf: null } }\n";
    for (steps, clearing_steps) in [
        (format!("{detach}  - shelve\n"), 2),
        (format!("  - shelve\n{only_if_unset}"), 2),
        // As a deploy that follows a change of the branch.
        (format!("  - shelve\n{detach}"), 0),
    ] {
        let tree = with_updates(&steps).edit(WIDGET, "deleteWidget", "[unshelve, deleteWidget]");
        let code = tree.generate().code("widget");
        let count = |text| code.matches(text).count();
        assert_eq!(count("clears:&[\"shelf\"]"), clearing_steps, "{steps}");
        assert_eq!(count("Allowed::Set"), clearing_steps / 2, "{steps}");
    }
}

#[test]
fn a_step_that_shows_a_new_secret_renews_it() {
    let with_pin = |steps| {
        with_updates(steps)
            .edit(WIDGET, "ignore: [note]", "ignore: [note, pin]")
            .add_attribute("code: { once: createWidget, field: pin }")
            .add_attribute("code_version: { type: number, mode: optional }")
    };
    let generated = with_pin("  - { operation: changePin, on: [code_version] }\n").generate();
    generated.describes("widget.code", &["changes_with:&[\"code_version\"]"]);
    let (row, code) = (generated.row("code"), generated.code("widget"));
    assert!(row.ends_with("A change of `code_version` gives a new one."));
    assert!(code.contains("renews:&[\"code\"],resend:Resend::Never"));
    assert!(
        code.contains("(\"code\",to_value(&answer.new_pin))"),
        "{code}"
    );

    with_pin("  - changePin\n").reports(&[(WIDGET, "changePin", "nothing runs it")]);
}
