//! The jobs of CONTRIBUTING.md, done with its own text and a real `cargo build`.

mod api_changes;
mod checkout;
mod ssh_keys;

use std::collections::BTreeSet;
use std::fs;

use harness::{Action, Project};
use serde_json::Value;

use checkout::Checkout;

const GUIDE: &str = include_str!("../../CONTRIBUTING.md");
const DOCUMENT: &str = "openapi/cloider.yaml";
const CLUSTER: &str = "schema-overrides/cluster.yaml";
const EXAMPLE: &str = "examples/resources/cloider_ssh_key/resource.tf";

/// One test, because a copy's first build is the expensive one.
#[test]
fn the_guides_jobs_need_no_rust() {
    if !harness::skips::rebuilds_requested() {
        return;
    }
    let checkout = Checkout::new();
    rename_fields_that_only_rust_reads(&checkout);
    gain_a_field(&checkout);
    rename_a_field(&checkout);
    add_a_resource(&checkout);
    checkout.build().unwrap();

    let project = Project::new(checkout.provider());
    let cluster = &schema(&project)["resource_schemas"]["cloider_cluster"]["block"]["attributes"];
    assert!(
        cluster["label"].is_object() && cluster["cluster_title"].is_null(),
        "{cluster}"
    );
    assert!(
        checkout
            .read("docs/resources/ssh_key.md")
            .contains(block(EXAMPLE))
    );
    use_the_resource(&project);
}

/// No override names these fields, so only the types of the named functions can notice.
fn rename_fields_that_only_rust_reads(checkout: &Checkout) {
    let cases = [
        ("Variable", "secret", "src/named/app.rs"),
        ("TrustedSource", "code", "src/named/database/firewall.rs"),
        ("ArtifactTag", "name", "src/named/registry.rs"),
    ];
    let original = checkout.read(DOCUMENT);
    let mut renamed = original.clone();
    for (schema, field, _) in cases {
        let start = renamed.find(&format!("\n    {schema}:\n")).expect(schema);
        let end = start + renamed[start..].find("\n\n").unwrap();
        let lines = renamed[start..end].split('\n').map(|line| {
            let names_it = line.trim() == format!("{field}:") || line.contains("required: [");
            line.replacen(field, "renamed", names_it.into())
        });
        let edited = lines.collect::<Vec<_>>().join("\n");
        renamed.replace_range(start..end, &edited);
    }
    checkout.write(DOCUMENT, &renamed);
    let errors = checkout.build().unwrap_err();
    for (_, field, file) in cases {
        let cause = format!("no field `{field}` on type");
        let mut each = errors.split("\nerror");
        let is_reported =
            each.any(|one| one.contains(&cause) && one.replace('\\', "/").contains(file));
        assert!(is_reported, "`{field}` in {file}: {errors}");
    }
    checkout.write(DOCUMENT, &original);
}

fn gain_a_field(checkout: &Checkout) {
    checkout.patch(DOCUMENT, block("openapi/cloider.yaml: a new field"));
    checkout.build().unwrap();

    let schema = schema(&Project::new(checkout.provider()));
    for (kind, folder) in [
        ("resource_schemas", "resources"),
        ("data_source_schemas", "data-sources"),
    ] {
        let attribute = &schema[kind]["cloider_cluster"]["block"]["attributes"]["node_count"];
        assert_eq!(attribute["type"], "number");
        assert!(
            attribute["computed"] == true && attribute["optional"] != true,
            "{attribute}"
        );
        let page = checkout.read(&format!("docs/{folder}/cluster.md"));
        assert!(page.contains("| `node_count` | number | Read-only | Number of worker nodes. |"));
    }
}

fn rename_a_field(checkout: &Checkout) {
    checkout.patch(DOCUMENT, block("openapi/cloider.yaml: a renamed field"));
    let errors = checkout.build().unwrap_err();

    let index = checkout
        .read(CLUSTER)
        .lines()
        .position(|line| line.contains("cluster_label"));
    let shown = GUIDE
        .lines()
        .find(|line| line.starts_with(CLUSTER))
        .unwrap();
    let (_, cause) = shown.split_once(": ").unwrap();
    assert!(
        errors.contains(&format!("{CLUSTER}:{}: {cause}", index.unwrap() + 1)),
        "{errors}"
    );
    assert_eq!(errors.matches("schema-overrides/").count(), 1, "{errors}");

    checkout.patch(CLUSTER, block(CLUSTER));
}

fn add_a_resource(checkout: &Checkout) {
    for line in ["\npaths:\n", "\n  schemas:\n"] {
        let addition = block(&format!("{DOCUMENT}, under `{}`", line.trim()));
        checkout.replace(DOCUMENT, line, &format!("{line}{addition}"));
    }
    for path in ["schema-overrides/ssh_key.yaml", EXAMPLE] {
        checkout.write(path, block(path));
    }
}

fn use_the_resource(project: &Project) {
    const KEY: &str = "cloider_ssh_key.deploy";
    let api = ssh_keys::Api::in_front_of(project.sandbox());
    project.env("CLOIDER_API_URL", &api.url);
    project.write(block(EXAMPLE)).apply().succeeds();
    assert_eq!(api.keys()[0]["key_name"], "deploy");
    assert_eq!(api.keys()[0]["hashed_id"], project.id(KEY));
    project.assert_empty_plan();

    api.keys()[0]["comment"] = "set elsewhere".into();
    project.write(block(EXAMPLE).replace("= \"deploy\"", "= \"release\""));
    project
        .plan()
        .assert_action(KEY, Action::Update)
        .apply()
        .succeeds();
    assert_eq!(api.keys()[0]["key_name"], "release");
    assert_eq!(api.keys()[0]["comment"], "set elsewhere");

    project.destroy().succeeds();
    assert!(api.keys().is_empty());
}

/// The rest of the guide's code block whose first line is this comment.
fn block(comment: &str) -> &'static str {
    let (_, rest) = GUIDE
        .split_once(&format!("\n# {comment}\n"))
        .expect(comment);
    rest.split_once("```").unwrap().0
}

fn schema(project: &Project) -> Value {
    let all = project
        .write("provider \"cloider\" {}")
        .run(&["providers", "schema", "-json"])
        .json();
    all["provider_schemas"]
        .as_object()
        .unwrap()
        .values()
        .next()
        .unwrap()
        .clone()
}

#[test]
fn the_index_names_every_provider_argument_and_guide() {
    let index = include_str!("../../docs/index.md");
    let rows = index
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let schema = schema(&Project::new(crate::BIN));
    let arguments = schema["provider"]["block"]["attributes"]
        .as_object()
        .unwrap();
    assert_eq!(
        BTreeSet::from_iter(rows),
        arguments.keys().map(String::as_str).collect()
    );

    for guide in fs::read_dir(harness::root().join("docs/guides")).unwrap() {
        let link = format!("(guides/{})", guide.unwrap().file_name().display());
        assert!(index.contains(&link), "docs/index.md lacks {link}");
    }
}
