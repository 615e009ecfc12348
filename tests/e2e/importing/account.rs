//! An account with every kind of hand-written object and of target, all made in the dashboard.

use harness::Project;
use serde_json::{Value, json};

use crate::e2e::dashboard::Dashboard;

/// How many objects of each type [`populate`] makes. The platform adds an apps registry project,
/// an apex record per domain and the rule behind `immutable_tags`.
pub const MADE: [(&str, usize); 16] = [
    ("cloider_app", 4),
    ("cloider_bucket", 2),
    ("cloider_bucket_key", 2),
    ("cloider_bucket_lifecycle", 1),
    ("cloider_bucket_object", 3),
    ("cloider_bucket_policy", 1),
    ("cloider_cluster", 2),
    ("cloider_database", 3),
    ("cloider_dns_record", 4),
    ("cloider_domain", 4),
    ("cloider_domain_verification", 3),
    ("cloider_registry", 2),
    ("cloider_registry_immutability_rule", 1),
    ("cloider_registry_retention", 1),
    ("cloider_registry_token", 2),
    ("cloider_target", 4),
];

pub fn populate(project: &Project) {
    let dashboard = &Dashboard(project);
    let cluster = dashboard.cluster("main");
    let twin = dashboard.cluster("main");
    dashboard.post(&format!("/clusters/{twin}/pause"), Value::Null);
    let app = apps(dashboard);
    databases(dashboard, &cluster, &app);
    let site = buckets(dashboard);
    registries(dashboard);
    domains(dashboard);
    for target in [
        json!({ "domain_name": "example.com", "target_type": "App", "app_id": app }),
        json!({ "domain_name": "site.cloider.app", "target_type": "Bucket", "bucket_id": site }),
        json!({
            "domain_name": "example.com", "target_type": "Cluster", "path": "/shop",
            "target_path": "/", "cluster_id": cluster, "cluster_name": "main",
            "namespace": "default", "service": "web", "port": 80, "protocol": "TCP",
        }),
        json!({
            "domain_name": "example.org", "target_type": "LoadBalancer", "cluster_id": cluster,
            "namespace": "ingress", "service": "gateway",
        }),
    ] {
        dashboard.post("/targets", target);
    }
}

fn apps(dashboard: &Dashboard) -> String {
    let variables = json!([
        { "key": "GREETING", "value": "two\nlines with ${braces}" },
        { "key": "TOKEN", "value": "made-in-the-dashboard", "secret": true },
    ]);
    dashboard.github_app(
        "acme/api",
        json!({
            "app_name": "built", "port": 8080, "build_args": variables, "build_env_vars": variables,
            "compute_mode": "fixed", "replicas": 2, "cpu": 500, "memory": 512,
        }),
    );
    let cron = json!({ "app_name": "nightly", "schedule": "0 3 * * *", "start_command": "run" });
    dashboard.github_app("acme/worker", cron);
    let nginx = json!({ "image": "nginx" });
    let paused = dashboard.image_app(nginx, json!({ "app_name": "idle", "port": 80 }));
    dashboard.post(&format!("/apps/{paused}/pause"), Value::Null);
    dashboard.image_app(
        json!({
            "image": "registry.example.com/private/api", "tag": "v1",
            "username": "ci", "password": "pull",
        }),
        json!({ "app_name": "api", "port": 3000, "env_vars": variables }),
    )
}

fn databases(dashboard: &Dashboard, cluster: &str, app: &str) {
    let sources = json!([
        { "type": "Cluster", "code": cluster, "name": "main" },
        { "type": "App", "code": app, "name": "api" },
        { "type": "MyIP", "code": "203.0.113.7/32", "name": "My IP" },
    ]);
    dashboard.database("orders", sources);
    dashboard.database("closed", json!([]));
    let anywhere = json!([{ "type": "Anywhere", "code": "0.0.0.0/0", "name": "Anywhere" }]);
    let cache = json!({
        "database_name": "cache", "database_user": "cache", "service": "Redis",
        "database_version": "8", "database_plan": "Hobby", "trusted_sources": anywhere,
    });
    dashboard.make("/databases", cache);
}

fn buckets(dashboard: &Dashboard) -> String {
    let private = dashboard.bucket("2024-backups");
    let site =
        json!({ "bucket_name": "site", "public": true, "website": true, "versioning": true });
    let site = dashboard.make("/buckets", site);
    let cors = json!({ "allowed_origins": ["https://example.com"], "allowed_methods": ["GET"] });
    let expiry = json!({ "id": "logs", "prefix": "logs/", "enabled": true, "expire_days": 30 });
    let policy = json!({ "Version": "2012-10-17", "Statement": [{
        "Effect": "Allow", "Principal": "*", "Action": "s3:GetObject",
        "Resource": "arn:aws:s3:::site/*",
    }] });
    for (setting, body) in [
        ("cors", json!({ "rules": [cors] })),
        ("lifecycle", json!({ "rules": [expiry] })),
        ("policy", json!({ "policy": policy.to_string() })),
    ] {
        dashboard.put(&format!("/buckets/{site}/{setting}"), body);
    }
    // The last two give the same address unless something tells them apart.
    for key in ["index.html", "docs/a b/é.txt", "docs/a_b/é.txt"] {
        let sandbox = dashboard.0.sandbox();
        (sandbox.put_object(&site, key, b"hello", "text/plain")).unwrap();
    }
    for key in [
        json!({ "label": "everything", "all_buckets": true }),
        json!({ "label": "Backup reader", "buckets": [private], "read_only": true }),
    ] {
        dashboard.post("/bucket-keys", key);
    }
    site
}

fn registries(dashboard: &Dashboard) {
    dashboard.registry("scratch");
    let images = dashboard.registry("images");
    let path = format!("/registry/projects/{images}");
    let matching = |pattern: &str| json!({ "match": "matching", "patterns": [pattern] });
    let releases = json!({ "repositories": matching("**"), "tags": matching("v*") });
    dashboard.post(&format!("{path}/immutability"), releases);
    let keep = |keep: &str, count: u32, tags: &str| {
        json!({
            "repositories": matching("**"), "tags": matching(tags), "keep": keep, "count": count,
        })
    };
    let rules = [keep("latest_pushed", 10, "**"), keep("always", 0, "v*")];
    for (setting, body) in [
        ("immutable-tags", json!({ "immutable_tags": true })),
        ("retention/rules", json!({ "rules": rules })),
        ("retention/schedule", json!({ "every": "daily", "hour": 4 })),
    ] {
        dashboard.put(&format!("{path}/{setting}"), body);
    }
    for token in [
        json!({ "label": "ci", "all_projects": true, "expires_in_days": 90 }),
        json!({ "label": "pull", "projects": [images], "read_only": true }),
    ] {
        dashboard.post("/registry/tokens", token);
    }
}

fn domains(dashboard: &Dashboard) {
    dashboard.verified_domain("example.com");
    dashboard.verified_domain("example.org");
    for (name, kind) in [
        ("site.cloider.app", "Subdomain"),
        ("example.net", "CustomDomain"),
    ] {
        let body = json!({ "domain_name": name, "domain_type": kind });
        dashboard.post("/domains", body);
    }
    for (kind, name, value) in [
        ("A", "www", "203.0.113.1\n203.0.113.2"),
        ("A", "*", "203.0.113.3"),
        ("MX", "", "10 mail.example.com."),
        ("TXT", "", "v=spf1 mx -all"),
    ] {
        dashboard.record("example.com", kind, name, value);
    }
}
