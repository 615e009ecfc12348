//! The first override and example, guessed for new resources and for the project's own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io, str};

use codegen::build_script::read_sources;
use codegen::scaffold::scaffold;
use codegen::{CONVENTIONS, DOCUMENT, EXAMPLES, Files, OVERRIDES};
use serde_json::{Value as Json, json};

use crate::tree::{EXAMPLE, NOTE, NOTE_EXAMPLE, Tree, WIDGET};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn yaml(text: &str) -> Json {
    let options = serde_saphyr::options! { strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options).expect(text)
}

fn keys(files: &Files) -> Json {
    let mut files = files.iter();
    yaml(
        files
            .find(|(path, _)| path.starts_with(OVERRIDES))
            .unwrap()
            .1,
    )
}

/// The project's document and conventions, and no resource.
fn bare_project() -> Files {
    let mut sources = read_sources(&root()).unwrap();
    sources.retain(|path, _| {
        path == CONVENTIONS || !path.starts_with(OVERRIDES) && !path.starts_with(EXAMPLES)
    });
    sources
}

#[test]
fn the_projects_own_lists_give_overrides_that_build_and_agree_with_its_own() {
    let (own, mut sources) = (read_sources(&root()).unwrap(), bare_project());
    let operation = |step: &Json| {
        let last = step.as_array().and_then(|all| all.last()).unwrap_or(step);
        last.get("operation").unwrap_or(last).clone()
    };
    for name in [
        "cluster",
        "database",
        "app",
        "bucket",
        "bucket_key",
        "registry",
        "registry_token",
        "registry_immutability_rule",
        "domain",
        "dns_record",
        "target",
    ] {
        let written = yaml(&own[&format!("{OVERRIDES}/{name}.yaml")]);
        let list = written["read"]["list"].as_str().unwrap();
        let files = scaffold(&sources, list.split('.').next().unwrap()).unwrap();
        let guessed = keys(&files);
        for key in ["create", "delete"] {
            assert_eq!(operation(&guessed[key]), operation(&written[key]), "{name}");
        }
        let holder = written.pointer("/create/object").map(|_| "/create/object");
        for key in ["/read", "/id", "/pause"].into_iter().chain(holder) {
            let without_once = |keys: &Json| {
                let mut value = keys.pointer(key).cloned();
                value
                    .as_mut()
                    .and_then(Json::as_object_mut)
                    .map(|read| read.remove("once"));
                value
            };
            assert_eq!(
                without_once(&guessed),
                without_once(&written),
                "{name}{key}"
            );
        }
        assert_eq!(
            guessed["parent"].is_null(),
            written["parent"].is_null(),
            "{name}"
        );
        sources.extend(files);
    }
    codegen::generate(&sources).unwrap_or_else(|report| panic!("{report}"));
}

