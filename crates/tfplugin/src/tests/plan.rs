use serde_json::{Value as Json, json};

use super::stub::block;
use super::value;
use crate::plan::{check_applied, check_plan, proposed_new_state};

#[test]
fn a_proposal_keeps_only_what_was_computed() {
    let members = json!([{"id": "1", "name": "a"}, {"id": "2", "name": "b"}]);
    for (prior, config, expected) in [
        (json!(null), json!({"name": "?"}), json!({"name": "?"})),
        (json!({"id": "1"}), json!(null), json!(null)),
        (
            json!({"id": "1", "name": "a", "size": 2}),
            json!({}),
            json!({"id": "1", "size": 2}),
        ),
        (json!({"size": 2}), json!({"size": 3}), json!({"size": 3})),
        (
            json!({"rule": [{"id": "1"}]}),
            json!({"rule": [{"name": "a"}, {}]}),
            json!({"rule": [{"id": "1", "name": "a"}, {}]}),
        ),
        (
            json!({"members": members}),
            json!({"members": [{"name": "b"}, {"name": "c"}]}),
            json!({"members": [{"id": "2", "name": "b"}, {"name": "c"}]}),
        ),
        (json!({"members": members}), json!({}), json!({})),
        (
            json!({"members": [{"id": "1"}]}),
            json!({}),
            json!({"members": [{"id": "1"}]}),
        ),
    ] {
        let (prior, config) = (value(prior), value(config));
        let proposed = proposed_new_state(&block(), &prior, &config);
        assert_eq!(Ok(&proposed), block().conform(value(expected)).as_ref());
        assert_eq!(check_plan(&block(), &prior, &config, &proposed), [""; 0]);
    }
}

#[test]
fn a_plan_must_follow_the_configuration() {
    let prior = value(json!({"name": "old"}));
    let check = |config: Json, planned: Json| {
        check_plan(&block(), &prior, &value(config), &value(planned)).join("; ")
    };
    assert_eq!(check(json!({"name": "OLD"}), json!({"name": "old"})), "");
    assert_eq!(
        check(json!({"token": "t"}), json!({"id": "?", "size": 1})),
        ""
    );
    for (config, planned, violation) in [
        (
            json!({}),
            json!(null),
            "the resource: configured, but planned as absent",
        ),
        (
            json!({}),
            json!({"name": "old"}),
            "name: planned as \"old\", but neither",
        ),
        (
            json!({"size": 1}),
            json!({"size": "?"}),
            "size: planned as unknown, but configured as 1",
        ),
        (
            json!({"size": "?"}),
            json!({"size": 1}),
            "size: planned as 1, but configured as unknown",
        ),
        (json!({}), json!({"size": "x"}), "`size` must be a number"),
        (
            json!({"password": "a"}),
            json!({"password": "b"}),
            "password: planned as a sensitive value",
        ),
        (
            json!({"rule": [{}]}),
            json!({}),
            "rule: the planned elements",
        ),
        (
            json!({"rule": [{}]}),
            json!({"rule": [{"name": "a"}]}),
            "rule[0].name: planned",
        ),
        (
            json!({"members": [{}]}),
            json!({"members": []}),
            "members: the planned elements",
        ),
    ] {
        let found = check(config, planned);
        assert!(found.starts_with(violation), "{found}");
    }
}

#[test]
fn an_apply_must_follow_the_plan() {
    let check = |planned: Json, applied: Json| {
        check_applied(&block(), &value(planned), &value(applied)).join("; ")
    };
    let members = json!({"members": [{"id": "?", "name": "a"}, {"id": "?", "name": "b"}]});
    let known = json!({"members": [{"id": "2", "name": "a"}, {"id": "1", "name": "b"}]});
    assert_eq!(check(members.clone(), known), "");
    assert_eq!(
        check(json!({"id": "?", "size": "?"}), json!({"id": "1"})),
        ""
    );
    for (planned, applied, violation) in [
        (json!({}), json!(null), "the resource: planned as present"),
        (json!({"id": "?"}), json!({"id": "?"}), "id: still unknown"),
        (
            json!({}),
            json!({"size": 1}),
            "size: planned as null, but applied as 1",
        ),
        (
            json!({"password": "a"}),
            json!({}),
            "password: planned as a sensitive value",
        ),
        (
            json!({"rule": [{"id": "1"}]}),
            json!({"rule": [{"id": "2"}]}),
            "rule[0].id: planned",
        ),
        (
            members,
            json!({"members": [{"id": "1", "name": "a"}]}),
            "members: planned",
        ),
    ] {
        let found = check(planned, applied);
        assert!(found.starts_with(violation), "{found}");
    }
}
