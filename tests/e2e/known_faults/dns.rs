//! The API respells records, and may overwrite one with another.

use harness::Action;
use serde_json::json;

use crate::e2e::support::*;

#[test]
fn respelt_values_plan_nothing_and_real_changes_still_show() {
    let project = project_reading(|readings| readings.respell_dns = true);
    let long = format!("v=DKIM1; p={}", "k".repeat(389));
    let records = [
        (
            "mx",
            "MX",
            vec!["20 MAIL.Example.COM", "10 backup.example.com."],
        ),
        ("cname", "CNAME", vec!["app.example.com."]),
        ("caa", "CAA", vec![r#"0 iodef "mailto:ops@example.com""#]),
        ("long", "TXT", vec![&long]),
        ("short", "TXT", vec!["Hello"]),
        ("ipv6", "AAAA", vec!["2001:db8:0:0:0:0:0:1"]),
    ];
    let address = |name| format!("cloider_dns_record.{name}");
    let blocks = records
        .iter()
        .map(|(name, kind, values)| record(&address(name), kind, name, values));
    let hcl = domain(&[]) + &blocks.collect::<String>();
    project.converges(&hcl);

    project.refresh().succeeds();
    let stored = project.listed("/domains/example.com/dns-records", "record_value");
    for (name, _, values) in &records {
        assert_eq!(project.resource(&address(name))["values"], json!(values));
        let is_verbatim = stored.contains(&json!(values.join("\n")));
        assert_eq!(
            is_verbatim,
            ["caa", "short"].contains(name),
            "{name} in {stored:?}"
        );
    }

    let changed = hcl.replace("Hello", "hello").replace("kk\"", "kj\"");
    let plan = project.write(changed).plan();
    let updates =
        ["cloider_dns_record.long", "cloider_dns_record.short"].map(|it| (it, Action::Update));
    assert_eq!(plan.actions(), updates.into());
}

#[test]
fn domains_and_names_keep_their_configured_spelling() {
    let project = project_reading(|readings| readings.respell_dns = true);
    let records = domain(&[]) + &record(RECORD, "A", "WWW", &["192.0.2.9", "192.0.2.1"]);
    let hcl = records + &cluster(&[]) + &target(&[SERVICE, "port = 80"]);
    let shouted = |hcl: String, name| hcl.replace(name, &format!(r#""${{upper({name})}}.""#));
    let hcl = shouted(
        shouted(hcl, "cloider_domain.main.name"),
        "cloider_domain.free.name",
    );
    project.converges(hcl);
    assert_has(
        &project.resource(RECORD),
        json!({ "domain": "EXAMPLE.COM.", "name": "WWW" }),
    );
    assert_eq!(project.resource(TARGET)["domain"], "SHOP.CLOIDER.APP.");
}

#[test]
fn a_timestamp_that_an_update_moves_is_planned_unknown() {
    let project = project();
    let hcl = domain(&[]) + &record(RECORD, "A", "www", &["192.0.2.1"]);
    project.applies(&hcl);
    let before = project.resource(RECORD);
    project.sandbox().advance(FOREVER);

    let plan = project.write(hcl.replace("ttl = 300", "ttl = 600")).plan();
    assert!(plan.is_unknown(RECORD, "updated_at") && !plan.is_unknown(RECORD, "id"));
    plan.apply().succeeds();
    assert_ne!(project.resource(RECORD)["updated_at"], before["updated_at"]);
    project.assert_empty_plan();
}

#[test]
fn a_second_record_of_one_type_and_name_is_refused_with_the_id_to_import() {
    let project = project_reading(|readings| readings.duplicate_dns_overwrites = true);
    let twins = [
        ("cloider_dns_record.a", "192.0.2.1"),
        ("cloider_dns_record.b", "192.0.2.2"),
    ];
    let blocks = twins.map(|(address, value)| record(address, "A", "www", &[value]));
    let output = project.write(domain(&[]) + &blocks.concat()).apply();

    let in_state = project.addresses();
    assert_eq!(in_state.len(), 2, "{output}");
    let (winner, value) = twins
        .into_iter()
        .find(|(address, _)| in_state.contains(&(*address).into()))
        .unwrap();
    output.fails().says("import").says(&project.id(winner));
    project
        .apply()
        .fails()
        .says("import")
        .says(&project.id(winner));
    assert_eq!(project.sandbox().count("createDnsRecord"), 1);
    assert!(
        project
            .listed("/domains/example.com/dns-records", "record_value")
            .contains(&json!(value))
    );
}

#[test]
fn an_apex_record_takes_the_place_of_the_automatic_one() {
    let project = project();
    project.converges(domain(&[]) + &record(RECORD, "ALIAS", "", &["front.example.net"]));
    let stored = project.listed("/domains/example.com/dns-records", "record_value");
    assert_eq!(stored, ["front.example.net"]);
}
