# yaml-language-server: $schema=../../generated/override.schema.json
action: run_retention
description: Runs a registry project's retention policy, waits for the run to end, and lists the images that it deleted or as a dry run would delete.
parent: { resource: registry, attribute: registry_id, one_write_at_a_time: true }
run: { operation: startRetentionRun, follow: run, wait_out: [already running] }
jobs:
  run:
    read: listRetentionRuns.runs
    id: { run_id: id }
    done: [succeeded]
    failed: [failed, stopped]
    report:
      each: { task_id: listRetentionTasks.tasks.id }
      text: { retention_outcome: { tasks: listRetentionTasks.tasks, images: listRetentionImages.images } }
attributes:
  dry_run: { default: true, description: Only reports what would be deleted. Set it to `false` to delete. }
