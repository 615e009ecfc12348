use std::time::Duration;

use cloider_sandbox::{ClusterService, Verification};
use serde_json::{Value, json};

use crate::client::{Client, NONE, column, string, with};
use crate::{apps, clusters};

const RECORDS: &str = "/domains/example.com/dns-records";
const ADD_RECORD: &str = "POST /domains/example.com/dns-records";
const VERIFY: &str = "POST /domains/example.com/verify";

fn custom(name: &str) -> Value {
    json!({ "domain_name": name, "domain_type": "CustomDomain" })
}

fn with_domain(client: Client) -> Client {
    client.ok("POST /domains", custom("example.com"));
    client
}

fn record(kind: &str, name: &str, value: &str) -> Value {
    json!({ "record_type": kind, "record_name": name, "record_value": value, "ttl": 300 })
}

fn values(client: &Client) -> Value {
    column(
        &client.get(&format!("{RECORDS}?internal=all")),
        "record_value",
    )
}

pub fn tour(client: &Client) {
    assert_eq!(
        client.get("/domains/availability?domain_name=shop.cloider.app")["available"],
        true
    );
    let added = client.ok("POST /domains", custom("example.com"));
    assert_eq!(
        added["verification"]["record_name"],
        "_cloider-verify.example.com"
    );
    assert_eq!(client.ok("POST /domains", custom("example.com")), added);
    client.stranger().refused(
        "POST /domains",
        custom("example.com"),
        400,
        "hasn't verified it",
    );
    assert_eq!(client.ok(VERIFY, NONE)["verified"], true);
    client.stranger().refused(
        "POST /domains",
        custom("www.example.com"),
        400,
        "This domain is under example.com",
    );
    assert_eq!(
        client.ok("POST /domains", custom("www.example.com"))["verified"],
        true
    );
    assert_eq!(
        column(&client.get("/domains"), "domain_name"),
        json!(["www.example.com", "example.com"])
    );

    assert_eq!(values(client), json!(["cloider.app"]));
    let apex = format!(
        "/dns-records/{}",
        client.ok(ADD_RECORD, record("A", "@", " 192.0.2.1 \n\n192.0.2.2"))["id"]
    );
    assert_eq!(values(client), json!(["192.0.2.1\n192.0.2.2"]));
    client.ok(
        &format!("PUT {apex}"),
        record("MX", "", "10 Mail.example.com."),
    );
    assert_eq!(client.get(&apex)["record_value"], "10 Mail.example.com.");
    client
        .stranger()
        .refused(&format!("GET {apex}"), NONE, 404, "Not Found");
    client.ok(&format!("DELETE {apex}"), NONE);

    client.ok(ADD_RECORD, record("TXT", "", "hello"));
    client.ok("DELETE /domains/example.com", NONE);
    assert_eq!(values(client), json!([]));
    client.refused("GET /domains/example.com", NONE, 404, "Not Found");
    client.refused(
        "GET /targets?domain_name=example.com",
        NONE,
        403,
        "permission",
    );
}

