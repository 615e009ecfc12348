//! The typed functions between Terraform's values and progenitor's types.

use regex_lite::Regex;

use crate::project::TODAY;
use crate::tree::{NAMED, Tree, WIDGET};

const FUNCTIONS: &str = "
pub fn quiet(alarm: Api<Alarm>) -> Verdict {}
pub mod summary { pub fn from_api(alarms: &[Alarm]) -> Value {} }
pub mod looked_up { pub fn from_api(shown: &Value, other: Input) -> Value {} }
";

fn tree() -> Tree {
    let functions = format!("{}{FUNCTIONS}", Tree::new().0[NAMED]);
    Tree::new().with(NAMED, functions)
}

#[test]
fn a_field_has_the_name_that_progenitor_gives_it() {
    let output = Tree::new()
        .add_field(&["Widget", "WidgetChange"], "type: { type: string }")
        .generate();
    assert_eq!(output.sends("type_", "type"), 1);
    assert!(
        output
            .code("widget")
            .contains(r#"("type",to_value(&shown.type_))"#)
    );
}

#[test]
fn a_function_is_given_objects_in_their_own_type() {
    let output = tree()
        .edit(WIDGET, "differ: [name, colour]", "quiet: [getAlarm]")
        .generate();
    let code = output.code("widget");
    assert!(
        code.contains("named::text::quiet(Api(context.fetched(&GET_ALARM_TYPED)))"),
        "{code}"
    );
    assert!(
        code.contains("staticGET_ALARM_TYPED:Read<types::Alarm,types::Alarm>"),
        "{code}"
    );
}

#[test]
fn a_function_for_other_objects_is_refused_before_the_compiler_sees_it() {
    tree()
        .edit(WIDGET, "differ: [name, colour]", "quiet: [listWidgets]")
        .reports(&[(
            WIDGET,
            "quiet",
            "has the type `types::Alarm`, and the document has `Vec<types::Widget>`",
        )]);
    tree()
        .edit(WIDGET, "convert: lowercase", "convert: summary")
        .reports(&[(
            WIDGET,
            "summary",
            "`summary` has the type `Vec<types::Alarm>`",
        )]);
}

#[test]
fn the_reading_direction_of_a_conversion_cannot_fetch() {
    tree()
        .add_attribute("size: { convert: { looked_up: [getAlarm.armed] } }")
        .reports(&[(WIDGET, "looked_up", "is used where nothing can be fetched")]);
}

#[test]
fn the_projects_glue_has_no_loop_and_no_decision() {
    let text = Regex::new(r#""(\\.|[^"\\])*""#).unwrap();
    let control = Regex::new(r"\b(for|if|loop|match|while)\b").unwrap();
    let glue = TODAY.output.iter().filter(|(path, _)| {
        path.starts_with("generated/resources/") || *path == "generated/operations.rs"
    });
    assert!(glue.clone().count() > 20);
    for (path, code) in glue {
        let code = text.replace_all(code, "");
        assert_eq!(
            control.find(&code).map(|word| word.as_str()),
            None,
            "{path}"
        );
    }
}
