id: random/null-number
title: An imported password or string whose number is null
provider: hashicorp/random
types: [random_password, random_string]
versions:
  - { introduced: 3.3.0, fixed: 3.3.1, recommended: 3.4.3 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: { below: 2 }
  - { attribute: number, is: [absent, null] }
message: number is null, as an import leaves it, and the upgrader insists on a boolean.
advice: random 3.4.3 also fills in the other settings that the import left out.
signatures:
  - ["state upgrade failed, number is not a boolean"]
evidence:
  basis: source
  note: The upgrader of 3.3.0 returns an error for anything but a boolean. 3.3.1 skips the value.
  links:
    - https://github.com/hashicorp/terraform-provider-random/pull/262
