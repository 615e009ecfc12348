//! Apps that are built from a local folder.

use std::fs;

use harness::{Action, Project};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{APP, app, deploys, live};
use crate::e2e::support::{assert_blames, project};

fn folder_app(path: &str, arguments: &str) -> String {
    app(&format!("source_dir = {path:?}\nport = 80\n{arguments}"))
}

#[track_caller]
fn assert_runs(project: &Project, content: &str, builds: u32) {
    let files = project.sandbox().app_files(&project.id(APP)).unwrap();
    assert_eq!(
        files["main.py"].sha256,
        format!("{:x}", Sha256::digest(content))
    );
    assert_eq!(deploys(project)[0], builds);
}

/// Deploys an empty `main.py`, as the dashboard would.
fn deploy_elsewhere(project: &Project) {
    let (sandbox, builds) = (
        project.sandbox(),
        format!("/apps/{}/builds", project.id(APP)),
    );
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("main.py", zip::write::SimpleFileOptions::default())
        .unwrap();
    let zip = zip.finish().unwrap().into_inner();
    let source = json!({ "name": "app.zip", "type": "application/zip", "size": zip.len() });
    let build = sandbox.call("POST", &builds, json!({ "source": source })).1;
    let url = url::Url::parse(build["presigned_url"].as_str().unwrap()).unwrap();
    let url = url::Url::parse(&project.api_url())
        .unwrap()
        .join(&url[url::Position::BeforePath..]);
    let client = reqwest::blocking::Client::builder()
        .no_proxy()
        .build()
        .unwrap();
    let put = client
        .put(url.unwrap())
        .header("content-type", "application/zip")
        .body(zip);
    assert_eq!(put.send().unwrap().status(), 200);
    let confirm = format!("{builds}/{}/uploaded", build["hashed_id"].as_str().unwrap());
    assert_eq!(
        sandbox
            .call("POST", &confirm, json!({ "uploaded": true }))
            .0,
        200
    );
}