pub fn targets_tour(client: &Client) {
    client.ok("POST /domains", custom("example.com"));
    let cluster = client.ready("/clusters", clusters::named("web"));
    let target = |fields| with(json!({ "domain_name": "example.com" }), fields);
    let balancer = target(
        json!({ "target_type": "LoadBalancer", "cluster_id": cluster, "namespace": "ingress", "service": "gateway" }),
    );
    client.refused(
        "POST /targets",
        balancer.clone(),
        400,
        "Verify example.com first",
    );
    client.ok(VERIFY, NONE);
    let id = client.ready("/targets", balancer);
    client
        .sandbox
        .add_cluster_service(
            &cluster,
            ClusterService::load_balancer("ingress", "gateway", "192.0.2.9"),
        )
        .unwrap();
    assert_eq!(values(client), json!(["192.0.2.9"]));
    let listed = &client.get(RECORDS)[0];
    assert_eq!(listed["target_id"], id);
    assert_eq!(listed["internal"], false);
    let managed = format!("/dns-records/{}", listed["id"]);
    assert_eq!(client.get(&managed), *listed);
    let refusal = "managed by the domain's LoadBalancer target";
    client.refused(
        &format!("PUT {managed}"),
        record("A", "x", "192.0.2.1"),
        400,
        refusal,
    );
    client.refused(&format!("DELETE {managed}"), NONE, 400, refusal);
    client.refused(
        ADD_RECORD,
        record("A", "", "192.0.2.1"),
        400,
        "managed by the domain's LoadBalancer target",
    );

    let service = target(
        json!({ "cluster_id": cluster, "namespace": "any", "service": "thing", "port": 80, "path": "/api" }),
    );
    client.refused(
        "POST /targets",
        service.clone(),
        400,
        "takes the whole domain",
    );
    client.ok(&format!("PUT /targets/{id}"), service.clone());
    assert_eq!(values(client), json!(["cloider.app"]));
    assert_eq!(
        client.get("/targets?domain_name=example.com")[0]["target_path"],
        "/api"
    );
    client.refused("POST /targets", service, 400, "path is already in use");
    client.ok(&format!("DELETE /targets/{id}"), NONE);
    assert_eq!(client.get("/domains/example.com")["status"], "Suspended");

    let bucket = client.ready(
        "/buckets",
        json!({ "bucket_name": "site", "public": true, "website": true }),
    );
    client.ready(
        "/targets",
        target(json!({ "target_type": "Bucket", "bucket_id": bucket })),
    );
    assert_eq!(
        client.get(&format!("/buckets/{bucket}"))["domains"][0]["domain_name"],
        "example.com"
    );
    client.refused(
        &format!("PUT /buckets/{bucket}/website"),
        json!({ "enabled": false }),
        400,
        "Domains still point at this website",
    );
    client.ok(&format!("DELETE /buckets/{bucket}"), NONE);
    assert_eq!(client.get("/domains/example.com")["targets"], json!([]));

    let app = client.ready(
        "/apps",
        apps::from_image(client, json!({ "subdomain": "shop.cloider.app" })),
    );
    client.ready(
        "/targets",
        target(json!({ "target_type": "App", "app_id": app })),
    );
    assert_eq!(values(client), json!(["shop.cloider.app"]));
    client.ok(
        &format!("DELETE /apps/{app}"),
        json!({ "delete_domains": ["shop.cloider.app", "example.com"] }),
    );
    assert_eq!(
        column(&client.get("/domains"), "status"),
        json!(["Suspended"])
    );
}

#[test]
fn bad_records_are_refused() {
    let client = with_domain(Client::new());
    client.ok(ADD_RECORD, record("CNAME", "www", "example.com"));
    client.ok(ADD_RECORD, record("A", "api", "192.0.2.1"));
    client.ok(ADD_RECORD, record("MX", "", "10 a.example.com"));
    for (kind, name, value, message) in [
        ("MX", "", "10 b.example.com", "priority 10 already exists"),
        ("MX", "", "20 b.example.com", "MX record already exists"),
        ("A", "x", "10.0.0.1", "Private IP address detected"),
        ("A", "x", "192.0.2.1\n192.0.2.1", "Duplicate value found"),
        ("A", "api", "192.0.2.2", "A record already exists for 'api'"),
        ("AAAA", "x", "192.0.2.1", "IPv4 address detected"),
        (
            "ALIAS",
            "api",
            "example.net",
            "cannot coexist with A or AAAA",
        ),
        ("ALIAS", "x", "x.example.com.", "its own name"),
        ("CNAME", "", "example.net", "root domain"),
        ("CNAME", "api", "example.net", "cannot coexist"),
        ("TXT", "www", "hello", "CNAME already exists"),
        ("TXT", "x", &"x".repeat(256), "very long without spaces"),
        ("MX", "", "mail.example.com", "missing priority"),
        ("NS", "x", "ns.example.net", "should end with a dot"),
        ("CAA", "", "0 isue \"ca.example\"", "Invalid tag"),
        ("HTTPS", "", "x .", "Invalid priority"),
        ("SRV", "_x", "1 2 example.com", "exactly 4 parts"),
        ("SPF", "", "all", "must start with"),
    ] {
        client.refused(ADD_RECORD, record(kind, name, value), 400, message);
    }
}

