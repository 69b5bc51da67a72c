id: grafana/stack-token-bare-account-id
title: A stack service account token whose account id lacks the stack
provider: grafana/grafana
types: [grafana_cloud_stack_service_account_token]
versions:
  - { introduced: 2.14.0, fixed: 2.14.2 }
effect: error
phase: refresh
ordinary: true
when:
  - { attribute: service_account_id, matches: "^[0-9]+$" }
message: service_account_id is a bare number, and the refresh expects the stack's slug in front of it.
advice: Until you can upgrade, pin 2.13.0.
signatures:
  - ["Should be in the format: stackSlug:serviceAccountID", grafana_cloud_stack_service_account_token]
evidence:
  basis: source
  note: The token's refresh needs both parts in 2.14.0 and 2.14.1. 2.14.2 adds getStackServiceAccountID, which takes either form.
  links:
    - https://github.com/grafana/terraform-provider-grafana/issues/1425
