use serde_json::{Value as Json, json};
use tfplugin::Value;

use super::database::firewall::trusted_sources;
use super::*;
use crate::generated::resources::APP;
use crate::spec::{Context, Halt, Outcome, Pair, Verdict, to_value};
use crate::testing::{UNKNOWN, told, typed, value};
use crate::values::inputs::Api;

/// Runs a function on configured values, over a prior state.
fn run<T>(prior: &Json, values: &Json, function: impl FnOnce(Context) -> T) -> T {
    let (prior, values) = (value(prior), value(values));
    function(Context::of(&APP, &values).changing(&prior, &values))
}

fn api<T: serde::de::DeserializeOwned>(json: Json) -> Api<T> {
    Api(Ok(typed(json)))
}

type Derive = fn(Context) -> Outcome;

#[test]
fn values_are_derived() {
    let lower: Derive = |c| choices::lower(c.input("a"), c.input("b"));
    let look_up: Derive = |c| choices::look_up(c.input("a"), c.input("b"), c.input("c"));
    let days: Derive = |c| registry::days_between(c.input("a"), c.input("b"));
    let domain_type: Derive = |c| dns::domain_type(c.input("a"), c.input("b"));
    let folder: Derive = |c| bucket::folder_of(c.input("a"));
    let media_type: Derive = |c| bucket::guessed_content_type(c.input("a"));
    let plans = json!(["S", "M", "L"]);
    let cases = [
        (lower, json!({"a": "s", "b": plans}), json!(true)),
        (lower, json!({"a": "l", "b": plans}), json!(false)),
        (lower, json!({"a": "unranked", "b": plans}), json!(false)),
        (
            look_up,
            json!({"a": "Y", "b": ["x", "y"], "c": [1, 2]}),
            json!(2),
        ),
        (look_up, json!({"b": UNKNOWN}), json!(null)),
        (
            days,
            json!({"a": "2026-01-01T00:00:02Z", "b": "2026-01-31T00:00:00Z"}),
            json!(30),
        ),
        (days, json!({"a": "2026-01-01T00:00:00Z"}), json!(0)),
        (
            domain_type,
            json!({"a": "A.Free.Example.", "b": ["free.example"]}),
            json!("Subdomain"),
        ),
        (
            domain_type,
            json!({"a": "notfree.example", "b": ["free.example"]}),
            json!("CustomDomain"),
        ),
        (folder, json!({"a": "a/b/c.txt"}), json!("a/b/")),
        (folder, json!({"a": "c.txt"}), json!("")),
        (media_type, json!({"a": "INDEX.HTML"}), json!("text/html")),
        (
            media_type,
            json!({"a": "data"}),
            json!("application/octet-stream"),
        ),
    ];
    for (function, inputs, expected) in cases {
        let derived = run(&json!({"a": "m"}), &inputs, function);
        assert_eq!(derived.ok(), Some(value(&expected)), "{inputs}");
    }
}

#[test]
fn only_a_number_that_is_known_to_be_smaller_shrinks() {
    let shrinks: Derive = |c| choices::shrinks(c.input("a"));
    for (old, new, expected) in [
        (json!(10), json!(9), Some(true)),
        (json!(10), json!(9.5), Some(true)),
        (json!(10), json!(100), Some(false)),
        (json!(null), json!(1), Some(false)),
        (json!(10), json!(UNKNOWN), None),
    ] {
        let verdict = run(&json!({ "a": old }), &json!({ "a": new }), shrinks);
        assert_eq!(verdict.ok(), expected.map(Value::from), "{old} to {new}");
    }
}

#[test]
fn checks_object_only_to_what_is_known_to_be_wrong() {
    type Check = fn(Context) -> Verdict;
    let either: Check = |c| arguments::either(c.input("a"), c.input("b"));
    let scope: Check = |c| arguments::scope(c.input("a"), c.input("b"));
    let offered: Check = |c| choices::offered(c.input("a"), c.input("b"));
    let variables: Check = |c| app::valid_variables(c.input("a"), c.input("b"), c.input("c"));
    let sources: Check = |c| database::firewall::valid_trusted_sources(c.input("a"));
    let cases = [
        (either, json!({"a": "x"}), "ok"),
        (
            either,
            json!({"a": "x", "b": "y"}),
            "Set exactly one of `a` and `b`",
        ),
        (either, json!({}), "Set exactly one of `a` and `b`"),
        (either, json!({"a": "x", "b": UNKNOWN}), UNKNOWN),
        (scope, json!({"a": true, "b": ["x"]}), "Conflicting scope"),
        (scope, json!({"a": false, "b": []}), "Missing scope"),
        (offered, json!({"a": "plus", "b": ["Plus"]}), "ok"),
        (
            offered,
            json!({"a": "huge", "b": ["Plus"]}),
            "must be one of: plus",
        ),
        (
            variables,
            json!({"a": {"A": "1"}, "b": {"B": UNKNOWN}}),
            "ok",
        ),
        (
            variables,
            json!({"a": {"A": "1"}, "c": {"A": "2"}}),
            "in both `a` and `c`",
        ),
        (
            variables,
            json!({"a": {"1A": "1"}}),
            "Invalid variable name",
        ),
        (sources, json!({"a": ["192.0.2.0/24", "app:x"]}), "ok"),
        (
            sources,
            json!({"a": ["192.0.2.7/24"]}),
            "Write 192.0.2.0/24",
        ),
        (sources, json!({"a": ["*", "app:x"]}), "must stand alone"),
    ];
    for (check, inputs, expected) in cases {
        let verdict = told(&run(&Json::Null, &inputs, check));
        let fits = verdict == expected || expected != "ok" && verdict.contains(expected);
        assert!(fits, "{inputs}: {verdict}");
    }
}

