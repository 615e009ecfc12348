//! Validation and plans without an API.

use serde_json::{Value as Json, json};

use super::*;
use crate::generated::resources::*;
use crate::spec::{Role, View};
use crate::testing::{UNKNOWN, assert_has, value};
use crate::values::merged;

/// Plans `config` over a state that is `prior`.
async fn planned(resource: &'static Resource, prior: &Json, config: &Json) -> PlanResponse {
    let request = PlanRequest {
        prior_state: value(prior),
        proposed_new_state: merged(&value(prior), &value(config)),
        config: value(config),
        ..PlanRequest::default()
    };
    plan(resource, None, true, &request).await
}

#[tokio::test]
async fn a_create_has_its_defaults_and_leaves_the_rest_unknown() {
    let cases = [
        (
            &BUCKET,
            json!({"name": "site"}),
            json!({"id": UNKNOWN, "public": false, "region": UNKNOWN, "index_document": "index.html"}),
        ),
        (
            &DATABASE,
            json!({"name": "main", "engine": "mysql"}),
            json!({"plan": "hobby", "trusted_sources": ["*"], "version": UNKNOWN}),
        ),
        (
            &TARGET,
            json!({"domain": "a.example", "app_id": "a", "path": "/api"}),
            json!({"target_path": "/api", "loadbalancer_ip": null}),
        ),
        (
            &REGISTRY_RETENTION,
            json!({"registry_id": "r", "schedule": "daily"}),
            json!({"schedule_hour": 0, "schedule_weekday": null}),
        ),
        (
            &REGISTRY_RETENTION,
            json!({"registry_id": "r", "schedule": UNKNOWN}),
            json!({"schedule_hour": UNKNOWN}),
        ),
    ];
    for (resource, config, expected) in cases {
        let plan = planned(resource, &Json::Null, &config).await;
        assert_has(&plan.planned_state, &expected, &config);
    }
}

#[tokio::test]
async fn an_update_makes_unknown_only_what_it_can_move() {
    let prior = json!({
        "id": "7", "domain": "a.example", "type": "CNAME", "name": "www", "ttl": 60,
        "values": ["b.example"], "created_at": "then", "updated_at": "then",
    });
    let cases = [
        (
            json!({"name": "WWW", "values": ["B.example."]}),
            json!({"name": "www", "values": ["b.example"], "updated_at": "then"}),
        ),
        (
            json!({"ttl": 300}),
            json!({"id": "7", "ttl": 300, "created_at": "then", "updated_at": UNKNOWN}),
        ),
        (
            json!({"values": UNKNOWN}),
            json!({"values": UNKNOWN, "updated_at": UNKNOWN}),
        ),
    ];
    let unchanged = json!({"domain": "a.example", "type": "CNAME", "name": "www", "ttl": 60, "values": ["b.example"]});
    for (edit, expected) in cases {
        let mut config = unchanged.clone();
        (config.as_object_mut().unwrap()).extend(edit.as_object().unwrap().clone());
        let plan = planned(&DNS_RECORD, &prior, &config).await;
        assert_has(&plan.planned_state, &expected, &edit);
        assert_eq!(plan.requires_replace, [], "{edit}");
    }
}

#[tokio::test]
async fn a_fixed_argument_replaces_unless_it_is_unset_or_protected() {
    let cases: [(_, _, &[&str], _); 4] = [
        (false, json!({"name": "main"}), &[], None),
        (false, json!({"name": "main", "paused": true}), &[], None),
        (false, json!({"name": "other"}), &["name"], Some(false)),
        (true, json!({"name": "other"}), &["name"], Some(true)),
    ];
    for (is_protected, config, replacing, is_error) in cases {
        let prior = json!({
            "id": "c", "name": "main", "version": "1.30", "is_ha": false, "paused": false,
            "deletion_protection": is_protected,
        });
        let plan = planned(&CLUSTER, &prior, &config).await;
        let paths: Vec<_> = replacing.iter().copied().map(Path::attribute).collect();
        assert_eq!(plan.requires_replace, paths, "{config}");
        assert_eq!(
            plan.diagnostics.0.first().map(Diagnostic::is_error),
            is_error,
            "{config}"
        );
    }
}

#[test]
fn only_the_steps_of_changed_arguments_are_due() {
    let prior = json!({"public": true, "website": true, "versioning": false});
    let cases: [(_, &[&str], &[&str]); 4] = [
        (json!({}), &[], &[]),
        (json!({}), &["versioning"], &["setBucketVersioning"]),
        (json!({"versioning": true}), &[], &["setBucketVersioning"]),
        (
            json!({"public": false, "website": false}),
            &[],
            &["setBucketWebsite", "setBucketVisibility"],
        ),
    ];
    for (edit, unfinished, expected) in cases {
        let (before, mut private) = (value(&prior), Private::default());
        private
            .unfinished
            .extend(unfinished.iter().map(ToString::to_string));
        let after = merged(&before, &value(&edit));
        let context = Context::of(&BUCKET, &after).changing(&before, &after);
        let due = due_steps(context, &private);
        let due: Vec<_> = due.iter().map(|step| step.write.id()).collect();
        assert_eq!(due, expected, "{edit} {unfinished:?}");
    }
}

#[test]
fn validation_refuses_what_no_api_could_take() {
    let cases = [
        (
            &BUCKET,
            json!({"name": "site", "website": true}),
            Some("`website` needs `public = true`"),
        ),
        (
            &BUCKET,
            json!({"name": "site", "website": true, "public": UNKNOWN}),
            None,
        ),
        (
            &DATABASE,
            json!({"name": "main", "engine": "oracle"}),
            Some("postgresql"),
        ),
        (
            &CLUSTER,
            json!({"name": "main", "timeouts": {"create": "soon"}}),
            Some("is not a duration"),
        ),
        (
            &TARGET,
            json!({"domain": "a.example"}),
            Some("Set one of `app_id`"),
        ),
        (
            &TARGET,
            json!({"domain": "a.example", "app_id": "a", "port": 80}),
            Some("`port` cannot be used with `app_id`"),
        ),
        (
            &TARGET,
            json!({"domain": "a.example", "app_id": UNKNOWN}),
            None,
        ),
    ];
    for (resource, config, expected) in cases {
        let mut views = View::all().filter(|view| view.role == Role::Resource);
        let view = views
            .find(|view| view.resource.name == resource.name)
            .unwrap();
        let found = validate::validate(view, &value(&config)).0;
        let first = found.first().map(|error| &error.detail);
        assert_eq!(first.is_some(), expected.is_some(), "{config}: {first:?}");
        assert!(
            first
                .zip(expected)
                .is_none_or(|(first, part)| first.contains(part)),
            "{config}: {first:?}"
        );
    }
}
