//! The generated glue and the functions under it, from values to requests and from answers back.

use serde_json::{Value as Json, json};

use super::*;
use crate::api::Answer;
use crate::generated::client::types;
use crate::generated::resources::*;
use crate::spec::{Allowed, Constant, Outcome, Step};
use crate::testing::{UNKNOWN, answer, assert_has, told, value, with_answers};

fn step(resource: &Resource, id: &str) -> &'static Step {
    let mut steps = resource.create.iter().chain(resource.update);
    steps.find(|step| step.write.id() == id).expect(id)
}

fn request(resource: &'static Resource, id: &str, values: &Json) -> (Outcome, Vec<&'static str>) {
    let options = json!({"database_plans": ["Hobby", "Plus"]});
    let clusters = json!([{"hashed_id": "c1", "cluster_name": "main"}]);
    let answers = [
        ("getOptions", answer::<types::Options>(options)),
        (
            "listClusters",
            answer::<Option<Vec<types::Cluster>>>(clusters),
        ),
    ];
    let values = value(values);
    let context = Context::of(resource, &values).changing(&Value::Null, &values);
    with_answers(context, &answers, |context| {
        Ok(step(resource, id).write.build(context)?.api_form())
    })
}

#[test]
fn values_become_requests() {
    let cases = [
        (
            &DNS_RECORD,
            "createDnsRecord",
            json!({"domain": "a.example", "type": "A", "name": "", "ttl": 60, "values": ["192.0.2.1", "192.0.2.2"]}),
            json!({"record_type": "A", "record_name": "", "ttl": 60, "record_value": "192.0.2.1\n192.0.2.2"}),
        ),
        (
            &BUCKET_KEY,
            "updateBucketKey",
            json!({"id": "k", "label": "ci", "all_buckets": false, "buckets": ["b"], "read_only": true}),
            json!({"label": "ci", "all_buckets": false, "buckets": ["b"], "read_only": true}),
        ),
        // An attribute that does not apply is left out, where one that is unset is sent as zero.
        (
            &BUCKET_KEY,
            "updateBucketKey",
            json!({"id": "k", "label": "ci", "all_buckets": true}),
            json!({"label": "ci", "all_buckets": true, "read_only": false}),
        ),
        (
            &DATABASE,
            "resizeDatabase",
            json!({"id": "d", "plan": "plus"}),
            json!({"database_plan": "Plus"}),
        ),
        (
            &REGISTRY_IMMUTABILITY_RULE,
            "createImmutabilityRule",
            json!({"registry_id": "r", "repositories": {"match": "matching", "patterns": ["a"]}, "tags": {"match": "excluding", "patterns": ["b"]}}),
            json!({"disabled": false, "repositories": {"match": "matching", "patterns": ["a"]}, "tags": {"match": "excluding", "patterns": ["b"]}}),
        ),
    ];
    for (resource, id, values, expected) in cases {
        let (sent, _) = request(resource, id, &values);
        assert_eq!(sent.ok(), Some(value(&expected)), "{id} of {values}");
    }
}

#[test]
fn a_field_takes_the_first_attribute_that_is_set_and_the_kind_that_applies() {
    let cases = [
        (
            json!({"domain": "A.Example.", "cluster_id": "c1", "loadbalancer": "web/front"}),
            json!({"domain_name": "a.example", "target_type": "LoadBalancer", "namespace": "web", "service": "front", "cluster_name": "main", "port": null}),
        ),
        (
            json!({"domain": "a.example", "cluster_id": "c1", "namespace": "n", "service": "s", "port": 80}),
            json!({"target_type": "Cluster", "namespace": "n", "service": "s", "port": 80, "app_id": null}),
        ),
    ];
    for (values, expected) in cases {
        let (sent, _) = request(&TARGET, "createTarget", &values);
        assert_has(&sent.ok().unwrap(), &expected, &values);
    }
}

#[test]
fn a_request_reads_only_the_answers_that_its_values_need() {
    let cases: [(_, &[&str]); 3] = [
        (json!(["*"]), &[]),
        (json!(["192.0.2.0/24"]), &[]),
        (json!(["cluster:c1"]), &["listClusters"]),
    ];
    for (sources, expected) in cases {
        let values = json!({"id": "d", "trusted_sources": sources});
        let (sent, asked) = request(&DATABASE, "setDatabaseTrustedSources", &values);
        assert_eq!((&*told(&sent), &*asked), ("ok", expected), "{values}");
    }
}

