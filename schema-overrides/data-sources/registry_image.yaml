# yaml-language-server: $schema=../../generated/override.schema.json
data_source: registry_image
description: The image that a tag in a registry project points at.
parent: { resource: registry, attribute: registry_id }
read: { list: listArtifacts.artifacts, find: { has_name: [tags, tag] } }
attributes:
  tag: { type: string, mode: required, description: The tag to look up. }
