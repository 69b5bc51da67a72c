id: rancher2/cluster-skipped-upgrade
title: An RKE cluster from before 1.10.3, whose upgrader no longer runs
provider: rancher/rancher2
types: [rancher2_cluster]
versions:
  - { introduced: 3.1.0 }
via: 3.0.2
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: "rke_config[*].services[*].kube_api[*].admission_configuration", is: object }
message: admission_configuration is stored as a map where a list is now expected, and no upgrader runs for schema version 0.
advice: Apply once with 3.0.2, then move on. Or set schema_version to 1 in the state.
signatures:
  - ["missing expected [", rancher2_cluster]
patch:
  safety: unsafe
  timing: after
  summary: set schema_version to 1, so that the upgrader runs
  risk: Releases before 1.10.3 cannot read the result, so merge the version bump first.
  when:
    # The upgrader only wraps the map in a list, and what a filled one holds may not fit the block.
    - not: { attribute: "rke_config[*].services[*].kube_api[*].admission_configuration", is: object, isNot: empty }
  edits:
    - { setSchemaVersion: 1 }
evidence:
  basis: reproduced
  note: >-
    13.1.4 fails on it and upgrades the patched state. By the source, 3.1.0 moves the one upgrader from version 0 to version 1,
    and 14.1.1 is unchanged.
