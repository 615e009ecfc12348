# yaml-language-server: $schema=../generated/override.schema.json
resource: registry_retention
description: The retention policy of a registry project. Rules say what to keep; in a repository that any rule covers, a run deletes the rest. The plan warns before it overwrites a policy that was there before.
parent: { resource: registry, attribute: registry_id, one_write_at_a_time: true }
read: { get: getRetention, present: [rules] }
update:
  - setRetentionRules
  - setRetentionSchedule
delete:
  - { operation: setRetentionSchedule, send: { every: { literal: none }, minute: 0, hour: 0, weekday: 0 } }
  - { operation: setRetentionRules, send: { rules: [] } }
send: { every: schedule, minute: schedule_minute, hour: schedule_hour, weekday: schedule_weekday }
checks:
  - not_empty: [rule]
  - counts_what_it_keeps: [rule]
attributes:
  rule:
    field: rules
    block: true
    unordered: true
    attributes:
      repositories: &selector { attributes: { patterns: { type: set } } }
      tags: *selector
      count: { null_unless: { keep: [latest_pushed, latest_pulled, pushed_within_days, pulled_within_days] } }
  schedule: { field: schedule.every, default: none }
  schedule_minute: { field: schedule.minute, default: 0, null_unless: { schedule: [hourly, daily, weekly] } }
  schedule_hour: { field: schedule.hour, default: 0, null_unless: { schedule: [daily, weekly] } }
  schedule_weekday: { field: schedule.weekday, default: 0, null_unless: { schedule: weekly } }
  cron: { field: schedule.cron, changes_with: [schedule, schedule_minute, schedule_hour, schedule_weekday] }
