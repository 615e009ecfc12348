# yaml-language-server: $schema=../../generated/override.schema.json
action: run_job
description: Runs a cron job now, shows its output, and fails unless the run succeeds. It first waits for a deploy or a run that is under way.
parent: { resource: app, attribute: app_id }
run: { operation: startAppRun, at_rest: true, wait_out: [still going], keep: { run_name: name }, follow: run }
jobs:
  run: { read: listAppRuns, id: { run_name: name }, done: [Succeeded], failed: [Failed], log: streamAppLog }
send: { streamAppLog.run: run_name, streamAppLog.lines: 1000, streamAppLog.follow: null, streamAppLog.replica: null }
