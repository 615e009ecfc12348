//! `refers_to`, `deleted_with` and `parent` say which arguments name other objects.

use crate::tree::{Tree, WIDGET};

fn with_field(schema: &str, entry: &str) -> Tree {
    (Tree::new())
        .add_field(&["Widget", "NewWidget"], &format!("twin: {schema}"))
        .add_attribute(&format!("twin: {entry}"))
}

const ONE: &str = "{ type: string }";
const MANY: &str = "{ type: array, items: { type: string } }";

#[test]
fn each_form_becomes_a_reference_and_so_does_a_parent() {
    let reference = |path: &str, prefix: &str, by_name: bool, deleted: bool| {
        format!(
            "Reference{{path:{path:?},resource:&super::WIDGET,prefix:{prefix:?},by_name:{by_name},deleted_with_it:{deleted}}}"
        )
    };
    for (schema, entry, expected) in [
        (ONE, "{ refers_to: widget }", ("", false, false)),
        (ONE, "{ deleted_with: widget }", ("", false, true)),
        (MANY, "{ refers_to: ['w:<widget>'] }", ("w:", false, false)),
        (
            MANY,
            "{ refers_to: 'n:<widget.name>' }",
            ("n:", true, false),
        ),
    ] {
        let code = with_field(schema, entry).generate().code("widget");
        let (prefix, by_name, deleted) = expected;
        assert!(
            code.contains(&reference("twin", prefix, by_name, deleted)),
            "{entry}"
        );
    }
    let child = Tree::new().generate().code("widget_note");
    assert!(child.contains(&reference("widget_id", "", false, true)));
}

#[test]
fn a_reference_that_could_have_no_effect_fails_the_build() {
    for (schema, entry, cause) in [
        (ONE, "{ refers_to: widgt }", "the nearest is `widget`"),
        (ONE, "{ refers_to: 'w:<widget' }", "no resource"),
        (ONE, "{ refers_to: widget_note }", "without a parent"),
        (
            "{ type: boolean }",
            "{ refers_to: widget }",
            "holds strings",
        ),
        (ONE, "{ refers_to: widget, mode: computed }", "an argument"),
        (MANY, "{ deleted_with: widget }", "with one id"),
    ] {
        with_field(schema, entry).reports(&[(WIDGET, "twin:", cause)]);
    }
    (with_field(ONE, "{ refers_to: '<widget.name>' }"))
        .edit(WIDGET, "known_as: [name]\n", "")
        .reports(&[(WIDGET, "twin:", "needs a `known_as`")]);
}
