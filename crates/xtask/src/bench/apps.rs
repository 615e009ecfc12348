//! The rows about apps.

use std::iter::successors;
use std::time::Duration;

use anyhow::{Result, ensure};
use harness::Plugin;
use harness::workload::apps;

use super::meter::Metered;
use super::plans;
use super::rows::{Measured, apply, mebibytes, seconds};

pub fn secrets(provider: &Plugin) -> Result<Measured> {
    let metered = Metered::new(provider)?;
    apps::ten(&metered.project, 10);
    metered.project.write("").apply().succeeds();
    let plan = plans::plan(&metered, 10)?;
    let text = format!("{} requests, {}", plan.requests, seconds(plan.wall));
    Ok(Measured::new(text, plan.requests <= 25))
}

pub fn company(provider: &Plugin) -> Result<Measured> {
    let plan = plans::company(provider)?;
    let (requests, refusals, time) = (plan.requests, plan.refusals, seconds(plan.wall));
    let text = format!("{requests} requests, {refusals} refused, {time}");
    let met = requests <= 70 && plan.wall <= Duration::from_secs(9);
    Ok(Measured::new(text, met))
}

/// The highest peak in a create and in a change.
pub fn memory(provider: &Plugin) -> Result<Measured> {
    let metered = Metered::new(provider)?;
    let project = &metered.project;
    project.file("app/model.bin", noise(100_000_000)).write(
        r#"resource "cloider_app" "large" {
          name       = "large"
          source_dir = "app"
          port       = 80
        }"#,
    );
    let (_, usage) = metered.measure(|project| {
        for version in ["first", "second"] {
            project.file("app/index.html", version).apply().succeeds();
        }
    })?;
    let (_, apps) = (project.sandbox()).call("GET", "/apps", serde_json::Value::Null);
    ensure!(
        apps[0]["version"] == "2" && apps[0]["source_size"].as_u64() >= Some(100_000_000),
        "the app does not run a second archive of 100 MB"
    );
    let memory = mebibytes(usage.memory);
    Ok(Measured::new(format!("{memory:.1} MiB"), memory <= 64.0))
}

/// Bytes that do not compress. A block larger than deflate's window is as good as new each time.
fn noise(length: usize) -> Vec<u8> {
    const BLOCK: usize = 1_000_000;
    let next = |last: &u64| Some(last.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
    let bytes = successors(Some(1), next).map(|state| state.to_be_bytes()[0]);
    Vec::from_iter(bytes.take(BLOCK)).repeat(length / BLOCK)
}

pub fn builds(provider: &Plugin) -> Result<Measured> {
    let metered = Metered::new(provider)?;
    apps::ten_building(&metered.project, Duration::from_secs(90));
    let (wall, requests) = apply(&metered)?;
    let text = format!("{requests} requests, {}", seconds(wall));
    Ok(Measured::new(text, requests <= 90))
}
