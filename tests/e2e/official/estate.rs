//! A configuration for the official provider with every resource, record type, engine and target
//! kind, each once with its defaults and once without.

use cloider_sandbox::Sandbox;
use serde_json::{Value, json};

use super::model::{Official, Stored, text};

const CLUSTER: &str = "${cloider_cluster.main.id}";
const DOMAIN: &str = "${cloider_domain_verification.main.domain}";

pub fn build(sandbox: &Sandbox) -> Vec<Stored> {
    let mut official = Official {
        sandbox,
        stored: Vec::new(),
    };
    let app = dashboard_app(&official);
    for (address, arguments) in [
        compute(&app),
        storage(),
        domains(),
        records(),
        targets(&app),
    ]
    .concat()
    {
        official.apply(&address, arguments);
    }
    official.refreshed()
}

/// The official provider has no resource for apps.
fn dashboard_app(official: &Official) -> String {
    let source = official.call("POST", "/apps/source/image", json!({ "image": "nginx" }));
    let app = official.call(
        "POST",
        "/apps",
        json!({ "app_name": "shop", "source_token": source["token"], "port": 80 }),
    );
    text(&app["hashed_id"]).to_owned()
}

type Resources = Vec<(String, Value)>;

/// From an object of addresses, which come out sorted: a type's users sort after it.
fn resources(by_address: Value) -> Resources {
    let entries = by_address.as_object().expect("an object").iter();
    entries
        .map(|(address, arguments)| (format!("cloider_{address}"), arguments.clone()))
        .collect()
}

fn compute(app: &str) -> Resources {
    resources(json!({
        "cluster.main": { "name": "main" },
        "cluster.spare": {
            "name": "spare", "version": "1.33", "paused": true,
            "timeouts": { "create": "40m", "update": null, "delete": null },
        },
        "database.main": { "name": "orders-db", "engine": "postgresql" },
        "database.mongodb": { "name": "events", "engine": "mongodb", "paused": true },
        "database.mysql": {
            "name": "shop", "engine": "mysql", "plan": "basic", "ssl": false,
            "trusted_sources": ["203.0.113.0/24", format!("app:{app}"), format!("cluster:{CLUSTER}")],
        },
        "database.redis": { "name": "cache", "engine": "redis" },
    }))
}

fn storage() -> Resources {
    resources(json!({
        "bucket.main": { "name": "acme-backups" },
        "bucket.site": {
            "name": "acme-site", "public": true, "versioning": true,
            "website": true, "index_document": "home.html", "error_document": "404.html",
            "cors_rule": [
                { "allowed_origins": ["*"], "allowed_methods": ["GET"] },
                {
                    "id": "uploads", "allowed_origins": ["https://example.com"], "allowed_methods": ["PUT", "POST"],
                    "allowed_headers": ["Content-Type"], "expose_headers": ["ETag"], "max_age_seconds": 600,
                },
            ],
        },
        "bucket_key.everything": { "label": "everything", "all_buckets": true, "read_only": true },
        "bucket_key.main": { "label": "backups", "buckets": ["${cloider_bucket.main.id}"] },
        "registry.main": { "name": "acme" },
        "registry.open": { "name": "acme-open", "public": true, "storage_limit_gi": 20, "immutable_tags": true },
        "registry_token.everything": {
            "label": "everything", "all_projects": true, "read_only": true, "depends_on": ["cloider_registry.main"],
        },
        "registry_token.main": { "label": "ci", "projects": ["${cloider_registry.main.id}"], "expires_in_days": 90 },
    }))
}

fn domains() -> Resources {
    resources(json!({
        "domain.balanced": { "name": "example.net" },
        "domain.free": { "name": "acme.cloider.app" },
        "domain.main": { "name": "example.com" },
        "domain.unverified": { "name": "example.org" },
        "domain_verification.balanced": { "domain": "${cloider_domain.balanced.name}", "timeouts": { "create": "1h" } },
        "domain_verification.main": { "domain": "${cloider_domain.main.name}" },
    }))
}

fn records() -> Resources {
    let records: [(_, _, &[_]); 12] = [
        ("A", "www", &["203.0.113.20", "203.0.113.10"]),
        ("AAAA", "www", &["2001:DB8:0:0:0:0:0:1"]),
        ("ALIAS", "cdn", &["edge.example.net"]),
        ("CAA", "", &[r#"0 issue "letsencrypt.org""#]),
        ("CNAME", "Blog", &["Pages.example.net."]),
        ("HTTPS", "www", &["1 . alpn=h2"]),
        ("MX", "", &["20 mx2.example.net.", "10 mx1.example.net"]),
        ("NS", "lab", &["ns1.example.net.", "ns2.example.net."]),
        ("PTR", "10", &["host.example.com."]),
        ("SPF", "", &["v=spf1 mx -all"]),
        ("SRV", "_sip._tcp", &["10 60 5060 sip.example.net."]),
        ("TXT", "_dmarc", &["v=DMARC1; p=none", r#""quoted text""#]),
    ];
    let records = records.map(|(kind, name, values)| {
        let label = if kind == "A" {
            "main".into()
        } else {
            kind.to_lowercase()
        };
        let mut arguments = json!({ "domain": DOMAIN, "type": kind, "values": values, "ttl": 300 });
        if !name.is_empty() {
            arguments["name"] = name.into();
        }
        (format!("cloider_dns_record.{label}"), arguments)
    });
    records.into()
}

fn targets(app: &str) -> Resources {
    resources(json!({
        "target.app": { "domain": DOMAIN, "path": "/shop", "app_id": app },
        "target.balancer": {
            "domain": "${cloider_domain_verification.balanced.domain}", "cluster_id": CLUSTER, "loadbalancer": "ingress/gateway",
        },
        "target.bucket": { "domain": "${cloider_domain.free.name}", "bucket_id": "${cloider_bucket.site.id}" },
        "target.main": { "domain": DOMAIN, "cluster_id": CLUSTER, "namespace": "default", "service": "web", "port": 80 },
        "target.udp": {
            "domain": DOMAIN, "path": "/game", "target_path": "/", "protocol": "UDP",
            "cluster_id": CLUSTER, "namespace": "default", "service": "game", "port": 7777,
        },
    }))
}
