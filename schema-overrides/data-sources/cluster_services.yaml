# yaml-language-server: $schema=../../generated/override.schema.json
data_source: cluster_services
description: The Kubernetes Services of every cluster, which a `cloider_target` can point at.
attributes:
  clusters: { from: listClusterServices, description: The clusters with their Services. }
