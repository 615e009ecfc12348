# yaml-language-server: $schema=../../generated/override.schema.json
ephemeral: app_deploy_hook
description: The secret URL that deploys an image app, which reaches neither state nor a saved plan. The first use makes the hook, and it stays until it is rotated. Even a plan needs a Read & Write token.
parent: { resource: app, attribute: app_id }
run: openAppDeployHook
