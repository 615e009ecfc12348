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
        ("[Crashing]", "[Crashed]"),
        ("unless: { applied: none }", "unless: { aplied: none }"),
    ]);
    for cause in ["`Crashed`", "`aplied`"] {
        assert!(said.contains(cause), "{cause}: {said}");
    }
    let said = report(&[("restarts: true", "restarts: false")]);
    assert!(said.contains("`replicas` needs"), "{said}");
}

#[test]
fn what_a_retired_key_said_is_inferred_or_stops_the_build() {
    for (resource, inferred) in [
        ("bucket_object", "folder_parameter:Some(\"prefix\")"),
        ("bucket_object", "media_type:\"content_type\",size:\"size\""),
        ("bucket_object", "modified:\"last_modified\""),
        ("bucket_object", "upload_url:text_of(&answer.url)"),
        ("target", "shows_kind:true"),
        ("app", "resource:&super::DATABASE,field:\"trusted_sources\""),
        ("app", "reason:text_of(&item.message)"),
    ] {
        assert!(code(resource).contains(inferred), "{resource}: {inferred}");
    }
    assert!(!code("app").contains("shows_kind:true"));
    assert!(!TODAY.output["generated/override.schema.json"].contains("\"media_type\""));

    let mut sources = read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap();
    for (path, old, new) in [
        (APP, "read: listAppReplicas", "read: listBuilds"),
        (
            APP,
            "operation: setDatabaseTrustedSources",
            "operation: restoreDatabase",
        ),
        (
            "schema-overrides/bucket_object.yaml",
            "on: [sha256, ",
            "on: [",
        ),
    ] {
        let text = sources.get_mut(path).unwrap();
        *text = text.replace(old, new);
    }
    let said = codegen::generate(&sources).err().unwrap().to_string();
    for cause in [
        "needs a boolean `ready`",
        "must be an `update`",
        "needs `on: [sha256]`",
    ] {
        assert!(said.contains(cause), "{cause}: {said}");
    }
}
