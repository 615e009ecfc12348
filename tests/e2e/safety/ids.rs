//! An id or a name never addresses another endpoint.

use crate::e2e::support::*;

#[test]
fn ids_that_cannot_be_one_path_segment_are_refused_before_any_call() {
    let project = project();
    project.write(database(&[]));
    for id in ["..", ".", " ", r"a\b"] {
        project
            .import(DATABASE, id)
            .fails()
            .says("is not a valid id or name");
    }
    let lookups = r#"
        data "cloider_database" "up" { id = ".." }
        data "cloider_dns_records" "here" { domain = "." }
        data "cloider_bucket" "back" { id = "a\\b" }
    "#;
    let output = project.refuses(lookups);
    for name in ["database.up", "dns_records.here", "bucket.back"] {
        output.says(&format!("with data.cloider_{name},"));
    }
    let requests = project.sandbox().requests();
    let calls: Vec<_> = requests
        .iter()
        .filter(|request| request.operation != "whoami")
        .map(|request| &request.path)
        .collect();
    assert!(calls.is_empty(), "{calls:?}");
}

#[test]
fn a_slash_or_a_question_mark_in_an_id_is_escaped() {
    let project = project();
    let hcl = database(&[]) + &bucket(&[]) + &registry(&[]);
    project.applies(&hcl);
    let colleague = project.sibling();
    colleague.write(hcl);
    for (address, suffix) in [(DATABASE, "/status"), (BUCKET, "?x=1"), (REGISTRY, "#x")] {
        colleague
            .import(address, &(project.id(address) + suffix))
            .fails()
            .says("No such");
    }

    project.sandbox().clear_requests();
    let id = project.id(DATABASE);
    let lookup = |name, suffix| {
        format!("data \"cloider_database\" \"{name}\" {{ id = \"{id}{suffix}\" }}\n")
    };
    let output = colleague.refuses(lookup("slash", "/status") + &lookup("query", "?x=1"));
    assert_eq!(
        output.stderr.matches("No such database").count(),
        2,
        "{}",
        *output
    );
    for request in project.sandbox().requests() {
        let is_expected = ["whoami", "listDatabases", "getDatabase"].contains(&request.operation);
        assert!(is_expected && request.query.is_empty(), "{request}");
    }
}
