id: grafana/stack-service-account-bare-id
title: A stack service account whose id lacks the stack
provider: grafana/grafana
types: [grafana_cloud_stack_service_account]
versions:
  - { introduced: 2.14.0, fixed: 2.14.1, recommended: 2.14.2 }
effect: error
phase: refresh
ordinary: true
when:
  - { attribute: id, matches: "^[0-9]+$" }
message: The id is a bare number, and the refresh expects the stack's slug in front of it.
advice: Skip 2.14.1. It reads the account, but still fails on its tokens.
signatures:
  - ["Should be in the format: stackSlug:serviceAccountID"]
evidence:
  basis: source
  note: readStackServiceAccount needs both parts in 2.14.0 only. From 2.14.1 it falls back on stack_slug and rewrites the id.
  links:
    - https://github.com/grafana/terraform-provider-grafana/issues/1425
