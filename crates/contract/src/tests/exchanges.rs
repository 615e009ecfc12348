use serde_json::{Value, json};

use super::{JSON, cluster};
use crate::{Contract, Exchange, Side};

const NONE: [&str; 0] = [];

fn exchange<'a>(line: &'a str, status: u16, request: &'a str, response: &'a str) -> Exchange<'a> {
    let (method, path_and_query) = line.split_once(' ').unwrap();
    Exchange {
        method,
        path_and_query,
        request_body: request.as_bytes(),
        status,
        content_type: Some(JSON),
        response_body: response.as_bytes(),
    }
}

fn findings(exchange: &Exchange<'_>, side: Side) -> Vec<String> {
    let differences = Contract::bundled().check(exchange).into_iter();
    let on_side = differences.filter(|difference| difference.side == side);
    let mut lines: Vec<_> = on_side
        .map(|d| format!("{}: {}", d.location, d.kind))
        .collect();
    lines.sort();
    lines
}

fn sent(line: &str, status: u16, body: &str) -> Vec<String> {
    findings(&exchange(line, status, body, ""), Side::Request)
}

fn answered(line: &str, status: u16, content_type: &str, body: &str) -> Vec<String> {
    let content_type = Some(content_type);
    findings(
        &Exchange {
            content_type,
            ..exchange(line, status, "", body)
        },
        Side::Response,
    )
}

#[test]
fn literal_segments_beat_parameters() {
    let id = |method, path| Contract::bundled().operation_id(method, path);
    assert_eq!(id("GET", "/buckets/regions"), Some("listBucketRegions"));
    assert_eq!(id("get", "/buckets/x8f2kq?a=/b"), Some("getBucket"));
    assert_eq!(id("GET", "/apps/source/status"), Some("getStagedSource"));
    assert_eq!(id("DELETE", "/buckets/regions"), None);
    assert_eq!(id("GET", "/buckets/"), None);
    assert_eq!(id("GET", "/api/buckets"), None);
}

#[test]
fn a_difference_names_its_operation_side_and_place() {
    let lines = |exchange| -> Vec<_> {
        Contract::bundled()
            .check(&exchange)
            .iter()
            .map(ToString::to_string)
            .collect()
    };
    let request = r#"{"cluster_name": "web", "cluster_version": "1.34"}"#;
    assert_eq!(
        lines(exchange(
            "POST /clusters",
            200,
            request,
            r#"{"hashed_id": "a"}"#
        )),
        NONE
    );
    assert_eq!(
        lines(exchange("POST /clusters", 200, request, "{}")),
        ["createCluster response $.hashed_id: required, but missing"]
    );
    assert_eq!(
        lines(exchange("PUT /clusters/x8f2kq/pause?key=x", 404, "", "")),
        ["request PUT /clusters/*/pause: unknown route"]
    );
}

#[test]
fn constraints_bind_only_a_request_that_was_accepted() {
    let body = r#"{"database_name": "postgres", "database_user": "Root", "service": "Oracle",
        "database_version": "", "ssl": "yes", "colour": 1}"#;
    assert_eq!(
        sent("POST /databases", 200, body),
        [
            "$.colour: not documented",
            "$.database_name: a reserved value",
            "$.database_plan: required, but missing",
            "$.database_user: does not match ^[a-z][a-z0-9_]*[a-z0-9]$",
            "$.database_version: must be at least 1 in length",
            r#"$.service: not one of "PostgreSQL", "MySQL", "MongoDB", "Redis""#,
            "$.ssl: expected a boolean, found a string",
        ]
    );
    assert_eq!(
        sent("POST /databases", 400, body),
        [
            "$.colour: not documented",
            "$.ssl: expected a boolean, found a string"
        ]
    );
}

