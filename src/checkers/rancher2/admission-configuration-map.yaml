id: rancher2/admission-configuration-map
title: A cluster whose admission_configuration is a map
provider: rancher/rancher2
types: [rancher2_cluster]
versions:
  - { introduced: 1.24.2, fixed: 1.25.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - { attribute: "rke_config[*].services[*].kube_api[*].admission_configuration", is: object }
message: admission_configuration is stored as a map, and this release made it a list with no upgrader.
advice: Skip 1.24.2 and do not edit the state for it. It writes a list, which 1.25.0 to 3.0.2 cannot read.
signatures:
  - ["missing expected [", rancher2_cluster]
evidence:
  basis: source
  note: The attribute is a map in 1.24.1, a list in 1.24.2 and a map again in 1.25.0, all at schema version 1.
  links:
    - https://github.com/rancher/terraform-provider-rancher2/issues/1011
    - https://github.com/rancher/terraform-provider-rancher2/pull/1025
