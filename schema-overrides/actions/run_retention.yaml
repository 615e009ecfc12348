# yaml-language-server: $schema=../../generated/override.schema.json
action: run_retention
description: Runs a registry project's retention policy and waits for the run to end.
parent: { resource: registry, attribute: registry_id, one_write_at_a_time: true }
run: { operation: startRetentionRun, follow: run, wait_out: [already running] }
jobs:
  run: { read: listRetentionRuns.runs, id: { run_id: id }, done: [succeeded], failed: [failed, stopped] }
attributes:
  dry_run: { default: true, description: Only reports what would be deleted. Set it to `false` to delete. }