#[test]
fn only_a_change_of_content_builds_and_it_builds_once() {
    let project = project();
    project.write(folder_app("api", ""));
    let refused = project.try_plan();
    refused.fails().says(r#"The folder "api" does not exist"#);
    assert_blames(&refused, r#"source_dir = "api""#);
    project.file("api/.git/HEAD", "one");
    project.try_plan().fails().says("has no file to upload");

    for (name, content) in [
        ("main.py", "one"),
        ("Dockerfile", "FROM python"),
        ("données/日本.txt", ""),
        (".gitignore", "\u{feff}*.log\r\n"),
        ("debug.log", "one"),
        (".env", "KEY=hidden-value"),
    ] {
        project.file(format!("api/{name}"), content);
    }
    project
        .try_plan()
        .succeeds()
        .says(r#"An upload would hold ".env""#);
    project.file("api/.cloiderignore", ".env\n.*ignore");
    project.apply().succeeds().never_says("Warning");
    let files = project.sandbox().app_files(&project.id(APP)).unwrap();
    assert_eq!(
        Vec::from_iter(files.keys()),
        ["Dockerfile", "données/日本.txt", "main.py"]
    );
    assert_eq!(project.resource(APP)["builder"], "dockerfile");

    project
        .file("api/main.py", "one")
        .file("api/debug.log", "two")
        .file("api/.git/HEAD", "two");
    project.assert_empty_plan();
    fs::rename(project.dir().join("api"), project.dir().join("moved")).unwrap();
    project.write(folder_app("moved", "")).apply().succeeds();
    assert_runs(&project, "one", 1);

    project.file("moved/main.py", "two");
    #[cfg(unix)]
    {
        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(project.dir().join("moved/main.py"), executable).unwrap();
    }
    project.env("TF_LOG", "debug");
    let applied = project.run(&["apply", "-auto-approve", "-refresh=false"]);
    applied.succeeds().never_says("signature=");
    project.env_remove("TF_LOG");
    assert_runs(&project, "two", 2);
    let files = project.sandbox().app_files(&project.id(APP)).unwrap();
    assert_eq!(files["main.py"].executable, cfg!(unix));

    fs::remove_dir_all(project.dir().join("moved")).unwrap();
    project
        .run(&["destroy", "-auto-approve", "-refresh=false"])
        .succeeds();
    assert_eq!(project.sandbox().count("deleteApp"), 1);
}

#[test]
fn a_deploy_from_elsewhere_is_undone_unless_ignored_and_an_import_can_take_a_folder() {
    let project = project();
    project.file("api/main.py", "one");
    project.write(folder_app("api", "")).apply().succeeds();
    deploy_elsewhere(&project);
    project.write(folder_app(
        "api",
        "lifecycle { ignore_changes = [source_dir] }",
    ));
    project.assert_empty_plan();
    project.write(folder_app("api", "")).apply().succeeds();
    assert_runs(&project, "one", 3);

    deploy_elsewhere(&project);
    let (id, importer) = (project.id(APP), project.sibling());
    importer
        .write(app("port = 80"))
        .import(APP, "api")
        .succeeds();
    importer.assert_empty_plan();
    importer
        .file("src/main.py", "two")
        .write(folder_app("src", ""));
    let plan = importer.plan();
    assert_eq!(plan.action(APP), Action::Update);
    plan.apply().succeeds();
    assert_runs(&importer, "two", 5);
    assert_eq!(live(&importer)["hashed_id"], id);
}

#[test]
fn a_folder_that_changes_after_the_plan_is_deployed_as_it_is_then() {
    let project = project();
    project
        .file("api/main.py", "planned")
        .write(folder_app("api", ""));
    let plan = project.plan();
    project.file("api/main.py", "one");
    plan.apply().succeeds();
    assert_runs(&project, "one", 1);

    let plan = project.file("api/main.py", "planned").plan();
    project.file("api/main.py", "one");
    plan.apply().succeeds();
    assert_runs(&project, "one", 1);

    let plan = project.write(folder_app("api", "replicas = 3")).plan();
    project.file("api/main.py", "two");
    plan.apply().succeeds();
    assert_runs(&project, "two", 2);

    let plan = project.write(folder_app("api", "replicas = 4")).plan();
    fs::remove_dir_all(project.dir().join("api")).unwrap();
    plan.apply()
        .fails()
        .says("does not exist")
        .never_says("bug in the provider");
    assert_eq!(live(&project)["replicas"], 3);
}

#[test]
#[cfg(unix)]
fn a_folder_that_the_same_apply_builds_is_deployed_in_that_apply() {
    let project = project();
    if !project.cli().has(harness::Feature::TerraformData) {
        return;
    }
    let built = |version: &str, arguments: &str| {
        format!(
            r#"
            resource "terraform_data" "build" {{
              input            = "dist"
              triggers_replace = "{version}"
              provisioner "local-exec" {{ command = "mkdir -p dist && printf {version} > dist/main.py" }}
            }}
            "#
        ) + &app(&format!("port = 80\n{arguments}"))
    };
    let (hashed, dist) = (
        "source_dir = \"dist\"\nsource_hash = terraform_data.build.id",
        project.dir().join("dist"),
    );
    project
        .write(built("one", hashed))
        .apply()
        .succeeds()
        .never_says("Warning");
    assert_runs(&project, "one", 1);

    // A fresh checkout has no such folder.
    fs::remove_dir_all(&dist).unwrap();
    project
        .write(built("one", &format!("{hashed}\nreplicas = 3")))
        .apply()
        .succeeds();
    let replacement = project.run(&["plan", "-replace", APP]);
    replacement
        .fails()
        .says(r#"The folder "dist" does not exist"#);
    project.write(built("two", hashed)).apply().succeeds();
    assert_runs(&project, "two", 2);

    let unknown = "source_dir = terraform_data.build.output";
    project.write(built("three", unknown)).apply().succeeds();
    assert_runs(&project, "three", 3);
}
