id: cloudflare/load-balancer-null-rules
title: A load balancer at schema version 0 without rules
provider: cloudflare/cloudflare
types: [cloudflare_load_balancer]
versions:
  - { introduced: 3.0.1, fixed: 3.6.0 }
effect: panic
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: rules, is: [absent, null] }
message: The upgrader expects rules to be a list, but it is null or missing.
advice: To stay on an affected version, store an empty list.
signatures:
  - [resourceCloudflareLoadBalancerStateUpgradeV1, interface conversion]
patch:
  safety: unsafe
  summary: set rules to an empty list
  risk: The edit follows from the upgrader's source and has not been tried. Read the next plan before you apply it.
  edits:
    - { set: rules, value: [] }
evidence:
  basis: source
  note: The upgrader asserts a list without checking until 3.6.0.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/1254
