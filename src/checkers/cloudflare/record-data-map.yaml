id: cloudflare/record-data-map
title: A DNS record whose data is still a map
provider: cloudflare/cloudflare
types: [cloudflare_record]
versions:
  - { introduced: 3.0.0, fixed: 3.0.1 }
effect: error
phase: upgrade
ordinary: true
when:
  - { attribute: data, is: object }
message: data is stored as a map. 3.0.0 expects a list and has no upgrader for it.
advice: Do not edit the state. The fixed release wraps data in a list, and would wrap an edited value twice.
signatures:
  - [cloudflare_record, "missing expected ["]
evidence:
  basis: source
  note: 3.0.0 changed the type, and 3.0.1 added the upgrader.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/1208
