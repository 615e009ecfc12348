# yaml-language-server: $schema=../../generated/override.schema.json
data_source: git_connections
description: The account's connections to one git provider. They are made in the dashboard.
read: { get: listGitConnections }
attributes:
  git_provider: provider
  connections:
    field: installations
    attributes:
      id: hashed_id
      git_provider: provider
