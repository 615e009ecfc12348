# yaml-language-server: $schema=../../generated/override.schema.json
action: rotate_app_deploy_hook
description: Gives an image app a new deploy hook. The old URL stops working at once, and the ephemeral `cloider_app_deploy_hook` reads the new one.
parent: { resource: app, attribute: app_id }
run: rotateAppDeployHook
