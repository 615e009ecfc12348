//! Terraform leaves it to the provider to refuse a value for a read-only attribute.

use harness::Feature;

use crate::e2e::support::*;

#[test]
fn validate_refuses_a_read_only_attribute_in_each_kind_of_block() {
    let project = project();
    let mut lines = vec![
        r#"label = "mine""#,
        r#"kube_config = { host = "https://example.com" }"#,
        r#"secret_key = "mine""#,
        "id = cloider_bucket_key.main.id",
        r#"status = "Ready""#,
    ];
    let twin = [r#"label = "twin""#, "all_buckets = true", lines[3]];
    let mut hcl = cluster(&lines[..2]) + &key(&lines[2..3]);
    hcl += &resource("cloider_bucket_key.twin", &twin);
    hcl += &format!(
        "data \"cloider_app\" \"a\" {{\nname = \"api\"\n{}\n}}\n",
        lines[4]
    );
    if project.cli().has(Feature::EphemeralResources) {
        let line = r#"password = "mine""#;
        hcl += &format!("ephemeral \"cloider_database\" \"a\" {{\nid = \"d\"\n{line}\n}}\n");
        lines.push(line);
    }
    // A block that depends on a refused one is not validated.
    let output = project.write(hcl.replace(lines[2], "")).validate();
    for line in lines.iter().filter(|line| **line != lines[2]) {
        assert_blames(output.fails(), line);
    }
    output
        .says("`kube_config` is read-only")
        .never_says("kube_config.host");

    let output = project.refuses(key(&lines[2..3]));
    assert_blames(output.says("`secret_key` is read-only"), lines[2]);
    assert_eq!(project.take_writes(), [""; 0]);
}

#[test]
fn ignoring_every_change_sets_no_read_only_attribute() {
    project().converges(key(&["lifecycle { ignore_changes = all }"]));
}
