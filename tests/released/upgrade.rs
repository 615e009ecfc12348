//! `install` on machines whose configurations name release 0.1.0.

use std::fs;
use std::path::PathBuf;

use harness::{Output, Platform, Project, REGISTRY_HOSTS, Running, VERSION};
use serde_json::json;

/// Where `install` writes.
fn mirror(project: &Project) -> PathBuf {
    let settings = if cfg!(windows) {
        "terraform.d"
    } else {
        ".terraform.d"
    };
    project.home().join(settings).join("plugins")
}

/// A project that takes providers from that folder alone, and so never asks a registry.
fn machine() -> Project {
    let project = Project::new(crate::BIN);
    let (file, path) = (project.home().join("cli.tfrc"), json!(mirror(&project)));
    let settings =
        format!("provider_installation {{\nfilesystem_mirror {{\npath = {path}\n}}\n}}\n");
    project
        .file(&file, settings)
        .env("TF_CLI_CONFIG_FILE", file);
    project
}

fn requiring(version: &str) -> String {
    format!(
        r#"
        terraform {{
          required_providers {{
            cloider = {{ source = "cloider/cloider", version = "{version}" }}
          }}
        }}
        resource "cloider_domain" "main" {{ name = "example.com" }}
        "#
    )
}

fn install(project: &Project) -> Output {
    Running::start(project.command(crate::BIN).arg("install")).wait()
}

#[test]
fn a_project_that_is_locked_to_the_installed_release_keeps_it_until_it_upgrades() {
    let (project, platform) = (machine(), Platform::host().unwrap());
    for host in REGISTRY_HOSTS {
        let folder = mirror(&project).join(format!("{host}/cloider/cloider/0.1.0/{platform}"));
        // `init` checks a provider's checksum, and does not run it.
        let name = platform.executable("terraform-provider-cloider_v0.1.0");
        project.file(folder.join(name), "the earlier release");
    }
    project.write(requiring("~> 0.1")).init().succeeds();
    let lock = || super::read(&project.dir().join(".terraform.lock.hcl"));
    let locked = lock();

    install(&project)
        .succeeds()
        .says("0.1.0 that was there is left alone");
    fs::remove_dir_all(project.dir().join(".terraform")).unwrap();
    project.init().succeeds().says("v0.1.0");
    assert_eq!(lock(), locked);

    project.run(&["init", "-upgrade"]).succeeds();
    assert!(lock().contains(&format!("{VERSION:?}")), "{}", lock());
}

#[test]
fn a_pin_of_the_first_release_works_on_a_fresh_machine() {
    let project = machine();
    install(&project).succeeds().says("also offered as 0.1.0");
    project.write(requiring("0.1.0")).init().succeeds();
    project.apply().succeeds();
    let (status, _) = project
        .sandbox()
        .call("GET", "/domains/example.com", json!(null));
    assert_eq!(status, 200);
}
