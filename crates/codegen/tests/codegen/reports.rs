//! A job's `report`, on the project's own overrides.

use std::path::Path;

use codegen::build_script::read_sources;

#[test]
fn a_report_that_could_not_be_shown_stops_the_build() {
    let each = "each: { task_id: listRetentionTasks.tasks.id }";
    let cases = [
        ("actions/run_retention", each, "each: {}", "with one name"),
        (
            "app",
            "retry: retryBuild",
            "retry: retryBuild\n    report: { each: { part: listBuilds.hashed_id }, text: { same_as: [part] } }",
            "only an action can show a `report`",
        ),
    ];
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (file, old, new, expected) in cases {
        let mut sources = read_sources(&root).unwrap();
        let text = sources
            .get_mut(&format!("schema-overrides/{file}.yaml"))
            .unwrap();
        *text = text.replace(old, new);
        let report = codegen::generate(&sources).unwrap_err().to_string();
        assert!(report.contains(expected), "{report}");
    }
}
