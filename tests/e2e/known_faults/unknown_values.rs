//! A value that is not known yet is neither empty nor unset.

use harness::Feature;

use crate::e2e::support::*;

#[test]
fn a_name_is_judged_once_it_is_known() {
    let project = project();
    let each = |names: &str| {
        resource(
            BUCKET,
            &[&format!("for_each = toset({names})"), "name = each.value"],
        )
    };
    project
        .write(each(r#"["assets", "logs"]"#))
        .validate()
        .succeeds();
    project.plan().says("2 to add");
    assert_blames(
        &project.refuses(each(r#"["assets", "Not_Valid"]"#)),
        "name = each.value",
    );

    let late = "name = upper(cloider_cluster.main.id)";
    let output = project
        .write(cluster(&[]) + &resource(BUCKET, &[late]))
        .apply();
    assert_blames(output.fails(), late);
    assert_eq!(project.take_writes(), ["createCluster"]);
}

#[test]
fn an_unknown_api_url_does_not_fall_back_to_the_environment() {
    let (project, decoy) = (project(), project());
    if !project.cli().has(Feature::TerraformData) {
        return;
    }
    project.env("CLOIDER_API_URL", decoy.api_url());
    let provider = "provider \"cloider\" { api_url = terraform_data.url.output }\n";
    let url = resource(
        "terraform_data.url",
        &[&format!("input = {:?}", project.api_url())],
    );
    let plan = project.write(url + provider + &domain(&[])).plan();
    assert!(project.sandbox().requests().is_empty());

    plan.apply().succeeds();
    assert_eq!(project.listed("/domains", "domain_name"), ["example.com"]);
    assert!(decoy.sandbox().requests().is_empty());
}
