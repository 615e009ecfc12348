//! What the API would refuse is found before a replacement has destroyed anything.

use cloider_sandbox::Fault;
use serde_json::Value;

use crate::e2e::support::*;

#[test]
fn an_empty_string_is_not_taken_for_an_unset_argument() {
    let project = project();
    let lines = [
        r#"version = """#,
        r#"user = """#,
        r#"label = """#,
        r#"region = """#,
    ];
    let hcl = cluster(&lines[..1]) + &database(&lines[..3]) + &bucket(&lines[3..]);
    let output = project.write(hcl).validate();
    output.fails().says(CLUSTER).says(DATABASE);
    for line in lines {
        assert_blames(&output, line);
    }
}

#[test]
fn impossible_combinations_fail_the_plan() {
    let project = project();
    let website = "website = true";
    assert_blames(
        project.refuses(bucket(&[website])).says("`public = true`"),
        website,
    );

    let path = r#"path = "/shop""#;
    let routed = |address, aim| resource(address, &[r#"domain = "example.com""#, path, aim]);
    let site = routed("cloider_target.site", r#"bucket_id = "b1""#);
    let ingress = routed(
        "cloider_target.ingress",
        "cluster_id = \"c1\"\nloadbalancer = \"ingress/gateway\"",
    );
    let output = project.refuses(site + &ingress);
    assert_blames(&output, path);
    output
        .says("`bucket_id` takes the whole domain")
        .says("`loadbalancer` takes the whole domain");
}

#[test]
fn a_malformed_name_is_refused_only_when_it_is_new() {
    let project = project();
    project.applies(cluster(&[]));
    let name = r#"name = "Old_Name""#;
    assert_blames(&project.refuses(resource(CLUSTER, &[name])), name);

    let mut list = project.dashboard("GET", "/clusters", Value::Null);
    list[0]["cluster_name"] = "Old_Name".into();
    project
        .inject(Fault::json(200, list).on("listClusters").always())
        .assert_empty_plan();
}
