//! Someone who switches from the official provider sees no changes.

mod estate;
mod model;
mod schema;

use cloider_sandbox::Readings;
use harness::{Cli, Project};
use model::{Stored, items, pick, text};
use serde_json::{Value, json};

use crate::released::for_cli_of;

/// What the official provider's first versions did not store.
const ADDED_LATER: [(&str, &str); 5] = [
    (
        "cloider_bucket.main",
        "website index_document error_document website_url cors_rule",
    ),
    ("cloider_bucket.site", "cors_rule"),
    ("cloider_target.", "loadbalancer loadbalancer_ip bucket_id"),
    (
        "cloider_domain.free",
        "verified verification_record_name verification_record_value",
    ),
    (
        "cloider_domain.unverified",
        "verified verification_record_name verification_record_value",
    ),
];

/// A project with the official configuration, whose objects exist and are in no state yet.
fn estate() -> (Project, Vec<Stored>) {
    let project = Project::new(crate::BIN);
    let stored = estate::build(project.sandbox());
    configure(&project, &stored);
    (project, stored)
}

fn configure(project: &Project, stored: &[Stored]) {
    let mut resources = json!({});
    for one in stored {
        resources[&one.type_name][&one.label] = one.arguments.clone();
    }
    project.file("main.tf.json", json!({ "resource": resources }).to_string());
}

fn write_state(project: &Project, stored: &[Stored]) {
    let resource = |one: &Stored| {
        json!({
            "mode": "managed",
            "type": one.type_name,
            "name": one.label,
            "provider": r#"provider["registry.terraform.io/cloider/cloider"]"#,
            "instances": [{
                "schema_version": 0,
                "attributes": one.attributes,
                "sensitive_attributes": sensitive_paths(project.cli(), one),
            }],
        })
    };
    let resources: Value = stored.iter().map(resource).collect();
    let state = json!({ "version": 4, "terraform_version": "1.3.0", "serial": 1, "lineage": "official", "resources": resources });
    project.file("terraform.tfstate", for_cli_of(project, &state.to_string()));
}

/// Whether state lists what the schema marks as sensitive.
fn records_sensitive_paths(cli: &Cli) -> bool {
    cli.version >= [1, 8, 0]
}

fn sensitive_paths(cli: &Cli, one: &Stored) -> Vec<Value> {
    let is_recorded = records_sensitive_paths(cli);
    let facts = &schema::official().0[&format!("resource {}", one.type_name)];
    let sensitive = facts
        .iter()
        .filter(|(_, fact)| is_recorded && fact.is("sensitive"));
    let step = |name| json!({ "type": "get_attr", "value": name });
    sensitive
        .map(|(path, _)| path.split('.').map(step).collect())
        .collect()
}

/// State holds what the official provider's would, wherever `is_comparable`.
#[track_caller]
fn assert_stored(
    project: &Project,
    stored: &[Stored],
    is_comparable: impl Fn(&str, &Value) -> bool,
) {
    for one in stored {
        let ours = project.resource(&one.address());
        for (name, official) in one.attributes.as_object().expect("attributes") {
            if is_comparable(name, official) {
                assert_eq!(ours[name], *official, "`{name}` of {}", one.address());
            }
        }
    }
}

/// Without a refresh, a CLI that records sensitive paths adds those of a database's two URIs by
/// an update, which changes no value. Everything else must be left alone.
fn assert_unrefreshed_plan_changes_no_value(project: &Project) {
    project
        .run(&["plan", "-refresh=false", "-out=saved"])
        .succeeds();
    let plan = project.run(&["show", "-json", "saved"]).succeeds().json();
    for one in plan["resource_changes"].as_array().expect("resources") {
        let gains_paths =
            one["type"] == "cloider_database" && records_sensitive_paths(project.cli());
        let (change, address) = (&one["change"], &one["address"]);
        assert_eq!(change["before"], change["after"], "{address}");
        assert!(
            change["actions"] == json!(["no-op"])
                || gains_paths && change["actions"] == json!(["update"]),
            "{address}"
        );
    }
}

#[test]
fn official_state_plans_empty_and_keeps_its_values() {
    let (project, stored) = estate();
    write_state(&project, &stored);
    assert_unrefreshed_plan_changes_no_value(&project);
    project.apply().succeeds().says("No changes.");
    assert_stored(&project, &stored, |_, _| true);

    write_state(&project, &stored);
    // One of the other readings has null for empty lists, which the document does not allow.
    project
        .allow_contract_violations()
        .sandbox()
        .configure(|config| config.readings = Readings::all());
    project.assert_empty_plan();
    assert!(
        project
            .sandbox()
            .requests()
            .iter()
            .all(|exchange| exchange.method == "GET")
    );
}