#[test]
fn bounds_are_inclusive_and_count_characters() {
    let key = |label: String| {
        sent(
            "POST /bucket-keys",
            200,
            &json!({ "label": label }).to_string(),
        )
    };
    assert_eq!(key("é".repeat(64)), NONE);
    assert_eq!(
        key("é".repeat(65)),
        ["$.label: must be at most 64 in length"]
    );
    let port = |port: &str| {
        sent(
            "PUT /apps/a/settings",
            200,
            &format!(r#"{{"port": {port}}}"#),
        )
    };
    assert_eq!([port("1"), port("65535")].concat(), NONE);
    assert_eq!(port("0"), ["$.port: must be at least 1"]);
    assert_eq!(port("65536"), ["$.port: must be at most 65535"]);
    assert_eq!(port("1.5"), ["$.port: expected an integer, found a number"]);
    let rules = r#"{"rules": [{"allowed_origins": ["*"], "allowed_methods": []}]}"#;
    assert_eq!(
        sent("PUT /buckets/a/cors", 200, rules),
        ["$.rules[*].allowed_methods: must be at least 1 in length"]
    );
}

#[test]
fn names_follow_the_documented_rules() {
    for (line, field, good, bad) in [
        (
            "POST /buckets",
            "bucket_name",
            "a--b filemeta2",
            "xn--a a-s3alias filemeta ab -ab",
        ),
        (
            "POST /registry/projects",
            "name",
            "1-a library2",
            "a--b 1-2 library cloider-x",
        ),
    ] {
        let accepted = |name| sent(line, 200, &json!({ field: name }).to_string()).is_empty();
        good.split(' ')
            .for_each(|name| assert!(accepted(name), "{name}"));
        bad.split(' ')
            .for_each(|name| assert!(!accepted(name), "{name}"));
    }
}

#[test]
fn parameters_are_decoded_and_checked() {
    assert_eq!(
        sent(
            "GET /registry/projects/a/repositories?q=a%2Fb&page=2",
            200,
            ""
        ),
        NONE
    );
    assert_eq!(sent("GET /git/git%68ub/installations", 200, ""), NONE);
    assert_eq!(sent("GET /database/cert?id=12345", 200, ""), NONE);
    assert_eq!(
        sent("GET /dns-records/x", 404, ""),
        ["{record_id}: expected an integer, found a string"]
    );
    assert_eq!(
        sent(
            "GET /registry/projects/a/artifacts?page_size=101&sort=name",
            200,
            ""
        ),
        [
            "?page_size: must be at most 100",
            "?repository: required, but missing",
            "?sort: not documented"
        ]
    );
}

#[test]
fn a_body_is_present_where_it_is_due_and_nowhere_else() {
    assert_eq!(sent("DELETE /apps/a", 200, ""), NONE);
    assert_eq!(
        sent("POST /clusters", 200, ""),
        ["$: required, but missing"]
    );
    assert_eq!(
        sent("POST /clusters", 400, "{"),
        ["$: expected JSON, found something else"]
    );
    assert_eq!(
        sent("POST /clusters/a/pause", 200, "{}"),
        ["$: not documented"]
    );
    assert_eq!(answered("PUT /apps/a/git", 200, JSON, ""), NONE);
    assert_eq!(
        answered("PUT /apps/a/git", 200, JSON, "{}"),
        ["$: not documented"]
    );
    assert_eq!(
        answered("GET /clusters", 200, JSON, ""),
        ["$: required, but missing"]
    );
    assert_eq!(answered("GET /clusters/a/kubeconfig", 200, "", ""), NONE);
}

#[test]
fn null_is_allowed_only_where_documented() {
    assert_eq!(answered("GET /clusters/services", 200, JSON, "null"), NONE);
    assert_eq!(
        answered("GET /clusters", 200, JSON, "null"),
        ["$: expected an array, found null"]
    );
    assert_eq!(
        answered(
            "GET /whoami",
            200,
            JSON,
            r#"{"user": null, "role": "Owner", "token": null, "wallet": {"a": 1}}"#
        ),
        [
            "$.account: required, but missing",
            "$.user: expected an object, found null"
        ]
    );
}

#[test]
fn an_extended_object_has_the_fields_of_both_parts() {
    let staged = |body| answered("POST /apps/source/image", 200, JSON, body);
    assert_eq!(staged(r#"{"status": "Done", "token": "a"}"#), NONE);
    assert_eq!(
        staged("{}"),
        [
            "$.status: required, but missing",
            "$.token: required, but missing"
        ]
    );
}

#[test]
fn times_are_rfc_3339_and_a_repeated_fault_is_reported_once() {
    let mut object = cluster("a", "Ready");
    let list = |object: &Value| {
        answered(
            "GET /clusters",
            200,
            JSON,
            &json!([object, object]).to_string(),
        )
    };
    assert_eq!(list(&object), NONE);
    for time in [
        "2026-02-30T00:00:00Z",
        "2026-01-02 03:04:05Z",
        "2026-01-02T03:04:05",
        "",
    ] {
        object["created_at"] = time.into();
        assert_eq!(
            list(&object),
            ["$[*].created_at: not an RFC 3339 time"],
            "{time}"
        );
    }
}

#[test]
fn statuses_and_media_types_are_checked() {
    let status =
        |code, content_type, body| answered("GET /buckets/a/status", code, content_type, body);
    assert_eq!(status(200, "Text/Plain; charset=utf-8", "Ready\n"), NONE);
    assert_eq!(
        status(200, "text/plain", "Odd"),
        [r#"$: not one of "Creating", "Ready", "Terminating", "Failed""#]
    );
    assert_eq!(
        status(200, "text/html", "Ready"),
        ["$: the media type is not text/plain"]
    );
    assert_eq!(
        status(201, "text/plain", "Ready"),
        ["status: 201 is not documented"]
    );
    assert_eq!(
        status(302, "text/html", "Moved"),
        ["status: 302 is not documented"]
    );
    assert_eq!(status(404, "text/plain", "Not Found"), NONE);
    assert_eq!(status(503, "text/html", "<html>"), NONE);
    assert_eq!(status(429, "", ""), NONE);
    assert_eq!(
        status(400, JSON, r#"{"errors": {"_": ["No"]}, "data": null}"#),
        NONE
    );
    assert_eq!(
        status(400, JSON, r#"{"errors": {"key": "No"}}"#),
        ["$.errors.*: expected an array, found a string"]
    );
}

const SECRET: &str = "x8f2kq";

fn random_json(rng: &mut fastrand::Rng, depth: u8) -> Value {
    let keys = [
        SECRET,
        "errors",
        "rules",
        "status",
        "created_at",
        "name",
        "env_vars",
        "key",
    ];
    match rng.u8(..if depth == 0 { 3 } else { 7 }) {
        0 => Value::Null,
        1 => SECRET.into(),
        2 => 987_654_321.into(),
        3 => (0..2).map(|_| random_json(rng, depth - 1)).collect(),
        _ => (0..4)
            .map(|_| (rng.choice(keys).unwrap(), random_json(rng, depth - 1)))
            .collect(),
    }
}

#[test]
fn no_difference_repeats_a_value_from_the_exchange() {
    let contract = Contract::bundled();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut seen = 0;
    for operation in contract.operations.iter().cycle().take(2000) {
        let fill = |segment| crate::route::parameter(segment).map_or(segment, |_| SECRET);
        let path: Vec<_> = operation.path.split('/').map(fill).collect();
        let method = if rng.u8(..8) == 0 {
            SECRET
        } else {
            &operation.method
        };
        let line = format!("{method} {}?{SECRET}=1&page={SECRET}", path.join("/"));
        let [request, response] = [(); 2].map(|()| random_json(&mut rng, 3).to_string());
        let exchange = Exchange {
            content_type: rng.choice([JSON, JSON, "text/plain", SECRET]),
            ..exchange(&line, rng.choice([200, 400]).unwrap(), &request, &response)
        };
        for difference in contract.check(&exchange) {
            let text = format!("{difference} {difference:?}").to_lowercase();
            assert!(
                !text.contains(SECRET) && !text.contains("987654321"),
                "{text}"
            );
            seen += 1;
        }
    }
    assert!(seen > 2000);
}