#[test]
fn spellings_compare_by_meaning() {
    type Compare = fn(Pair) -> Outcome<bool>;
    let cases: [(Compare, _, _, _); 7] = [
        (app::same_image, "nginx", "docker.io/library/nginx", true),
        (app::same_image, "nginx", "registry.example/nginx", false),
        (target::same_path, "/api/", "/api", true),
        (target::same_path, "/api", "/API", false),
        (
            bucket::same_policy,
            r#"{"Action":["S3:Get"],"Principal":"*"}"#,
            r#"{"Principal":{"AWS":["*"]},"Action":"s3:get"}"#,
            true,
        ),
        (
            bucket::same_policy,
            r#"{"Resource":"A"}"#,
            r#"{"Resource":"a"}"#,
            false,
        ),
        (bucket::same_policy, "{", "{ ", false),
    ];
    for (compare, ours, theirs, expected) in cases {
        let pair = Pair {
            ours,
            theirs,
            from_api: true,
        };
        assert_eq!(compare(pair).ok(), Some(expected), "{ours} {theirs}");
    }
}

#[test]
fn a_connection_uri_suits_its_engine_and_escapes_its_parts() {
    let cases = [
        (
            "postgresql",
            true,
            json!("p@ss/w"),
            json!("postgresql://u:p%40ss%2Fw@h:5/db?sslmode=require"),
        ),
        (
            "mongodb",
            false,
            json!("p"),
            json!("mongodb://u:p@h:5/db?directConnection=true"),
        ),
        ("redis", true, json!("p"), json!("rediss://u:p@h:5/0")),
        ("mysql", true, json!(null), json!(null)),
    ];
    for (engine, ssl, password, expected) in cases {
        let values = json!({"engine": engine, "user": "u", "password": password, "host": "h", "port": 5, "name": "db", "ssl": ssl});
        let uri = run(&Json::Null, &values, |c| {
            let [engine, user, password, host, port, name, ssl] =
                ["engine", "user", "password", "host", "port", "name", "ssl"]
                    .map(|name| c.input(name));
            database::connection_uri(engine, user, password, host, port, name, ssl)
        });
        assert_eq!(uri.ok(), Some(value(&expected)), "{engine}");
    }
}

#[test]
fn a_secret_variable_is_sent_as_secret_and_read_only_where_state_holds_it() {
    let stored = json!([
        {"key": "PLAIN", "value": "1", "secret": false},
        {"key": "HELD", "secret": true},
        {"key": "WRITE_ONLY", "secret": true},
    ]);
    let prior = json!({"env": {"PLAIN": "1"}, "secret_env": {"HELD": "old"}});
    let list: Vec<_> = typed(stored.clone());
    assert_eq!(
        app::plain_variables::from_api(&list),
        value(&json!({"PLAIN": "1"}))
    );
    let read = run(&prior, &prior, |c| {
        app::secret_variables::from_api(&list, c.input("secret_env"))
    });
    assert_eq!(read, value(&json!({"HELD": "old"})));

    let cases = [
        (
            json!({"secret_env": {"HELD": "new"}}),
            json!([{"key": "HELD", "value": "new", "secret": true}, {"key": "WRITE_ONLY", "value": null, "secret": true}]),
        ),
        (
            json!({"env": {"PLAIN": "2"}}),
            json!([{"key": "PLAIN", "value": "2", "secret": false}, {"key": "WRITE_ONLY", "value": null, "secret": true}]),
        ),
        (
            json!({"secret_env_wo": {"OTHER": "x"}, "secret_env_wo_version": 2}),
            json!([{"key": "OTHER", "value": "x", "secret": true}]),
        ),
    ];
    for (values, expected) in cases {
        let sent = run(&prior, &values, |c| {
            let [plain, sensitive, write_only] =
                ["env", "secret_env", "secret_env_wo"].map(|name| c.input(name));
            app::variables(plain, sensitive, write_only, api(stored.clone()))
        });
        assert_eq!(
            sent.ok().map(|list| to_value(&list)),
            Some(value(&expected)),
            "{values}"
        );
    }
}

#[test]
fn trusted_sources_go_to_the_api_and_come_back() {
    let joined = json!([{"type": "App", "code": "a1", "name": "api"}]);
    let cases = [
        (
            json!(["*"]),
            json!([{"type": "Anywhere", "code": "*", "name": "Allow Everything"}]),
        ),
        (
            json!(["cluster:c1"]),
            json!([{"type": "Cluster", "code": "c1", "name": "main"}]),
        ),
        (json!(["app-name:api"]), joined.clone()),
        (json!(["app-name:later"]), json!([])),
    ];
    for (sources, entries) in cases {
        let (sent, read) = run(&Json::Null, &json!({"own": sources}), |c| {
            let clusters = api(json!([{"hashed_id": "c1", "cluster_name": "main"}]));
            let (own, apps) = (c.input("own"), Api(Err(Halt::Unknown)));
            let sent =
                trusted_sources::to_api(&value(&sources), own, clusters, apps, api(joined.clone()));
            let shown: Vec<_> = typed(entries.clone());
            (
                sent.ok().map(|sent| to_value(&sent)),
                trusted_sources::from_api(&shown, own),
            )
        });
        assert_eq!(sent, Some::<Value>(value(&entries)), "{sources}");
        assert_eq!(read, value(&sources));
    }
}