#[test]
fn records_can_come_back_respelt() {
    let client = with_domain(Client::reading("respell-dns"));
    let (start, end) = ("a".repeat(255), "B c");
    for (kind, sent, stored) in [
        (
            "MX",
            "20 B.example.com.\n10 A.example.com",
            "10 a.example.com\n20 b.example.com",
        ),
        ("AAAA", "2001:DB8:0:0:0:0:0:1", "2001:db8::1"),
        (
            "CAA",
            "0 iodef \"mailto:Ops@example.com\"",
            "0 iodef \"mailto:Ops@example.com\"",
        ),
        (
            "TXT",
            &format!("{start}{end}"),
            &format!("\"{start}\" \"{end}\""),
        ),
    ] {
        let saved = client.ok(ADD_RECORD, record(kind, "Mail", sent));
        assert_eq!(
            (&saved["record_name"], &saved["record_value"]),
            (&json!("mail"), &json!(stored))
        );
    }
}

#[test]
fn a_duplicate_record_can_overwrite() {
    let client = with_domain(Client::reading("duplicate-dns-overwrites"));
    let [first, second] =
        ["one", "two"].map(|value| client.ok(ADD_RECORD, record("TXT", "", value)));
    assert_eq!(first["id"], second["id"]);
    assert_eq!(values(&client), json!(["cloider.app", "two"]));
}

#[test]
fn verification_can_take_several_attempts() {
    let client = with_domain(Client::new());
    client
        .sandbox
        .configure(|config| config.verification = Verification::AfterAttempts(2));
    let proof = string(&client.get("/domains/example.com")["verification"]["record_value"]);
    client.refused(VERIFY, NONE, 400, &proof);
    client.refused(VERIFY, NONE, 400, "was found yet");
    assert_eq!(client.ok(VERIFY, NONE)["verified"], true);
}

#[test]
fn an_unverified_domain_is_dropped_after_a_week() {
    let client = with_domain(Client::new());
    client
        .sandbox
        .configure(|config| config.verification = Verification::Never);
    client.refused(VERIFY, NONE, 400, "No TXT record");
    client.sandbox.advance(Duration::from_secs(7 * 86400));
    assert_eq!(client.get("/domains"), json!([]));
}

#[test]
fn a_published_record_verifies_on_arrival_and_drops_an_unverified_claim() {
    let client = Client::new();
    let stranger = with_domain(client.stranger());
    client.refused(
        "POST /domains",
        custom("example.com"),
        400,
        "hasn't verified it",
    );
    client.sandbox.publish_verification_record("example.com");
    let added = client.ok("POST /domains", custom("example.com"));
    assert_eq!(
        (&added["verified"], &added["verification"]),
        (&json!(true), &NONE)
    );
    assert_eq!(stranger.get("/domains"), json!([]));
}

#[test]
fn a_delegated_domain_is_verified_only_once_its_record_is_served_elsewhere() {
    let client = with_domain(Client::new());
    client.sandbox.delegate_domain("example.com");
    client.refused(VERIFY, NONE, 400, "already uses Cloider's nameservers");
    client
        .sandbox
        .configure(|config| config.verification = Verification::Never);
    client.sandbox.publish_verification_record("example.com");
    assert_eq!(client.ok(VERIFY, NONE)["verified"], true);
}

#[test]
fn an_international_name_can_come_back_in_unicode() {
    let client = Client::reading("unicode-domains");
    client.ok("POST /domains", custom("xn--bcher-kva.example"));
    assert_eq!(client.get("/domains")[0]["domain_name"], "bücher.example");
}
