id: docker/service-skipped-upgrade
title: A service at schema version 0, whose upgrader was dropped
provider: kreuzwerker/docker
types: [docker_service]
versions:
  - { introduced: 2.12.0 }
via: 2.11.0
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - any:
      - { attribute: (labels|auth), is: object }
      - { attribute: "task_spec[0].restart_policy", is: object }
      - { attribute: "task_spec[0].container_spec[0].labels", is: object }
message: The service holds maps where blocks are now expected, and no upgrader runs for its schema version.
advice: Apply once with 2.11.0, then move on. Or remove the service from the state and import it again.
signatures:
  - ["missing expected [", docker_service]
evidence:
  basis: reproduced
  note: >-
    2.23.1 and 4.2.0 fail on it, and upgrade a service at schema version 1. By the source, 2.11.0 is the last release with an
    upgrader from version 0, and 4.5.0 still has none.
