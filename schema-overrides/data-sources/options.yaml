# yaml-language-server: $schema=../../generated/override.schema.json
data_source: options
description: The versions, engines, plans and DNS names that Cloider offers now.
read: { get: getOptions }
attributes:
  database_plans: { convert: lowercase, description: "The database plans, smallest first." }
  database_engines:
    attributes:
      engine: { field: service, convert: lowercase, description: The engine as `cloider_database` spells it. }
