//! The binary, started by a person.

use harness::{Running, VERSION};

use crate::e2e::support::project;

#[test]
fn run_by_hand_it_says_what_it_is() {
    let project = project();
    let run =
        |arguments: &[&str]| Running::start(project.command(crate::BIN).args(arguments)).wait();
    run(&[])
        .succeeds()
        .says("Terraform")
        .says("OpenTofu")
        .says("install");
    run(&["--version"]).succeeds().says(VERSION);
    run(&["instal"]).fails().says("instal");
    assert!(project.sandbox().requests().is_empty());
}

#[test]
fn install_does_not_panic_when_nobody_reads_its_output() {
    let (project, (_, unread)) = (project(), std::io::pipe().unwrap());
    let mut command = project.command(crate::BIN);
    let output = command.arg("install").stdout(unread).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        said.starts_with("Error: ") && said.contains("pipe"),
        "{said}"
    );
}
