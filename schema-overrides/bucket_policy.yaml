# yaml-language-server: $schema=../generated/override.schema.json
resource: bucket_policy
description: The access policy of a bucket. A bucket has one, so the plan warns before it overwrites another.
parent: { resource: bucket, attribute: bucket_id, one_write_at_a_time: true }
read: { list: listBuckets, get: getBucket, present: [policy] }
update: setBucketPolicy
delete: deleteBucketPolicy
checks:
  - valid_json: [policy]
attributes:
  policy: { convert: file_text, compare: same_policy, note: "It is compared by meaning, so layout and order cause no change." }
