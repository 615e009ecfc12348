//! The rows about a few resources among many objects.

use std::time::Duration;

use anyhow::Result;
use harness::workload::{self, crowded};
use harness::{Plugin, Project};

use super::meter::Metered;
use super::rows::{Measured, apply, seconds};

pub fn objects(provider: &Plugin) -> Result<Measured> {
    let metered = Metered::new(provider)?;
    let bucket = crowded::bucket(&metered.project, 2_000);
    crowded::objects(&metered.project, &bucket, 100);
    let (time_to_add, to_api) = apply(&metered)?;
    let to_add = metered.project.sandbox().requests().len();
    crowded::objects(&metered.project, &bucket, 0);
    let (time_to_remove, to_remove) = apply(&metered)?;
    let text = format!(
        "{to_add} requests ({} of them to storage), {}; {to_remove} requests, {}",
        to_add - to_api,
        seconds(time_to_add),
        seconds(time_to_remove)
    );
    Ok(Measured::new(text, to_add <= 240 && to_remove <= 60))
}

pub fn names(provider: &Plugin) -> Result<Measured> {
    let (small, [look_ups, imports]) = (by_name(provider, 100)?, by_name(provider, 400)?);
    let growth = (look_ups.div_duration_f64(small[0])).max(imports.div_duration_f64(small[1]));
    let text = format!(
        "{:.2} s and {:.2} s; at most {growth:.1} times the CPU of 100 among 1,000",
        look_ups.as_secs_f64(),
        imports.as_secs_f64(),
    );
    // Four times the work; a quadratic search would take sixteen times the CPU.
    let met = look_ups.max(imports) <= Duration::from_millis(500) && growth <= 5.0;
    Ok(Measured::new(text, met))
}

/// The provider's CPU time in a plan of so many look-ups, and of as many imports, among ten times
/// the records.
fn by_name(provider: &Plugin, count: usize) -> Result<[Duration; 2]> {
    let metered = Metered::new(provider)?;
    crowded::zone(&metered.project, 10 * count);
    let plan = |configure: fn(&Project, usize)| {
        configure(&metered.project, count);
        workload::impose_limits(&metered.project);
        let measured = metered.measure(|project| {
            project.try_plan().succeeds();
        });
        measured.map(|(_, usage)| usage.cpu)
    };
    Ok([plan(crowded::look_ups)?, plan(crowded::imports)?])
}