#[test]
fn a_value_that_its_field_cannot_hold_is_named() {
    for ttl in [json!(1.5), json!(null), json!(UNKNOWN)] {
        let values = json!({"domain": "a.example", "type": "A", "values": ["x"], "ttl": ttl});
        let (sent, _) = request(&DNS_RECORD, "createDnsRecord", &values);
        let expected = if ttl.is_number() {
            "unsendable ttl"
        } else {
            "ok"
        };
        assert_eq!(told(&sent), expected, "{ttl}");
    }
}

#[test]
fn answers_become_values() {
    let cases: [(&Resource, Answer, Json); 5] = [
        (
            &CLUSTER,
            answer::<Option<Vec<types::Cluster>>>(
                json!([{"hashed_id": "c", "cluster_name": "n", "cluster_label": "", "status": "Pausing", "created_at": "2026-01-02T05:04:05.678+02:00"}]),
            ),
            json!({"id": "c", "name": "n", "label": null, "is_ha": false, "paused": true, "created_at": "2026-01-02T03:04:05Z"}),
        ),
        (
            &DNS_RECORD,
            answer::<Option<Vec<types::DnsRecord>>>(
                json!([{"id": 7, "record_name": "", "record_value": "a\nb", "updated_at": "0001-01-01T00:00:00Z"}]),
            ),
            json!({"id": "7", "name": "", "values": ["a", "b"], "updated_at": null}),
        ),
        (
            &BUCKET_KEY,
            answer::<Option<Vec<types::BucketKey>>>(
                json!([{"hashed_id": "k", "all_buckets": false, "buckets": ["b", "a", "b"]}]),
            ),
            json!({"buckets": ["a", "b"]}),
        ),
        (
            &BUCKET_KEY,
            answer::<Option<Vec<types::BucketKey>>>(
                json!([{"hashed_id": "k", "all_buckets": true, "buckets": ["a"]}]),
            ),
            json!({"buckets": null}),
        ),
        (
            &TARGET,
            answer::<Option<Vec<types::Target>>>(
                json!([{"hashed_id": "t", "target_type": "LoadBalancer", "cluster_id": "c", "namespace": "web", "service": "front", "port": 80}]),
            ),
            json!({"loadbalancer": "web/front", "cluster_id": "c", "namespace": null, "service": null, "port": null}),
        ),
    ];
    for (resource, answer, expected) in cases {
        let object = &resource.list.unwrap().map(&answer).objects[0];
        let values = response::from_object(resource, object, &Value::Null);
        assert_has(&values, &expected, &json!(resource.name));
    }
}

#[test]
fn a_setting_exists_only_while_its_field_is_filled() {
    let listed = json!([{"hashed_id": "a", "policy": "{}"}, {"hashed_id": "b", "policy": ""}]);
    let listing = (BUCKET_POLICY.list.unwrap()).map(&answer::<Option<Vec<types::Bucket>>>(listed));
    let exists = |id| BUCKET_POLICY.exists(listing.find(id).unwrap().unwrap());
    assert_eq!((exists("a"), exists("b")), (true, false));
}

#[test]
fn state_keeps_its_own_spelling_of_what_means_the_same() {
    let cases = [
        (
            json!(["B.example.", "a.example"]),
            json!(["a.example", "b.example"]),
            json!(["B.example.", "a.example"]),
        ),
        (
            json!(["B.example."]),
            json!(["b.example", "c.example"]),
            json!(["B.example.", "c.example"]),
        ),
        (json!(null), json!(["b.example"]), json!(["b.example"])),
    ];
    for (kept, read, expected) in cases {
        let record = |values: &Json| value(&json!({"type": "NS", "values": values}));
        let state = response::settle(&DNS_RECORD, &record(&read), &record(&kept));
        assert_eq!(*state.get("values"), value(&expected), "{kept} {read}");
    }
}

#[test]
fn a_condition_is_open_only_while_an_unknown_value_could_decide_it() {
    const CONDITION: crate::spec::Condition = &[
        ("mode", &[Allowed::Unset, Allowed::Is(Constant::Text("a"))]),
        ("size", &[Allowed::Set]),
    ];
    let cases = [
        (json!({"mode": "a", "size": 0}), Some(true)),
        (json!({"mode": "", "size": 1}), Some(true)),
        (json!({"mode": "b", "size": 1}), Some(false)),
        (json!({"mode": "a", "size": []}), Some(false)),
        (json!({"mode": UNKNOWN, "size": 1}), None),
        (json!({"mode": UNKNOWN}), Some(false)),
    ];
    for (values, expected) in cases {
        assert_eq!(
            condition::holds(CONDITION, &value(&values)),
            expected,
            "{values}"
        );
    }
    assert_eq!(
        condition::in_words(CONDITION),
        r#"`mode` is unset or "a" and `size` is set"#
    );
}
