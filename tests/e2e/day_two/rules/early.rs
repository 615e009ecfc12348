//! Each mistake is reported by the first command that can know of it, in words.

use cloider_sandbox::Fault;
use harness::Feature;
use serde_json::{Value, json};

use super::cases::Said::{Error, Nothing, Warning};
use super::cases::{self, Case};
use crate::e2e::support::*;

#[rustfmt::skip]
const NO_OBJECT_HOLDS: &[Case] = &[
    ("domain", r#"name = "https://example.com""#, Error("must have only letters, digits, dots and hyphens")),
    ("domain", r#"name = "example""#, Error("two or more labels")),
    ("target", r#"app_id = "a"; path = "api"; target_path = "/""#, Error(r#"`path` must start with a slash, and have only letters, digits, slashes, underscores, dots and hyphens. It is "api"."#)),
    ("target", r#"app_id = "a"; target_path = "/a b""#, Error("`target_path` must start with a slash")),
    ("target", r#"cluster_id = "c"; loadbalancer = "gateway""#, Error("such as `ingress/gateway`")),
    ("target", r#"domain = "shop.cloider.app"; cluster_id = "c"; loadbalancer = "a/b""#, Error("`loadbalancer` can't be set for shop.cloider.app")),
    ("target", r#"app_id = "a"; loadbalancer = """#, Nothing),

    ("app", "cpu = 0.5", Error("It is 0.5. It counts millicores")),
    ("app", "replicas = 0", Error("It is 0. To run none, set `paused = true`")),
    ("app", r#"compute_mode = "autoscaling"; cpu_threshold = 5"#, Error("`cpu_threshold` is 5. It must be at least 10")),
    ("app", r#"compute_mode = "autoscaling"; cpu_threshold = 0; memory_threshold = 0"#, Error("would never scale")),
    ("app", r#"compute_mode = "autoscaling"; cpu_threshold = 0; memory_threshold = 10"#, Nothing),
    ("app", r#"compute_mode = "automatic"; replicas = 4; max_replicas = 3"#, Error("`replicas` is 4 and `max_replicas` is 3")),
    ("app", "health_check_interval = 5; health_check_timeout = 6", Error("`health_check_timeout` must not be above `health_check_interval`")),
    ("app", "health_check_interval = 5; health_check_timeout = 5", Nothing),
    ("app", r#"port = null; schedule = "every day""#, Error("Write five fields")),
    ("app", r#"port = null; schedule = "0 24 * * *""#, Error(r#"Its hour is "24""#)),
    ("app", r#"port = null; schedule = "0 0 * * 7""#, Error("from 0 to 6")),
    ("app", r#"port = null; schedule = "*/0 * * * *""#, Error("Its minute")),
    ("app", r#"port = null; schedule = "0 5-1 * * *""#, Error("rising ranges")),
    ("app", r#"port = null; schedule = "0 0 30 2 *""#, Error("It never runs")),
    ("app", r#"port = null; schedule = "0 0 30 2 MON""#, Nothing),
    ("app", r#"port = null; schedule = "5/15,1 1-5/2 29 feb,DEC *""#, Nothing),
    ("app", r#"port = null; schedule = "@midnight""#, Nothing),
    ("app", r#"image = null; git_branch = "main"; git_repository = "https://me:token@github.com/acme/api.git""#, Error(r#"not its URL. Write "acme/api"."#)),
    ("app", r#"image = null; git_branch = "main"; git_repository = "git@gitlab.com:acme/team/api.git""#, Error(r#"Write "acme/team/api"."#)),
    ("app", r#"image = null; git_branch = "main"; git_repository = "github.com/acme/api""#, Error(r#"Write "acme/api"."#)),
    ("app", r#"image = null; git_branch = "main"; git_repository = "acme/api""#, Nothing),
    ("app", r#"env = { for i in range(60) : "A${i}" => "" }; secret_env = { for i in range(41) : "B${i}" => "" }"#, Error("at least 101 variables")),
    ("app", r#"env = { for i in range(100) : "A${i}" => "" }"#, Nothing),
    ("app", r#"secret_env = { KEY = format("%16385s", "") }"#, Error("KEY in `secret_env` has 16385 bytes")),
    ("app", r#"env = { for i in range(4) : "A${i}" => format("%16384s", "") }"#, Error("65544 bytes")),

    ("dns_record", r#"type = "A"; values = ["203.0.113.7", "203.0.113"]"#, Error(r#""203.0.113" in `values` of this A record must be an IPv4 address"#)),
    ("dns_record", r#"type = "A"; values = ["2001:db8::1"]"#, Error("Use the type AAAA")),
    ("dns_record", r#"type = "A"; values = ["203.0.113.7", "203.0.113.7"]"#, Error("twice")),
    ("dns_record", r#"type = "AAAA"; values = ["2001:db8:::1"]"#, Error("must be an IPv6 address")),
    ("dns_record", r#"type = "MX"; values = ["mail.example.com"]"#, Error("a priority from 0 to 65535 and a host name")),
    ("dns_record", r#"type = "MX"; values = ["10 Mail.example.com."]"#, Nothing),
    ("dns_record", r#"type = "CNAME"; values = ["203.0.113.7"]"#, Error("use the type A or AAAA")),
    ("dns_record", r#"type = "CNAME"; values = ["https://example.net/"]"#, Error("a full host name")),
    ("dns_record", r#"type = "CNAME"; values = ["_a.example.net."]"#, Nothing),
    ("dns_record", r#"type = "CNAME"; name = null; values = ["example.net"]"#, Error(r#"Set `type = "ALIAS"`"#)),
    ("dns_record", r#"type = "SRV"; values = ["10 5060 sip.example.com"]"#, Error("a priority, a weight and a port")),
    ("dns_record", r#"type = "SRV"; values = ["0 0 0 ."]"#, Nothing),
    ("dns_record", r#"type = "CAA"; values = ["0 isue \"ca.example\""]"#, Error("`issue`, `issuewild` or `iodef`")),
    ("dns_record", r#"type = "CAA"; values = ["128 issue \"ca.example;policy=ev\""]"#, Nothing),
    ("dns_record", r#"type = "HTTPS"; values = ["alpn=h2"]"#, Error("a host name or a dot")),
    ("dns_record", r#"type = "HTTPS"; values = ["1 . alpn=h2"]"#, Nothing),
    ("dns_record", r#"domain = "shop.cloider.app"; type = "TXT"; values = ["a"]"#, Error("is a free subdomain")),

    ("bucket_object", r#"content = "a"; source = """#, Error("names no file")),
    ("bucket_lifecycle", r#"rule {; id = "a"; expire_days = 1; }; rule {; id = "b"; expire_days = 0; }"#, Error("`rule[1]` would remove nothing")),
    ("registry_retention", r#"rule {; keep = "latest_pushed"; repositories = { match = "matching", patterns = ["**"] }; tags = { match = "matching", patterns = ["**"] }; }"#, Error("needs a `count` of the images")),
    ("registry_retention", r#"rule {; keep = "pulled_within_days"; count = 3651; repositories = { match = "matching", patterns = ["**"] }; tags = { match = "matching", patterns = ["**"] }; }"#, Error("at most 3650 days")),
];

#[test]
fn validate_refuses_what_no_object_can_hold() {
    let project = project();
    cases::write(&project, NO_OBJECT_HOLDS);
    cases::assert_validation(&project, NO_OBJECT_HOLDS);
}

#[rustfmt::skip]
const AN_IMPORTED_OBJECT_MAY_HOLD: &[(&str, &str, &str)] = &[
    ("database", r#"trusted_sources = ["203.0.113.7"]"#, r#""203.0.113.7" is none of"#),
    ("database", r#"trusted_sources = ["*", "203.0.113.0/24"]"#, "must stand alone"),
    ("database", r#"name = "postgres""#, "`name` must not be `mysql`, `information_schema`"),
    ("database", r#"restore_from = { database_id = cloider_bucket.other.id, point_in_time = "2026-01-31 14:30" }"#, "must be an RFC 3339 time"),
    ("bucket", r#"cors_rule {; allowed_methods = ["GET"]; allowed_origins = ["https://example.com/"]; }"#, r#"no path or final slash, such as `https://app.example.com`. One is "https://example.com/"."#),
    ("bucket", r#"cors_rule {; allowed_methods = ["GET"]; allowed_origins = ["*"]; allowed_headers = ["a b"]; }"#, "`cors_rule[0].allowed_headers` must be `*` or a header name"),
    ("bucket", r#"cors_rule {; allowed_methods = ["GET"]; allowed_origins = ["*"]; expose_headers = ["a b"]; }"#, "`cors_rule[0].expose_headers` must be `*` or a header name"),
    ("bucket", r#"name = "ab""#, "must have from 3 to 63 characters"),
    ("bucket_lifecycle", r#"rule {; id = "a"; expire_days = 1; }; rule {; id = "a"; expire_days = 2; }"#, r#"have the `id` "a""#),
    ("bucket_object", r#"key = "/a"; content = "a""#, "`key` must have no slash at either end"),
    ("cluster", r#"name = "Main""#, "`name` must have only lower case letters, digits and hyphens, start with a letter"),
    ("app", r#"image_tag = "v1+build""#, "`image_tag` must have only letters, digits, underscores, dots and hyphens"),
    ("domain", r#"name = "Example.com.""#, r#"Write "example.com"."#),
    ("domain", r#"name = "a.b.cloider.app""#, "one label before cloider.app"),
    ("dns_record", r#"type = "NS"; values = ["ns1.example.net"]"#, r#"Write "ns1.example.net.""#),
    ("dns_record", r#"type = "A"; values = ["10.0.0.1"]"#, "is a private address"),
    ("dns_record", r#"type = "CNAME"; values = ["bücher.example"]"#, "xn--bcher-kva.example"),
    ("dns_record", r#"type = "ALIAS"; values = ["x.example.com."]"#, "points at itself"),
];

#[test]
fn validate_warns_of_what_only_an_existing_object_can_hold_and_the_plan_refuses_it() {
    let all = |said: fn(&'static str) -> cases::Said<'static>| {
        let cases = AN_IMPORTED_OBJECT_MAY_HOLD.iter();
        Vec::from_iter(cases.map(|(kind, arguments, part)| (*kind, *arguments, said(part))))
    };
    let project = project();
    cases::write(&project, &all(Warning));
    cases::assert_validation(&project, &all(Warning));
    cases::assert_plan(&project, &all(Error));
}

#[test]
fn an_object_keeps_a_value_that_a_new_one_could_not_have() {
    let project = project();
    project.applies(database(&[]) + &domain(&[]));
    let odd = json!([
        { "type": "Anywhere", "code": "*", "name": "Allow Everything" },
        { "type": "Custom", "code": "203.0.113.7", "name": "office" },
    ]);
    let path = format!("/databases/{}/trusted-sources", project.id(DATABASE));
    project.dashboard("PUT", &path, json!({ "trusted_sources": odd }));

    let sources = r#"trusted_sources = ["*", "203.0.113.7"]"#;
    let respelt = resource(DOMAIN, &[r#"name = "Example.com.""#]);
    project.take_writes();
    let output = project.applies(database(&[sources, r#"label = "old""#]) + &respelt);
    output.says("unless the object has it already");
    assert_eq!(project.take_writes(), ["setDatabaseLabel"]);
}

#[test]
fn the_plan_reckons_with_what_a_new_app_would_get() {
    #[rustfmt::skip]
    let mut cases: Vec<Case> = vec![
        ("app", "health_check_interval = 3", Error("`health_check_timeout` is unset, and so 5 and `health_check_interval` is 3")),
        ("app", "health_check_timeout = 11", Error("`health_check_interval` is unset, and so 10")),
        ("app", "replicas = 6", Error("`max_replicas` is unset, and so 5")),
        ("app", "replicas = 4; max_replicas = 3", Error("`replicas` is 4 and `max_replicas` is 3")),
        ("app", r#"replicas = 6; compute_mode = "fixed""#, Nothing),
        ("app", r#"compute_mode = "autoscaling"; cpu_threshold = 0"#, Nothing),
        ("app", r#"image_username = "ci""#, Error("Set `image_password_wo`")),
        ("app", r#"trusted_by = ["orders"]"#, Error("orders")),
    ];
    let project = project();
    if project.cli().has(Feature::WriteOnlyAttributes) {
        cases.push((
            "app",
            r#"image_password_wo = "secret""#,
            Error("Set `image_username`"),
        ));
    }
    let orders = json!({
        "database_name": "orders", "service": "PostgreSQL", "database_user": "shop", "database_plan": "Hobby",
        "database_version": project.dashboard("GET", "/options", Value::Null)["database_engines"][0]["versions"][0],
    });
    project.dashboard("POST", "/databases", orders);
    cases::write(&project, &cases);
    cases::assert_plan(&project, &cases);
}

#[test]
fn the_plan_reckons_with_what_an_app_has() {
    let app = |name: &str, more: &[&str]| {
        let required = [name, r#"image = "nginx""#, "port = 80"];
        resource("cloider_app.main", &[&required, more].concat())
    };
    let (api, web) = (r#"name = "api""#, r#"name = "web""#);
    let project = project();
    let own = [
        "health_check_timeout = 2",
        "replicas = 1",
        "max_replicas = 2",
    ];
    project.applies(app(api, &own));

    let output = project.refuses(app(api, &["replicas = 3"]));
    assert_blames(
        output.says("`max_replicas` is unset, and so 2"),
        "replicas = 3",
    );
    project.applies(app(api, &["health_check_interval = 3"]));
    assert_eq!(project.listed("/apps", "health_check_interval"), [3]);

    // The new app does not inherit the old one's limit.
    project.applies(app(web, &["replicas = 3"]));
    assert_eq!(project.listed("/apps", "replicas"), [3]);

    let mut list = project.dashboard("GET", "/apps", Value::Null);
    list[0]["image_username"] = "ci".into();
    project.inject(Fault::json(200, list).on("listApps").always());
    project.write(app(web, &[r#"image_username = "ci""#]));
    project.assert_empty_plan();
}

#[test]
fn an_ephemeral_object_is_always_new() {
    let project = project();
    if !project.cli().has(Feature::EphemeralResources) {
        return;
    }
    let label = "a".repeat(65);
    project.write(format!(
        "ephemeral \"cloider_bucket_key\" \"ci\" {{\nlabel = {label:?}\nall_buckets = true\n}}"
    ));
    (project.validate().fails())
        .says("`label` must have from 1 to 64 characters")
        .never_says("Warning");
}
