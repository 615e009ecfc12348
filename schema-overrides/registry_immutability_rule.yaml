# yaml-language-server: $schema=../generated/override.schema.json
resource: registry_immutability_rule
description: A rule that stops matching tags in a registry project from being moved or deleted.
parent: { resource: registry, attribute: registry_id, one_write_at_a_time: true }
id: id
create: createImmutabilityRule
adopt: { by: [repositories, tags], duplicates: refused }
read: { list: getImmutability.rules }
update: updateImmutabilityRule
delete: deleteImmutabilityRule
platform:
  owns: { both_match_everything: [repositories, tags] }
  refusal: Can't manage the rule for all tags of all repositories. Set `immutable_tags` on the `cloider_registry` instead.
attributes:
  repositories: &selector { attributes: { patterns: { type: set } } }
  tags: *selector
  disabled: { default: false }
