# yaml-language-server: $schema=../generated/override.schema.json
resource: bucket_key
description: An S3 access key for some or all buckets.
known_as: [label, access_key]
create: { operation: createBucketKey, object: key }
adopt: { by: [label] }
read: { list: listBucketKeys }
update: updateBucketKey
delete: deleteBucketKey
checks:
  - scope: [all_buckets, buckets]
attributes:
  all_buckets: { default: false }
  buckets: { type: set, refers_to: bucket, mode: optional, null_unless: { all_buckets: false } }
  read_only: { default: false }
  secret_key: { once: createBucketKey }
