# yaml-language-server: $schema=../../generated/override.schema.json
action: restart_app
description: Restarts a running web app and waits until it is ready again.
parent: { resource: app, attribute: app_id }
run: { operation: restartApp, restarts: true }
