# yaml-language-server: $schema=../generated/override.schema.json
resource: registry
description: A project in the container registry.
known_as: [name]
holds: every image in it and its rules
create: createRegistryProject
adopt: { by: [name], duplicates: refused }
read: { list: listRegistryProjects, get: getRegistryProject }
update: [setRegistrySettings, setImmutableTags]
delete: deleteRegistryProject
timeouts: { create: 20, delete: 20 }
platform:
  owns: { is_true: [apps] }
  refusal: Can't manage the apps project. Cloider keeps the images of your apps in it.
ignore: [size_bytes, size_sampled_at]
attributes:
  public: { default: false }
  storage_limit_gi: { default: 5 }
  immutable_tags: { from: getImmutability, default: false }
