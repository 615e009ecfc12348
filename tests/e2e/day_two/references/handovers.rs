//! Two resources swap what only one object can have.

use serde_json::json;

use crate::e2e::apps::image_app;
use crate::e2e::dashboard::Dashboard;
use crate::e2e::support::*;

fn named(first: &str, second: &str) -> String {
    let route = |address, name: &str| {
        let path = format!("path = \"/{name}\"");
        let fixed = [
            "domain = cloider_domain.free.name",
            "app_id = cloider_app.api.id",
        ];
        resource(address, &[fixed[0], fixed[1], &path])
    };
    domain(&[])
        + &record("cloider_dns_record.a", "A", first, &["203.0.113.1"])
        + &record("cloider_dns_record.b", "A", second, &["203.0.113.2"])
        + &image_app("")
        + &resource("cloider_domain.free", &[r#"name = "shop.cloider.app""#])
        + &route("cloider_target.a", first)
        + &route("cloider_target.b", second)
}

#[test]
fn a_swap_is_told_the_two_steps_that_work() {
    let project = project();
    project.applies(named("blue", "green"));
    let failed = project.write(named("green", "blue")).apply();
    failed
        .fails()
        .says("Two DNS records trade places in this plan")
        .says("Two targets trade places in this plan");
    let advice = "If two resources are to swap places: Do it in two steps";
    assert_eq!(failed.text().matches(advice).count(), 4, "{failed}");

    project
        .applies(named("spare", "other"))
        .never_says("Warning");
    project
        .applies(named("green", "blue"))
        .never_says("Warning");
    let id = project.id("cloider_dns_record.a");
    assert_has(
        &Dashboard(&project).get(&format!("/dns-records/{id}")),
        json!({ "record_name": "green", "record_value": "203.0.113.1" }),
    );
}

#[test]
fn two_resources_for_one_name_are_told_to_share_their_values() {
    let spf = domain(&[]) + &record(RECORD, "TXT", "", &["v=spf1 -all"]);
    let project = project();
    project.applies(&spf);
    let second = record("cloider_dns_record.proof", "TXT", "", &["proof=1"]);
    (project.write(spf + &second).apply().fails())
        .says("put both in one resource's `values`")
        .never_says("remove one of the two");
}
