# yaml-language-server: $schema=../generated/override.schema.json
resource: bucket_lifecycle
description: All lifecycle rules of a bucket, which expire old objects, old versions and unfinished uploads. The plan warns before it overwrites rules that were there before.
parent: { resource: bucket, attribute: bucket_id, one_write_at_a_time: true }
read: { get: getBucketLifecycle, present: [rules] }
update:
  operation: setBucketLifecycle
  checks: &nothing_hidden_is_lost
    - keeps_hidden_rules: [getBucketLifecycle.unsupported_rules, erase_unsupported_rules]
delete: { operation: setBucketLifecycle, send: { rules: [] }, checks: *nothing_hidden_is_lost }
checks:
  - not_empty: [rule]
  - counts_days: [rule]
  - distinct_ids: [rule]
attributes:
  rule:
    field: rules
    block: true
    unordered: true
    attributes:
      enabled: { default: true }
  unsupported_rules: { changes_with: [rule] }
  erase_unsupported_rules:
    type: bool
    mode: optional
    description: Lets a change or a destroy erase rules that were made through S3 and that this API cannot show.
