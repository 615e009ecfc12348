//! Many resources in one run of the CLI, each with the one thing that must be said about it.

use harness::Project;
use serde_json::Value;

use crate::e2e::support::resource;

/// A type without its prefix, its arguments with `; ` between them, and what is expected.
pub type Case<'a> = (&'a str, &'a str, Said<'a>);

#[derive(Clone, Copy, Debug)]
pub enum Said<'a> {
    Nothing,
    Warning(&'a str),
    Error(&'a str),
}

/// Arguments that each case of a type has, unless it sets them itself.
fn required(kind: &str) -> &'static [&'static str] {
    match kind {
        "app" => &[r#"name = "api""#, r#"image = "nginx""#, "port = 80"],
        "bucket" => &[r#"name = "assets""#],
        "bucket_lifecycle" => &[r#"bucket_id = cloider_bucket.other.id"#],
        "bucket_object" => &[r#"bucket_id = cloider_bucket.other.id"#, r#"key = "a""#],
        "cluster" => &[r#"name = "main""#],
        "database" => &[r#"name = "orders""#, r#"engine = "postgresql""#],
        "dns_record" => &[r#"domain = "example.com""#, r#"name = "x""#, "ttl = 300"],
        "registry_retention" => &[r#"registry_id = cloider_registry.other.id"#],
        "target" => &[r#"domain = "example.com""#],
        _ => &[],
    }
}

/// Writes each case to a file of its own, by which its diagnostics are known.
pub fn write(project: &Project, cases: &[Case]) {
    project.write(
        resource("cloider_bucket.other", &[r#"name = "other""#])
            + &resource("cloider_registry.other", &[r#"name = "other""#]),
    );
    for (index, (kind, arguments, _)) in cases.iter().enumerate() {
        let mut lines: Vec<_> = arguments.split("; ").collect();
        let name = |line: &str| line.split(' ').next().map(str::to_owned);
        let is_left = |line: &&&str| lines.iter().all(|own| name(own) != name(line));
        let left: Vec<_> = required(kind).iter().filter(is_left).collect();
        lines.extend(left);
        let hcl = resource(&format!("cloider_{kind}.case{index}"), &lines);
        project.file(format!("case{index}.tf"), hcl);
    }
}

#[track_caller]
pub fn assert_validation(project: &Project, cases: &[Case]) {
    let report = project.run(&["validate", "-json"]).json();
    assert_said(report["diagnostics"].as_array().unwrap(), cases);
}

/// A case that expects an error may also get warnings, as from the validation before the plan.
#[track_caller]
pub fn assert_plan(project: &Project, cases: &[Case]) {
    // The harness tidies what a command prints, which would break the stream.
    let mut plan = project.command(&project.cli().path);
    let output = plan.args(["plan", "-json"]).output().unwrap();
    let events = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let events: Vec<_> = events.map(Result::unwrap).collect();
    assert!(!events.is_empty(), "{output:?}");
    let mut diagnostics: Vec<_> = events.iter().map(|one| one["diagnostic"].clone()).collect();
    let expects_error = |one: &Value| {
        let mut all = cases.iter().enumerate();
        all.any(|(index, case)| is_about(one, index) && matches!(case.2, Said::Error(_)))
    };
    diagnostics.retain(|one| !(one["severity"] == "warning" && expects_error(one)));
    assert_said(&diagnostics, cases);
}

fn is_about(diagnostic: &Value, index: usize) -> bool {
    diagnostic["range"]["filename"] == format!("case{index}.tf")
}

#[track_caller]
fn assert_said(diagnostics: &[Value], cases: &[Case]) {
    let mut faults = Vec::new();
    for (index, (kind, arguments, expected)) in cases.iter().enumerate() {
        let own = diagnostics.iter().filter(|one| is_about(one, index));
        let said: Vec<_> = own
            .map(|one| ["severity", "summary", "detail"].map(|key| one[key].as_str().unwrap()))
            .map(|parts| parts.join(": "))
            .collect();
        let is_only = |severity, part| {
            let fits = |one: &String| one.starts_with(severity) && one.contains(part);
            !said.is_empty() && said.iter().all(fits)
        };
        let fits = match *expected {
            Said::Nothing => said.is_empty(),
            Said::Warning(part) => is_only("warning", part),
            Said::Error(part) => is_only("error", part),
        };
        if !fits {
            faults.push(format!(
                "{kind} {{ {arguments} }}: expected {expected:?}, got {said:?}"
            ));
        }
    }
    let is_stray = |one: &&Value| {
        one["severity"] == "error" && !(0..cases.len()).any(|index| is_about(one, index))
    };
    faults.extend(diagnostics.iter().filter(is_stray).map(Value::to_string));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