#[test]
fn a_resize_an_attachment_rules_and_a_rotation_are_recognised() {
    let mut sources = bare_project();
    let fixtures = ["volume", "firewall", "database_user"];
    let mut document = yaml(&sources[DOCUMENT]);
    for name in fixtures {
        let path = root().join(format!("tests/fixtures/new-resources/{name}.yaml"));
        let addition = yaml(&fs::read_to_string(path).unwrap());
        for part in ["/paths", "/components/schemas"] {
            let added = addition.pointer(part).unwrap().as_object().unwrap().clone();
            let whole = document.pointer_mut(part).unwrap();
            whole.as_object_mut().unwrap().extend(added);
        }
    }
    sources.insert(DOCUMENT.to_owned(), format!("{document:#}"));
    let refusal = scaffold(&sources, "listDatabaseUsers").unwrap_err();
    assert!(
        refusal.ends_with("Scaffold `listDatabases` first."),
        "{refusal}"
    );
    let lists = [
        "Clusters",
        "Databases",
        "Volumes",
        "Firewalls",
        "DatabaseUsers",
    ];
    for list in lists {
        sources.extend(scaffold(&sources, &format!("list{list}")).unwrap());
    }
    codegen::generate(&sources).unwrap_or_else(|report| panic!("{report}"));

    let [volume, firewall, user] =
        fixtures.map(|name| yaml(&sources[&format!("{OVERRIDES}/{name}.yaml")]));
    let steps = json!([
        { "operation": "resizeVolume", "restarts": true },
        { "operation": "detachVolume", "on": ["cluster_id"] },
        "attachVolume",
    ]);
    let rotation = json!({ "operation": "rotateDatabaseUserPassword", "on": ["password_version"] });
    for (guessed, expected) in [
        (&volume["update"], steps),
        (&volume["delete"], json!(["detachVolume", "deleteVolume"])),
        (&volume["timeouts"]["delete"], json!(20)),
        (
            &volume["attributes"]["size_gb"]["replace"],
            json!({ "shrinks": ["size_gb"] }),
        ),
        (
            &volume["attributes"]["cluster_id"]["refers_to"],
            json!("cluster"),
        ),
        (
            &firewall["attributes"]["rule"],
            json!({ "field": "rules", "block": true }),
        ),
        (
            &firewall["attributes"]["updated_at"]["changes_with"],
            json!(["*"]),
        ),
        (&user["parent"]["resource"], json!("database")),
        (&user["update"][1], rotation),
        (
            &user["attributes"]["password"]["once"],
            json!("createDatabaseUser"),
        ),
    ] {
        assert_eq!(*guessed, expected);
    }
    let change = &sources[&format!("{EXAMPLES}/cloider_volume/change/override.tf")];
    assert!(
        change.ends_with("\"example\" {\n  size_gb = 20\n}\n"),
        "{change}"
    );
}

#[test]
fn a_filter_is_left_out_and_a_page_is_not() {
    let parameters = "operationId: listWidgets
      parameters:
        - { name: colour, in: query, schema: { type: string } }
        - { name: page, in: query, schema: { type: integer } }";
    let tree = [WIDGET, NOTE, EXAMPLE]
        .into_iter()
        .fold(Tree::new(), Tree::without);
    let tree = tree.edit(DOCUMENT, "operationId: listWidgets", parameters);
    let guessed = keys(&scaffold(&tree.0, "listWidgets").unwrap());
    assert_eq!(guessed["send"], json!({ "listWidgets.colour": null }));
}

#[test]
fn a_wrong_operation_is_refused_with_what_to_try() {
    let sources = read_sources(&root()).unwrap();
    for (operation, cause) in [
        (
            "listCluster",
            "no operation `listCluster`. The nearest lists are `listClusters`, ",
        ),
        (
            "createBucketKey",
            "is a POST that lists no objects. The nearest lists are `listBucketKeys`, ",
        ),
        ("", "no operation ``."),
        ("listBucketRegions", "no POST at /buckets/regions"),
        (
            "listRegistryProjects",
            "schema-overrides/registry.yaml reads `listRegistryProjects` already",
        ),
    ] {
        let refusal = scaffold(&sources, operation).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn the_program_writes_all_three_files_or_none() {
    let tree = [WIDGET, NOTE, EXAMPLE, NOTE_EXAMPLE]
        .into_iter()
        .fold(Tree::new(), Tree::without);
    let change = EXAMPLE.replace("resource.tf", "change/override.tf");
    for taken in [None, Some(EXAMPLE), Some(&change)] {
        let folder = tempfile::tempdir().unwrap();
        let tree = taken
            .iter()
            .fold(tree.clone(), |tree, path| tree.with(path, "mine"));
        for (path, text) in &tree.0 {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut program = Command::new(env!("CARGO_BIN_EXE_scaffold"));
        // As under `| head -1`, nobody reads what it prints.
        let (_, unread) = io::pipe().unwrap();
        let output = program
            .stdout(unread)
            .arg("listWidgets")
            .current_dir(&folder)
            .output()
            .unwrap();
        assert_eq!(output.status.success(), taken.is_none(), "{output:?}");
        for path in [WIDGET, EXAMPLE, &change] {
            let text = fs::read_to_string(folder.path().join(path)).ok();
            match taken {
                None => assert!(text.unwrap().contains("# Guess: "), "{path}"),
                Some(taken) => assert_eq!(text.as_deref(), (taken == path).then_some("mine")),
            }
        }
        let said = str::from_utf8(&output.stderr).unwrap();
        assert!(said.contains(taken.unwrap_or_default()), "{said}");
    }
}
