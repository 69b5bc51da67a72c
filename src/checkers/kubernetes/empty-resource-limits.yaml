id: kubernetes/empty-resource-limits
title: A container from kubernetes 1 with no limits or no requests
provider: hashicorp/kubernetes
types:
  - kubernetes_cron_job
  - kubernetes_daemonset
  - kubernetes_deployment
  - kubernetes_job
  - kubernetes_pod
  - kubernetes_replication_controller
  - kubernetes_stateful_set
versions:
  - { introduced: 2.0.0, fixed: 2.0.1 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - any:
      - attribute: spec[0].(container|init_container)[*].resources[0].(limits|requests)
        equals: []
      - attribute: spec[0].template[0].spec[0].(container|init_container)[*].resources[0].(limits|requests)
        equals: []
      - attribute: spec[0].job_template[0].spec[0].template[0].spec[0].(container|init_container)[*].resources[0].(limits|requests)
        equals: []
message: A container's limits or requests is an empty list. The upgrader turns only the filled ones into the maps that kubernetes 2 expects.
advice: Until you can upgrade, stay on kubernetes 1.
signatures:
  - ["missing expected {", kubernetes_]
evidence:
  basis: source
  note: >-
    In 2.0.1, upgradeContainers turns an empty list into an empty map; all seven types share it. A deployment passes
    on 2.0.1. 2.0.0 was not run.
  links:
    - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1124
    - https://github.com/hashicorp/terraform-provider-kubernetes/pull/1082
