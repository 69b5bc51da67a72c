id: docker/service-null-auth
title: A service with a null auth or restart_policy
provider: kreuzwerker/docker
types: [docker_service]
versions:
  - { introduced: 2.12.0, fixed: 2.12.1 }
effect: panic
phase: upgrade
ordinary: true
when:
  - schemaVersion: 1
  - any:
      - { attribute: auth, is: null }
      - { attribute: "task_spec[0].restart_policy", is: null }
message: The upgrader expects auth and restart_policy to be maps, but one of them is null.
advice: Until you can upgrade, pin 2.11.0.
signatures:
  - ["interface {} is nil, not map[string]interface {}", resourceDockerServiceStateUpgradeV2]
evidence:
  basis: source
  note: resourceDockerServiceStateUpgradeV2 allows for a missing key in 2.12.0, and for a null only from 2.12.1. 2.23.1 and 4.2.0 upgrade such a state.
  links:
    - https://github.com/kreuzwerker/terraform-provider-docker/issues/202
    - https://github.com/kreuzwerker/terraform-provider-docker/issues/203
