# yaml-language-server: $schema=../../generated/override.schema.json
data_source: bucket_regions
description: The regions that a bucket can be made in.
attributes:
  regions: { from: listBucketRegions, description: "The regions, the default first." }
