id: cloudflare/ruleset-v1-lists
title: A ruleset at schema version 1 in the shape of cloudflare 4
provider: cloudflare/cloudflare
types: [cloudflare_ruleset]
versions:
  - { introduced: 5.0.0, fixed: 5.19.0 }
effect: error
ordinary: true
when:
  - schemaVersion: 1
  - { attribute: "rules[*].action_parameters", is: list }
message: >-
  The ruleset is as cloudflare 4.48 and later write it. Up to 5.16 its schema version is refused as too new; 5.17 and
  5.18 expect an object where action_parameters is a list.
advice: To stay on an affected version, remove the ruleset from the state and import it again.
signatures:
  - [cloudflare_ruleset, Resource instance managed by newer provider version]
evidence:
  basis: source
  note: >-
    The type is at schema version 0 up to 5.16.0, and at 1 with the new shape in 5.17.0 and 5.18.0. 5.19.0 converts the
    shape of cloudflare 4.
