//! No-change plans: of the reference account, and of as many resources that need no API.

use std::time::Duration;

use anyhow::Result;
use harness::workload::reference::{self, DOMAINS, OTHER_RESOURCES, RECORDS};
use harness::{Plugin, workload};
use serde_json::{Value, json};

use super::median;
use super::meter::{Metered, Usage};

#[derive(Clone, Copy)]
pub struct Planned {
    pub wall: Duration,
    pub usage: Usage,
    pub requests: usize,
    /// How many of the requests read again what had expired.
    pub renewals: usize,
    pub refusals: u64,
}

/// The reference account with so many DNS records.
pub fn account(provider: &Plugin, records: usize) -> Result<Planned> {
    let metered = Metered::new(provider)?;
    reference::create(&metered.project);
    reference::grow(&metered.project, records);
    plan(&metered, records + OTHER_RESOURCES)
}

/// The reference account, ten apps with ten secrets each, and a site of 1,000 files in 500 folders.
pub fn company(provider: &Plugin) -> Result<Planned> {
    let metered = Metered::new(provider)?;
    reference::create_company(&metered.project, 500);
    reference::grow(&metered.project, RECORDS);
    plan(&metered, RECORDS + OTHER_RESOURCES)
}

/// Terraform's own cost: resources that it serves itself, with a DNS record's arguments and reference.
pub fn floor(provider: &Plugin, resources: usize) -> Result<Planned> {
    let zones = format!(
        r#"resource "terraform_data" "zone" {{
          count = {DOMAINS}
          input = "example${{count.index}}.com"
        }}
        "#
    );
    let arguments = |block| {
        format!(
            r#"input = {{
              domain = terraform_data.zone[{block}].input
              type   = "A"
              name   = "host${{count.index}}"
              values = ["192.0.2.1"]
              ttl    = 300
            }}"#
        )
    };
    let stand_ins = StandIns {
        type_name: "terraform_data",
        shared: &zones,
        arguments,
        differences: |first, index| {
            let mut input = first["input"].clone();
            input["value"]["name"] = format!("host{index}").into();
            json!({ "input": input, "output": input })
        },
    };
    local(provider, &stand_ins, resources - DOMAINS)
}

pub fn random(provider: &Plugin, resources: usize) -> Result<Planned> {
    let stand_ins = StandIns {
        type_name: "random_id",
        shared: "",
        arguments: |_| "byte_length = 8".to_owned(),
        differences: |_, _| json!({}),
    };
    local(provider, &stand_ins, resources)
}

/// Resources that need no API.
struct StandIns<'a> {
    type_name: &'a str,
    /// What the blocks refer to.
    shared: &'a str,
    /// Those of the block with this index.
    arguments: fn(usize) -> String,
    /// As [`workload::extend_state`] takes it.
    differences: fn(&Value, usize) -> Value,
}

/// In as many blocks as the account's records, since Terraform's time depends on a block's size.
fn local(provider: &Plugin, stand_ins: &StandIns, resources: usize) -> Result<Planned> {
    let metered = Metered::new(provider)?;
    let (project, type_name) = (&metered.project, stand_ins.type_name);
    let write = |count: usize| {
        let block = |index| {
            let arguments = (stand_ins.arguments)(index);
            format!(
                "resource \"{type_name}\" \"block{index}\" {{\ncount = {count}\n{arguments}\n}}\n"
            )
        };
        // Terraform would start any other provider that was declared.
        let settings = "terraform {\nrequired_providers {}\n}\n".to_owned() + stand_ins.shared;
        project.write(settings + &(0..DOMAINS).map(block).collect::<String>())
    };
    write(1).apply().succeeds();
    write(resources / DOMAINS);
    workload::extend_state(
        project,
        type_name,
        resources / DOMAINS,
        stand_ins.differences,
    );
    plan(&metered, resources)
}

/// Medians of three plans, or a single one where they are long. Counts are the highest.
pub fn plan(metered: &Metered, resources: usize) -> Result<Planned> {
    let once = |_| {
        let project = &metered.project;
        workload::impose_limits(project);
        let (wall, usage) = metered.measure(|project| {
            project.assert_empty_plan();
        })?;
        let logged = project.sandbox().requests().len();
        Ok(Planned {
            wall,
            usage,
            requests: workload::api_requests(project),
            renewals: logged - workload::without_renewals(project).len(),
            refusals: project.sandbox().refusals(),
        })
    };
    let repeats = if resources < 1_000 { 3 } else { 1 };
    let runs = (0..repeats).map(once).collect::<Result<Vec<_>>>()?;
    let worst = runs.iter().max_by_key(|run| (run.refusals, run.requests));
    Ok(Planned {
        wall: median(runs.iter().map(|run| run.wall)),
        usage: Usage {
            cpu: median(runs.iter().map(|run| run.usage.cpu)),
            memory: median(runs.iter().map(|run| run.usage.memory)),
        },
        ..*worst.expect("at least one plan")
    })
}
