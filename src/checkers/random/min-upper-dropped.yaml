id: random/min-upper-dropped
title: A password or string whose min_upper the upgrader drops
provider: hashicorp/random
types: [random_password, random_string]
versions:
  - { introduced: 3.4.0, fixed: 3.4.2, recommended: 3.4.3 }
effect: replace
ordinary: true
when:
  - schemaVersion: { below: 2 }
  - { attribute: min_upper, is: number }
  - not: { attribute: min_upper, equals: 0 }
message: min_upper is above 0, and the upgrader resets it to 0. The difference from the configuration replaces the value.
advice: Do not apply with an affected version. Even an apply with -refresh-only would save the 0.
signatures:
  - ["min_upper = 0 ->", "# forces replacement", random_]
evidence:
  basis: reproduced
  note: >-
    3.4.1 plans a replacement, but not for a min_upper of 0. 3.1.0, 3.4.2 and 3.4.3 do not. 3.4.0, which brought the
    upgrader, was not run.
  links:
    - https://github.com/hashicorp/terraform-provider-random/pull/304
