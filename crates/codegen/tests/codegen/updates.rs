//! What the project's own files say of replicas, kept fields and an action's time limit.

use std::path::Path;

use codegen::build_script::read_sources;

use crate::project::TODAY;

const APP: &str = "schema-overrides/app.yaml";

fn code(resource: &str) -> String {
    let suffix = format!("resources/{resource}.rs");
    let mut files = TODAY.output.iter();
    let (_, code) = files.find(|(path, _)| path.ends_with(&suffix)).unwrap();
    code.split_whitespace().collect()
}

#[test]
fn only_a_kept_field_whose_argument_is_computed_can_be_left_out() {
    let code = code("app");
    let (_, list) = code.split_once("omissible:&[").unwrap();
    let (list, _) = list.split_once(']').unwrap();
    assert!(list.contains("\"memory_threshold\""), "{list}");
    assert!(!list.contains("\"health_check_path\""), "{list}");
}

#[test]
fn an_action_has_the_time_limit_of_its_parents_update() {
    for (action, minutes) in [
        ("deploy_app", 45),
        ("restart_app", 45),
        ("run_retention", 20),
    ] {
        let limit = format!("timeout_minutes:&[(\"invoke\",{minutes})]");
        assert!(code(action).contains(&limit), "{action}");
    }
}

#[test]
fn mistakes_in_replicas_fail_the_build() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let report = |edits: &[(&str, &str)]| {
        let mut sources = read_sources(&root).unwrap();
        let app = sources.get_mut(APP).unwrap();
        for (old, new) in edits {
            assert!(app.contains(old), "{old}");
            *app = app.replace(old, new);
        }
        codegen::generate(&sources).err().unwrap().to_string()
    };
    let said = report(&[
        ("ready: ready", "ready: restarts"),
        ("id: name", "id: nam"),
        ("[Crashing]", "[Crashed]"),
        ("unless: { applied: none }", "unless: { aplied: none }"),
    ]);
    for cause in [
        "`restarts` is not a boolean",
        "`nam`",
        "`Crashed`",
        "`aplied`",
    ] {
        assert!(said.contains(cause), "{cause}: {said}");
    }
    let said = report(&[(", restarts: true", "")]);
    assert!(said.contains("`replicas` needs"), "{said}");
}
