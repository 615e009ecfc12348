//! The rows about apps.

use std::time::Duration;

use anyhow::Result;
use harness::Plugin;
use harness::workload::apps;

use super::meter::Metered;
use super::plans;
use super::rows::{Measured, apply, seconds};

pub fn secrets(provider: &Plugin) -> Result<Measured> {
    let metered = Metered::new(provider)?;
    apps::ten(&metered.project, 10);
    metered.project.write("").apply().succeeds();
    let plan = plans::plan(&metered, 10)?;
    let text = format!("{} requests, {}", plan.requests, seconds(plan.wall));
    Ok(Measured::new(text, plan.requests <= 25))
}

pub fn builds(provider: &Plugin) -> Result<Measured> {
    let metered = Metered::new(provider)?;
    apps::ten_building(&metered.project, Duration::from_secs(90));
    let (wall, requests) = apply(&metered)?;
    let text = format!("{requests} requests, {}", seconds(wall));
    Ok(Measured::new(text, requests <= 90))
}
