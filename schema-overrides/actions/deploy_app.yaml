# yaml-language-server: $schema=../../generated/override.schema.json
action: deploy_app
description: Deploys what an app's tag or branch points at now, and follows the build to its end.
parent: { resource: app, attribute: app_id }
run:
  - operation: deployAppImage
    when: { image: "*" }
    keep: { build_id: hashed_id }
    follow: build
    accept: [already running the image]
  - { operation: deployAppGit, keep: { build_id: hashed_id }, follow: build, checks: [only_beside: [tag, image]] }
