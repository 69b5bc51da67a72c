id: rancher2/admission-configuration-list
title: A cluster last written by 1.24.2
provider: rancher/rancher2
types: [rancher2_cluster]
versions:
  - { introduced: 1.25.0, fixed: 3.1.0 }
effect: error
phase: upgrade
when:
  - schemaVersion: 1
  - { attribute: "rke_config[*].services[*].kube_api[*].admission_configuration", is: list }
message: admission_configuration is stored as a list, as 1.24.2 wrote it, and these releases expect a map and have no upgrader.
advice: To stay on an affected version, set an empty list to null in the state, or import the cluster again.
signatures:
  - ["missing expected {", rancher2_cluster]
patch:
  safety: unsafe
  timing: after
  summary: set the empty admission_configuration to null
  risk: The edit follows from the provider's schema and has not been run. An apply with 1.24.2 undoes it.
  when:
    - not: { attribute: "rke_config[*].services[*].kube_api[*].admission_configuration", is: list, isNot: empty }
  edits:
    - { set: "rke_config[*].services[*].kube_api[*].admission_configuration", value: null, if: { equals: [] } }
evidence:
  basis: source
  note: The attribute is a list in 1.24.2 and a map from 1.25.0 to 3.0.2, all at schema version 1. 3.1.0 makes it a list again.
  links:
    - https://github.com/rancher/terraform-provider-rancher2/pull/1025
