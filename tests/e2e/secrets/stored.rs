//! The credentials that resources and data sources keep in state, unless told not to.

use std::time::{Duration, SystemTime};

use cloider_sandbox::{Config, Fault, FaultBody};
use harness::Project;
use serde_json::json;

use super::assert_never_saved;
use crate::BIN;
use crate::e2e::dashboard::{Dashboard, assert_fields, text};

fn servers(store_credentials: bool) -> String {
    format!(
        r#"
        provider "cloider" {{ store_credentials = {store_credentials} }}
        resource "cloider_cluster" "main" {{ name = "main" }}
        resource "cloider_database" "orders" {{
          name   = "orders"
          engine = "postgresql"
        }}
        data "cloider_cluster" "main" {{ id = cloider_cluster.main.id }}
        data "cloider_database" "orders" {{ id = cloider_database.orders.id }}
        "#
    )
}

#[track_caller]
fn assert_stored(project: &Project, prefixes: &[&str], expected: bool) {
    for prefix in prefixes {
        let cluster = project.resource(&format!("{prefix}cloider_cluster.main"));
        assert_eq!(!cluster["kube_config"].is_null(), expected, "{cluster:#}");
        let database = project.resource(&format!("{prefix}cloider_database.orders"));
        for name in ["password", "ca_certificate", "uri", "private_uri"] {
            assert_eq!(!database[name].is_null(), expected, "{name}: {database:#}");
        }
        assert!(database["host"].is_string(), "{database:#}");
    }
}

#[test]
fn unstored_credentials_are_not_even_fetched_by_resources_data_sources_or_import() {
    let project = Project::new(BIN);
    project.write(servers(false)).plan().apply().succeeds();
    assert_stored(&project, &["", "data."], false);
    assert!(project.plan().is_empty());

    let colleague = project.sibling();
    colleague.write(servers(false));
    colleague.import("cloider_cluster.main", "main").succeeds();
    let imported = colleague.import("cloider_database.orders", "orders");
    imported.succeeds();
    assert_stored(&colleague, &[""], false);

    for operation in ["getClusterKubeconfig", "getDatabasePassword"] {
        assert_eq!(project.sandbox().count(operation), 0, "{operation}");
    }
    let password = Dashboard(&project).password(&project.id("cloider_database.orders"));
    assert_never_saved(&project, &[&password]);
    assert_never_saved(&colleague, &[&password]);
}

#[test]
fn the_switch_takes_credentials_out_of_an_existing_state_and_puts_them_back() {
    let project = Project::new(BIN);
    for store_credentials in [true, false, true] {
        project.write(servers(store_credentials)).apply().succeeds();
        assert_stored(&project, &["", "data."], store_credentials);
    }
    assert_eq!(project.sandbox().count("createDatabase"), 1);
}

#[test]
fn a_secret_shown_only_once_is_stored_anyway_with_a_warning() {
    let project = Project::new(BIN);
    Dashboard(&project).bucket("assets");
    Dashboard(&project).registry("images");
    project.write(
        r#"
        provider "cloider" { store_credentials = false }
        resource "cloider_bucket_key" "ci" {
          label       = "ci"
          all_buckets = true
        }
        resource "cloider_registry_token" "ci" {
          label        = "ci"
          all_projects = true
        }
        "#,
    );
    (project.apply().succeeds())
        .says("`secret_key` is stored despite `store_credentials = false`")
        .says("`secret` is stored despite `store_credentials = false`");
    project.refresh().succeeds().never_says("Warning");
    assert!(project.resource("cloider_bucket_key.ci")["secret_key"].is_string());
    assert!(project.resource("cloider_registry_token.ci")["secret"].is_string());
}

#[test]
fn uris_suit_each_engine_and_ssl_setting_and_escape_the_password() {
    let project = Project::new(BIN);
    let password = FaultBody::Given {
        content_type: "text/plain".into(),
        text: "p@ss:w/r?d#%+é".into(),
    };
    let rule = Fault::answer(200, password).on("getDatabasePassword");
    project.sandbox().inject(rule.always()).unwrap();

    let configure = |ssl: bool| {
        project.write(format!(
            r#"
            resource "cloider_database" "each" {{
              for_each        = toset(["postgresql", "mysql", "mongodb", "redis"])
              name            = "shop-db"
              user            = "shop"
              engine          = each.key
              ssl             = {ssl}
              trusted_sources = ["203.0.113.0/24"]
            }}
            "#
        ))
    };
    let without_ssl = [
        ("postgresql", "postgresql", "shop-db?sslmode=disable"),
        ("mysql", "mysql", "shop-db"),
        ("mongodb", "mongodb", "shop-db?directConnection=true"),
        ("redis", "redis", "0"),
    ];
    let with_ssl = [
        ("postgresql", "postgresql", "shop-db?sslmode=require"),
        ("mysql", "mysql", "shop-db"),
        (
            "mongodb",
            "mongodb",
            "shop-db?directConnection=true&tls=true",
        ),
        ("redis", "rediss", "0"),
    ];
    for (ssl, expected) in [(false, without_ssl), (true, with_ssl)] {
        configure(ssl).apply().succeeds().never_says("shop:");
        for (engine, scheme, path) in expected {
            let database = project.resource(&format!("cloider_database.each[{engine:?}]"));
            let uri = |host: &str| {
                let (host, port) = (text(&database[host]), &database["port"]);
                format!("{scheme}://shop:p%40ss%3Aw%2Fr%3Fd%23%25%2B%C3%A9@{host}:{port}/{path}")
            };
            assert_fields(
                &database,
                json!({ "uri": uri("host"), "private_uri": uri("private_host") }),
            );
        }
    }
}

#[test]
fn a_token_warns_from_a_week_before_it_expires() {
    const MONTH: Duration = Duration::from_secs(30 * 24 * 3600);
    let config = Config {
        epoch: Some(SystemTime::now() - MONTH),
        ..Config::default()
    };
    let project = Project::builder(BIN).sandbox(config).build();
    Dashboard(&project).registry("images");
    project.write(
        r#"
        resource "cloider_registry_token" "each" {
          for_each        = { past = 29, soon = 36, later = 38, never = 0 }
          label           = each.key
          all_projects    = true
          expires_in_days = each.value
        }
        "#,
    );
    project.apply().succeeds();
    project.sandbox().advance(MONTH);

    let plan = project.run(&["plan", "-detailed-exitcode"]);
    (plan.succeeds())
        .says("has expired")
        .says(r#"with cloider_registry_token.each["past"]"#)
        .says("expires within a week")
        .says(r#"with cloider_registry_token.each["soon"]"#)
        .never_says("more similar warning");
    assert_eq!(plan.text().matches("Warning:").count(), 2, "{plan}");
}
