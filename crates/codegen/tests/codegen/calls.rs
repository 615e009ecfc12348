//! How an override gives a named function its inputs.

use crate::tree::{NAMED, Tree, WIDGET};

const FUNCTIONS: &str = "
pub fn label(name: Input, colour: Input) -> Outcome {}
pub fn pick(size: Input) -> Outcome {}
pub fn alike(pair: Pair, size: Input) -> Outcome<bool> {}
pub mod scaled { pub fn to_api(value: &Value, size: Input) -> Outcome {} }
";

fn tree() -> Tree {
    let functions = format!("{}{FUNCTIONS}", Tree::new().0[NAMED]);
    Tree::new().with(NAMED, functions)
}

fn derived(call: &str) -> Tree {
    tree().add_attribute(&format!("title: {{ type: string, derive: {call} }}"))
}

#[test]
fn an_input_that_is_left_out_is_the_attribute_of_its_name() {
    let generate = |call| derived(call).generate();
    let (usual, other) = (
        generate("{ label: [name, colour] }"),
        generate("{ label: [serial, status] }"),
    );
    assert!(usual != other);
    assert!(generate("label") == usual);
    assert!(generate("{ label: { colour: colour } }") == usual);
    assert!(generate("{ label: { colour: status, name: serial } }") == other);
}

#[test]
fn an_attribute_that_a_sent_function_takes_by_name_is_an_argument() {
    let sent = |call: &str| {
        let step = format!("- {{ operation: updateWidget, send: {{ shiny: {call} }} }}");
        tree().edit(WIDGET, "- updateWidget", &step).generate()
    };
    let implied = sent("{ label: { name: serial } }");
    assert!(implied == sent("{ label: [serial, colour] }"));
    assert!(implied.row("serial").contains("Optional"));
    assert!(!implied.row("colour").contains("replaces"));
}

#[test]
fn a_wrong_input_is_named() {
    for (call, cause) in [
        (
            "{ label: { color: serial } }",
            "no input of `label` named `color`; the nearest is `colour`",
        ),
        ("{ label: { name: serail } }", "the nearest is `serial`"),
        ("{ label: { name: [serial] } }", "expected text"),
        ("{ labl: { name: serial } }", "the nearest is `label`"),
    ] {
        derived(call).reports(&[(WIDGET, call, cause)]);
    }
    let remedy = "no attribute has that name; write `{ differ: { other: <input> } }`";
    tree()
        .edit(WIDGET, "[name, colour]", "{ one: name }")
        .reports(&[(WIDGET, "differ:", remedy)]);
}

/// A function with a GET as its input, under the key that the text gives.
fn fetching(text: &str) -> Tree {
    let text = text.replace("GET", "[getAlarm.armed]");
    match text.split_once(": ").unwrap().0 {
        "colour" | "size" | "status" => tree().add_attribute(&text),
        "read" => tree().with(
            QUERY,
            format!("data_source: one\ndescription: One.\n{text}"),
        ),
        _ => tree().edit(WIDGET, "checks:", &format!("{text}\nchecks:")),
    }
}

const QUERY: &str = "schema-overrides/one.yaml";

#[test]
fn a_get_is_refused_where_the_runtime_cannot_send_it() {
    let attribute = "answer of `getAlarm`; read it into an attribute with `from: getAlarm`";
    for (text, cause) in [
        (
            "colour: { default: { pick: GET } }",
            "`default` runs without the API, so it cannot take the answer of `getAlarm`; write `initial`",
        ),
        ("colour: { derive: { pick: GET } }", attribute),
        ("colour: { compare: { alike: GET } }", attribute),
        ("status: { convert: { scaled: GET } }", attribute),
        (
            "platform: { owns: { pick: GET } }",
            "`owns` runs without the API",
        ),
    ] {
        fetching(text).reports(&[(WIDGET, "[getAlarm.armed]", cause)]);
    }
    fetching("read: { list: listWidgets, find: { pick: [listWidgets.size] } }").reports(&[(
        QUERY,
        "find:",
        "`find` runs without the API",
    )]);
}

#[test]
fn a_get_is_taken_where_the_runtime_can_send_it() {
    for text in [
        "colour: { initial: { pick: GET } }",
        "size: { replace: { pick: GET } }",
        "size: { convert: { scaled: GET } }",
        "send: { colour: { pick: GET } }",
    ] {
        assert_eq!(fetching(text).mistakes(), [], "{text}");
    }
    let check = tree().edit(WIDGET, "[name, colour]", "[name, getAlarm.armed]");
    assert_eq!(check.mistakes(), []);
}
