use harness::tools::{self, RANDOM_PROVIDER};
use harness::{Action, Cli, Peers, Project};

/// A project that declares no provider, so any file will do for the binary.
fn without_provider() -> Project {
    let project = Project::new(&Cli::current().path);
    project.file("versions.tf", "terraform {\n  required_providers {}\n}\n");
    project
}

/// Runs `test` under each pinned CLI, with HashiCorp's random provider standing in for ours.
fn with_stand_in(test: impl Fn(harness::Builder)) {
    let Some(peers) = Peers::requested() else {
        return;
    };
    for tool in tools::CLIS {
        let cli = Cli::at(&peers.program(tool)).unwrap();
        let random = peers.plugin(RANDOM_PROVIDER);
        test(Project::builder(&random.binary).plugin(random).cli(cli));
    }
}

fn get(project: &Project, path: &str) {
    let request = reqwest::blocking::Client::new().get(project.api_url() + path);
    request
        .bearer_auth(project.sandbox().token())
        .send()
        .unwrap();
}

fn pet(length: u32) -> String {
    format!(
        r#"resource "random_pet" "a" {{
             provider = cloider
             for_each = toset(["x"])
             length   = {length}
           }}
           output "length" {{ value = random_pet.a["x"].length }}"#
    )
}

#[test]
fn a_whole_lifecycle_needs_no_init() {
    const PET: &str = r#"random_pet.a["x"]"#;
    with_stand_in(|builder| {
        let project = builder.build();
        project
            .write(pet(2))
            .validate()
            .succeeds()
            .says("Success")
            .never_says("Warning:");
        let plan = project.plan();
        assert_eq!(plan.actions(), [(PET, Action::Create)].into());
        assert_eq!(plan.after(PET)["length"], 2);
        assert!(plan.is_unknown(PET, "id") && !plan.is_unknown(PET, "length") && !plan.is_empty());
        plan.never_says("override")
            .says("will perform the following actions");
        plan.apply()
            .succeeds()
            .says("1 added")
            .never_says("published releases");
        assert!(project.assert_empty_plan().plan().is_empty());
        assert_eq!(project.addresses(), [PET]);
        assert_eq!(project.output("length"), project.resource(PET)["length"]);

        project
            .write(pet(3))
            .plan()
            .assert_action(PET, Action::Replace);
        assert!(!project.is_tainted(PET));
        project.run(&["taint", PET]).succeeds();
        assert!(project.is_tainted(PET));
        project.destroy().succeeds().says("1 destroyed");
        assert!(project.addresses().is_empty());
    });
}

#[test]
fn the_mirror_serves_init_and_an_imported_state_can_be_handed_on() {
    const HCL: &str = "resource \"random_id\" \"a\" { byte_length = 1 }";
    with_stand_in(|builder| {
        let project = builder.clone().needs_init().build();
        project.write(HCL).try_plan().fails().says("init");
        project.init().succeeds().says("Installed cloider/cloider");
        project.import("random_id.a", "Kg").succeeds();
        assert_eq!(project.id("random_id.a"), "Kg");

        let overridden = builder.build();
        overridden
            .write(HCL)
            .write_state(&project.state())
            .init()
            .succeeds()
            .never_says("overrides");
        overridden.assert_empty_plan();
    });
}

#[cfg(unix)]
#[test]
fn ctrl_c_reaches_the_cli() {
    if !Cli::current().has(harness::Feature::TerraformData) {
        return;
    }
    let project = without_provider();
    project.write(
        r#"resource "terraform_data" "slow" {
             # A command that died of the signal too could fail the apply before the CLI saw it.
             provisioner "local-exec" { command = "trap '' INT; touch started; exec sleep 600" }
           }"#,
    );
    let mut apply = project.start(&["apply", "-auto-approve"]);
    apply
        .wait_for("Creating...")
        .wait_until(|| project.dir().join("started").exists());
    apply.interrupt().wait().fails().says("Interrupt received");
    assert!(project.is_tainted("terraform_data.slow"));
}

#[cfg(unix)]
#[test]
fn commands_see_nothing_of_the_real_environment() {
    let project = without_provider();
    project.env("EXTRA", "1").env_remove("CLOIDER_TOKEN");
    harness::Running::start(&mut project.command("env"))
        .wait()
        .succeeds()
        .says(&format!("HOME={}", project.home().display()))
        .says("CLOIDER_API_URL=http://127.0.0.1:")
        .says("EXTRA=1")
        .never_says("CLOIDER_TOKEN")
        .never_says("CARGO_");
}

#[test]
#[should_panic(expected = "expected an empty plan")]
fn a_changed_output_is_not_an_empty_plan() {
    without_provider()
        .write("output \"a\" { value = 1 }")
        .assert_empty_plan();
}

#[test]
fn siblings_share_a_sandbox_and_nothing_else() {
    let project = without_provider();
    let sibling = project.sibling();
    get(&project, "/clusters");
    assert_eq!(sibling.sandbox().count("listClusters"), 1);
    assert_ne!(project.home(), sibling.home());
}

#[test]
#[should_panic(expected = "differ from the OpenAPI document")]
fn an_undocumented_exchange_fails_the_test_even_if_the_log_is_cleared() {
    let project = without_provider();
    get(&project, "/undocumented");
    project.sandbox().clear_requests();
}
