//! Files and stored content that change behind Terraform's back.

use std::fs;
use std::time::Duration;

use cloider_sandbox::Fault;
use harness::sha256;

use super::Store;
use crate::e2e::support::Steps;

fn ignoring(what: &str) -> String {
    format!("lifecycle {{ ignore_changes = {what} }}")
}

#[test]
fn ignore_changes_protects_a_seed_from_both_sides() {
    let store = Store::new();
    let project = &store.project;
    let (text, file) = (r#"content = "seed""#, r#"source = "seed.txt""#);
    let seeds = [
        store.object("text", &[text, &ignoring("[content]")]),
        store.object("file", &[file, &ignoring("[source]")]),
        store.object(
            "all",
            &[text, r#"content_type = "text/csv""#, &ignoring("all")],
        ),
        store.object("edited", &[file, &ignoring("[source]")]),
        store.object(
            "vanished",
            &[r#"source = "gone.txt""#, &ignoring("[source]")],
        ),
        store.object("unprotected", &[text]),
    ];
    project.file("seed.txt", "seed").file("gone.txt", "seed");
    project.applies(seeds.concat()).never_says("Warning");

    for key in ["text", "file", "all", "unprotected"] {
        store.put(key, "real data");
    }
    project.file("seed.txt", "another seed");
    fs::remove_file(project.dir().join("gone.txt")).unwrap();
    let plan = project.plan();
    plan.says("0 to add, 1 to change")
        .says("Overwriting the bucket object unprotected")
        .says("ignore_changes = [content]");
    plan.apply().succeeds();
    project.assert_empty_plan();
    for key in ["text", "file", "all"] {
        assert_eq!(store.stored(key), "real data", "{key}");
    }
    for key in ["edited", "vanished", "unprotected"] {
        assert_eq!(store.stored(key), "seed", "{key}");
    }

    project.applies(store.object("text", &[text]));
    assert_eq!(store.stored("text"), "seed");
}

#[test]
fn a_file_that_changes_after_the_plan_is_uploaded_as_it_is_then() {
    let store = Store::new();
    let project = &store.project;
    let from = |name: &str, path: &str| store.object(name, &[&format!("source = {path:?}")]);
    for name in ["edited", "reverted", "moved", "lost"] {
        project.file(name, "one");
    }
    let kept = from("edited", "edited") + &from("reverted", "reverted") + &from("lost", "lost");
    project.applies(kept.clone() + &from("moved", "moved"));

    project.write(kept + &from("moved", "elsewhere") + &from("new", "new"));
    for name in ["edited", "reverted", "lost", "new"] {
        project.file(name, "two");
    }
    let plan = project.file("elsewhere", "one").plan();
    for name in ["edited", "elsewhere", "new"] {
        project.file(name, "three");
    }
    project.file("reverted", "one");
    fs::remove_file(project.dir().join("lost")).unwrap();
    project.sandbox().clear_requests();
    plan.apply()
        .fails()
        .says(r#"The file of `source` cannot be read: "lost""#);
    for (name, text) in [
        ("edited", "three"),
        ("moved", "three"),
        ("new", "three"),
        ("reverted", "one"),
        ("lost", "one"),
    ] {
        assert_eq!(store.stored(name), text, "{name}");
        assert_eq!(store.digest(name), sha256(text.as_bytes()), "{name}");
    }
    assert_eq!(project.sandbox().count("storageUpload"), 3);

    let plan = project.try_plan();
    plan.succeeds()
        .says("0 to add, 1 to change")
        .says("The file to upload does not exist");
}

#[test]
#[cfg(unix)]
fn a_file_that_the_same_apply_builds_is_uploaded_in_that_apply() {
    let store = Store::new();
    let project = &store.project;
    if !project.cli().has(harness::Feature::TerraformData) {
        return;
    }
    let build = |version: &str| {
        let built = r#"source = "built.txt""#;
        format!(
            r#"
            resource "terraform_data" "build" {{
              triggers_replace = "{version}"
              provisioner "local-exec" {{ command = "printf {version} | tee built.txt > rebuilt.txt" }}
            }}
            "#
        ) + &store.object("hashed", &[built, "source_hash = terraform_data.build.id"])
    };
    let stale = [
        r#"source = "rebuilt.txt""#,
        "depends_on = [terraform_data.build]",
    ];
    project.file("rebuilt.txt", "stale");
    project
        .applies(build("v1") + &store.object("plain", &stale))
        .never_says("Warning");
    assert_eq!([store.stored("hashed"), store.stored("plain")], ["v1"; 2]);

    project.applies(build("v2"));
    assert_eq!(store.stored("hashed"), "v2");
    assert_eq!(store.digest("hashed"), sha256(b"v2"));

    // As in a fresh checkout.
    fs::remove_file(project.dir().join("built.txt")).unwrap();
    project.assert_empty_plan();

    let beside_text = store.object("text", &[r#"content = "x""#, r#"source_hash = "1""#]);
    project
        .write(beside_text)
        .validate()
        .fails()
        .says("applies only to a file");
}

#[test]
fn the_digest_is_of_the_bytes_that_were_sent() {
    let store = Store::new();
    let project = &store.project;
    project.file("same", "one").file("longer", "one");
    project.write(
        store.object("same", &[r#"source = "same""#])
            + &store.object("longer", &[r#"source = "longer""#]),
    );
    // The file is hashed before the address is asked for, and opened afterwards.
    let dir = project.dir();
    project.sandbox().set_fault_source(move |request| {
        let body = String::from_utf8_lossy(request.body);
        for (name, text) in [("same", "two"), ("longer", "three")] {
            if request.operation == "startObjectUpload" && body.contains(name) {
                fs::write(dir.join(name), text).unwrap();
            }
        }
        None::<Fault>
    });
    project.apply().succeeds();
    for (name, text) in [("same", "two"), ("longer", "three")] {
        assert_eq!(store.stored(name), text);
        assert_eq!(store.digest(name), sha256(text.as_bytes()));
    }

    // Without a refresh, the plan compares the file itself.
    project.sandbox().clear_faults();
    project.sandbox().advance(Duration::from_secs(5));
    project.file("same", "six");
    let applied = project.run(&["apply", "-auto-approve", "-refresh=false"]);
    applied.succeeds().says("1 changed");
    assert_eq!(store.stored("same"), "six");
}
