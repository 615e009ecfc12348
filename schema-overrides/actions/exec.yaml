# yaml-language-server: $schema=../../generated/override.schema.json
action: exec
description: Runs a command in an app, a database or a cluster, shows its output, and fails unless it exits with 0. It is never sent twice.
kinds:
  each:
    App: { needs: [app_id, command], allows: [replica] }
    Database: { needs: [database_id], allows: [command] }
    Cluster: { needs: [cluster_id, command] }
run:
  - { operation: execInApp, when: { app_id: "*" }, at_rest: true }
  - { operation: execInDatabase, when: { database_id: "*" }, at_rest: true }
  - { operation: execInCluster, at_rest: true }
timeouts: { invoke: 65 }
checks: [valid_command, split_into_words]
attributes:
  app_id: { type: string, mode: optional, refers_to: app, description: "ID of the app. A cron job runs the command in a spare container, with its image and variables." }
  database_id: { type: string, mode: optional, refers_to: database, description: "ID of the database. Its engine's client runs the statement or the script, as the database's user." }
  cluster_id: { type: string, mode: optional, refers_to: cluster, description: ID of the cluster. The command finds a `kubectl` and a `helm` that point at it. }
  command: { description: "The program and its arguments, which no shell reads. For a database, one statement." }
  stdin: { convert: base64_text, description: "Text for the command's standard input. For a database, a script." }
  timeout: { note: "If unset, 600." }
