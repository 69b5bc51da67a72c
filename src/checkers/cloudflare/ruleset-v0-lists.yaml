id: cloudflare/ruleset-v0-lists
title: A ruleset at schema version 0 in the shape of cloudflare 4
provider: cloudflare/cloudflare
types: [cloudflare_ruleset]
versions:
  - { introduced: 5.0.0 }
via: 4.52.5
effect: error
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: "rules[*].action_parameters", is: list }
message: action_parameters is stored as a list. cloudflare 5 reads schema version 0 as its own shape, which has an object there.
advice: Apply once with 4.52.5, so that the instance reaches schema version 1, then go to 5.19.0 or later.
signatures:
  - ['AttributeName("action_parameters"): invalid JSON, expected "{", got "["']
evidence:
  basis: source
  note: >-
    cloudflare 4 writes schema version 1 from 4.48.0. At 5.22.0 only that version is examined for the older shape.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/7135
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5475
