//! `examples/module-test`, run as the CI guide says.

use harness::shell::{self, SANDBOX};
use harness::{Cli, Feature, Project, Running};

#[test]
fn a_module_passes_its_tests_under_the_sandbox_command() {
    if !Cli::current().has(Feature::TestCommand) {
        return;
    }
    // Cargo tells a test the paths of its own package's programs only.
    let sandbox = shell::binary(&mut shell::debug_build(), SANDBOX).unwrap();
    let project = Project::builder(crate::BIN).needs_init().build();
    project.copy("examples/module-test", ".").init().succeeds();

    let mut command = project.command(sandbox);
    command.args(["run", "--log", "--provisioning-time", "0s", "--"]);
    Running::start(command.arg(&project.cli().path).arg("test"))
        .wait()
        .succeeds()
        .says("2 passed, 0 failed")
        .says("200 pauseDatabase")
        .says("200 deleteCluster");
    assert!(
        project.sandbox().requests().is_empty(),
        "the command must replace CLOIDER_API_URL"
    );
}
