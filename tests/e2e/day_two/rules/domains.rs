//! International names, quoted text, and domains that are unverified or unknown.

use cloider_sandbox::Verification;
use serde_json::{Value, json};

use crate::e2e::support::*;

const UNICODE: &str = "bücher.example";
const PUNYCODE: &str = "xn--bcher-kva.example";

fn verification() -> String {
    let domain = "domain = cloider_domain.main.name";
    let limit = r#"timeouts = { create = "20s" }"#;
    resource("cloider_domain_verification.main", &[domain, limit])
}

fn estate(name: &str) -> String {
    let routed = [
        "domain = cloider_domain_verification.main.domain",
        "bucket_id = cloider_bucket.main.id",
    ];
    resource(DOMAIN, &[&format!("name = {name:?}")])
        + &verification()
        + &record(RECORD, "A", "www", &["192.0.2.1"])
        + &bucket(&["public = true", "website = true"])
        + &resource(TARGET, &routed)
}

#[test]
fn both_forms_of_an_international_name_are_one_domain() {
    for (answers_in_unicode, first, second) in
        [(false, UNICODE, PUNYCODE), (true, PUNYCODE, UNICODE)]
    {
        let project = project_reading(|readings| readings.unicode_domains = answers_in_unicode);
        project.applies(estate(first));
        assert_eq!(project.listed("/domains", "domain_name"), [PUNYCODE]);
        let records = project.listed(&format!("/domains/{PUNYCODE}/dns-records"), "record_name");
        assert!(records.contains(&json!("www")));
        assert_eq!(
            project.listed(&format!("/targets?domain_name={PUNYCODE}"), "path"),
            ["/"]
        );
        project.write(estate(second)).assert_empty_plan();

        project.run(&["state", "rm", DOMAIN, RECORD]).succeeds();
        project.import(DOMAIN, UNICODE).succeeds();
        project
            .import(RECORD, &format!("{UNICODE}/A/www"))
            .succeeds();
        project.assert_empty_plan().destroy().succeeds();
        assert_eq!(project.dashboard("GET", "/domains", Value::Null), json!([]));
    }
}

#[test]
fn a_quoted_text_is_warned_of_and_stored_as_written() {
    let project = project();
    let quoted = r#""v=spf1 -all""#;
    let hcl = domain(&[]) + &record(RECORD, "TXT", "", &[quoted]);
    project
        .write(&hcl)
        .validate()
        .succeeds()
        .says("The quotes become part of the value");
    project.applies(hcl);
    let stored = project.listed("/domains/example.com/dns-records", "record_value");
    assert!(stored.contains(&json!(quoted)), "{stored:?}");

    let bare = record(RECORD, "TXT", "", &["v=spf1 -all", r#"say "hello""#]);
    project.applies(domain(&[]) + &bare).never_says("Warning");
}

#[test]
fn the_plan_shows_the_record_that_a_verification_will_wait_for() {
    let project = project_with(|config| config.verification = Verification::Never);
    let hcl = domain(&[]) + &verification();
    project.applies(domain(&[]));
    let proof = &project.dashboard("GET", "/domains/example.com", Value::Null)["verification"];
    let value = proof["record_value"].as_str().unwrap();
    (project.write(&hcl).try_plan().succeeds())
        .says(&format!("_cloider-verify.example.com TXT {value}"));

    project.sandbox().publish_verification_record("example.com");
    project.applies(&hcl);
    assert_eq!(project.listed("/domains", "verified"), [true]);
    project.try_plan().succeeds().never_says("TXT record");
}

#[test]
fn the_records_of_an_unknown_domain_are_an_empty_list_with_a_warning() {
    let project = project();
    let known = json!({ "domain_name": "example.com", "domain_type": "CustomDomain" });
    project.dashboard("POST", "/domains", known);
    let listing = |domain: &str| {
        format!(
            "data \"cloider_dns_records\" \"all\" {{ domain = {domain:?} }}\n\
             output \"all\" {{ value = data.cloider_dns_records.all.dns_records }}"
        )
    };
    project
        .applies(listing("exmaple.com"))
        .says(r#"`domain` is "exmaple.com""#)
        .says("has no such domain");
    assert_eq!(project.output("all"), json!([]));
    project
        .applies(listing("example.com"))
        .never_says("Warning");
}

#[cfg(unix)]
#[test]
fn an_interrupted_verification_shows_its_record() {
    let project = project_with(|config| config.verification = Verification::Never);
    project.write(domain(&[]) + &verification());
    let mut apply = project.start(&["apply", "-auto-approve"]);
    apply.wait_until(|| project.sandbox().count("verifyDomain") > 0);
    (apply.interrupt().wait().fails())
        .says("The run was interrupted.")
        .says("_cloider-verify.example.com with the value cloider-verify=");
}
