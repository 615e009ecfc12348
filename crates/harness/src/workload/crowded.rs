//! A few resources among many objects that were made in the dashboard.

use serde_json::{Value, json};

use super::{ADDRESS, DOMAIN, add_domain, call};
use crate::Project;

/// Makes a bucket with so many objects in one folder, and gives its id.
pub fn bucket(project: &Project, objects: usize) -> String {
    let body = json!({ "bucket_name": "assets", "region": "eu-central-2" });
    call(project, "POST", "/buckets", body);
    project.sandbox().settle();
    let buckets = call(project, "GET", "/buckets", Value::Null);
    let bucket = buckets[0]["hashed_id"].as_str().expect("an id");
    for index in 0..objects {
        let key = format!("theirs-{index}");
        let put = (project.sandbox()).put_object(bucket, &key, b"theirs", "text/plain");
        put.expect("the bucket exists");
    }
    bucket.to_owned()
}

/// Configures so many objects in that folder.
pub fn objects(project: &Project, bucket: &str, count: usize) {
    project.write(format!(
        r#"resource "cloider_bucket_object" "each" {{
          count     = {count}
          bucket_id = "{bucket}"
          key       = "ours-${{count.index}}"
          content   = "ours"
        }}"#
    ));
}

/// Makes a domain with so many records.
pub fn zone(project: &Project, records: usize) {
    add_domain(project);
    let path = format!("/domains/{DOMAIN}/dns-records");
    for index in 0..records {
        let record = json!({
            "record_type": "A",
            "record_name": format!("host{index}"),
            "record_value": ADDRESS,
            "ttl": 300,
        });
        call(project, "POST", &path, record);
    }
}

/// Configures a data source for each of the first so many records.
pub fn look_ups(project: &Project, count: usize) {
    project.write(format!(
        r#"data "cloider_dns_record" "each" {{
          count  = {count}
          domain = "{DOMAIN}"
          type   = "A"
          name   = "host${{count.index}}"
        }}"#
    ));
}

/// Configures an import by name for each of them.
pub fn imports(project: &Project, count: usize) {
    let import = |index| {
        format!(
            r#"import {{
              to = cloider_dns_record.each[{index}]
              id = "{DOMAIN}/A/host{index}"
            }}
            "#
        )
    };
    let records = super::records("each", &format!("{DOMAIN:?}"), count);
    project.write(records + &(0..count).map(import).collect::<String>());
}