#[test]
fn state_of_earlier_official_versions_plans_empty_and_is_filled_in() {
    let (project, stored) = estate();
    let mut older = stored.clone();
    for one in &mut older {
        let address = one.address();
        let lacking = ADDED_LATER
            .iter()
            .filter(|(prefix, _)| address.starts_with(prefix));
        for name in lacking.flat_map(|(_, names)| names.split(' ')) {
            // A target that needs the attribute cannot be that old.
            if one.type_name != "cloider_target" || one.attributes[name].is_null() {
                one.attributes
                    .as_object_mut()
                    .unwrap()
                    .remove(name)
                    .expect("an official attribute");
            }
        }
    }
    write_state(&project, &older);
    project.apply().succeeds().says("No changes.");
    assert_stored(&project, &stored, |_, _| true);
}

#[test]
fn an_official_configuration_is_destroyed_applied_and_stored_in_the_official_form() {
    let (project, stored) = estate();
    write_state(&project, &stored);
    project.destroy().succeeds();
    project
        .sandbox()
        .configure(|config| config.readings.respell_dns = true);
    project.apply().succeeds();
    project.assert_empty_plan();
    // Ids, times and secrets are new, but what counts as nothing must be spelled the same.
    assert_stored(&project, &stored, |name, official| {
        let is_fixed = [
            "name",
            "values",
            "protocol",
            "target_path",
            "user",
            "plan",
            "version",
            "region",
            "cors_rule",
        ]
        .contains(&name);
        is_fixed
            || official.is_null()
            || *official == ""
            || official.is_boolean() && name != "verified"
    });
}

#[test]
fn every_official_form_of_import_id_works() {
    let (project, mut stored) = estate();
    stored.retain(|one| one.label == "main");
    configure(&project, &stored);
    for one in &stored {
        let id = text(&one.attributes["id"]);
        let id = match &*one.type_name {
            "cloider_domain" | "cloider_domain_verification" => format!(" {}. ", id.to_uppercase()),
            "cloider_target" => format!("Example.COM./{id}"),
            _ => id.to_owned(),
        };
        project.import(&one.address(), &id).succeeds();
    }
    project.assert_empty_plan();
    let shown_once = [
        "secret",
        "secret_key",
        "verification_record_name",
        "verification_record_value",
    ];
    assert_stored(&project, &stored, |name, _| !shown_once.contains(&name));
}

#[test]
fn the_official_data_sources_give_the_official_values() {
    let project = Project::new(crate::BIN);
    let stored = estate::build(project.sandbox());
    let cluster = &stored
        .iter()
        .find(|one| one.address() == "cloider_cluster.spare")
        .unwrap()
        .attributes;
    let data = json!({ "data": {
        "cloider_cluster": { "by_id": pick(cluster, "id"), "by_name": pick(cluster, "name") },
        "cloider_options": { "all": {} },
        "cloider_bucket_regions": { "all": {} },
    }});
    project
        .file("main.tf.json", data.to_string())
        .apply()
        .succeeds();

    let fields = "id name label version status created_at kube_config";
    for address in ["data.cloider_cluster.by_id", "data.cloider_cluster.by_name"] {
        assert_eq!(
            pick(&project.resource(address), fields),
            pick(cluster, fields),
            "{address}"
        );
    }

    let get = |path| project.sandbox().call("GET", path, Value::Null).1;
    let each = |list: &Value, fields| items(list).map(|one| pick(one, fields)).collect::<Value>();
    let regions = &project.resource("data.cloider_bucket_regions.all")["regions"];
    assert_eq!(
        *regions,
        each(&get("/buckets/regions"), "code name endpoint")
    );

    let (options, offered) = (
        project.resource("data.cloider_options.all"),
        get("/options"),
    );
    let as_given = "cluster_versions subdomain_roots nameservers";
    assert_eq!(pick(&options, as_given), pick(&offered, as_given));
    let lower_case = |value: &Value| value.to_string().to_lowercase().parse::<Value>().unwrap();
    assert_eq!(
        options["database_plans"],
        lower_case(&offered["database_plans"])
    );
    assert_eq!(
        options["database_engines"],
        lower_case(&each(
            &offered["database_engines"],
            "engine=service versions ssl"
        ))
    );
}
