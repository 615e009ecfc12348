//! The reference account: a hundred resources of most kinds, and any number of DNS records.

use serde_json::json;

use super::{ADDRESS, apps, call, extend_state, records, verify_domains};
use crate::Project;

/// The resources that are not DNS records.
pub const OTHER_RESOURCES: usize = 100;
pub const DOMAINS: usize = 5;
/// Makes 500 resources in all.
pub const RECORDS: usize = 400;

/// Applies the account, with one record in each domain. Call it before the limits are on.
pub fn create(project: &Project) {
    project.write(include_str!("reference.tf"));
    write_records(project, 1);
    let domains = ["apply", "-auto-approve", "-target=cloider_domain.each"];
    project.run(&domains).succeeds();
    verify_domains(project);
    project.apply().succeeds();
}

/// As [`create`], with what else a company has: ten apps with ten secrets each, and a site of two
/// files in each of so many folders.
pub fn create_company(project: &Project, folders: usize) {
    apps::ten(project, 10);
    for folder in 0..folders {
        for name in ["index.html", "style.css"] {
            let content = format!("{name} of {folder}\n").repeat(200);
            project.file(format!("site/page-{folder}/{name}"), content);
        }
    }
    project.file("site.tf", include_str!("site.tf"));
    create(project);
}

/// Adds records to the account, the configuration and the state, until there are `total`.
pub fn grow(project: &Project, total: usize) {
    write_records(project, total / DOMAINS);
    extend_state(
        project,
        "cloider_dns_record",
        total / DOMAINS,
        |first, index| {
            let domain = first["domain"].as_str().expect("a record has a domain");
            let name = format!("host{index}");
            let body = json!({
                "record_type": "A",
                "record_name": name,
                "record_value": ADDRESS,
                "ttl": first["ttl"],
            });
            let made = call(
                project,
                "POST",
                &format!("/domains/{domain}/dns-records"),
                body,
            );
            json!({
                "id": made["id"].to_string(),
                "name": name,
                "created_at": made["created_at"],
                "updated_at": made["updated_at"],
            })
        },
    );
}

fn write_records(project: &Project, each: usize) {
    let block = |index| {
        let domain = format!("cloider_domain.each[{index}].name");
        records(&format!("site{index}"), &domain, each)
    };
    project.file("records.tf", (0..DOMAINS).map(block).collect::<String>());
}
