id: random/null-keeper
title: A random value whose configuration may have a null keeper
provider: hashicorp/random
versions:
  - { introduced: 3.4.0, fixed: 3.4.2, recommended: 3.4.3 }
effect: replace
certainty: possible
ordinary: true
when:
  - { attribute: keepers, isNot: [absent, all-null] }
message: >-
  Releases before 3.4.0 did not store keepers whose value is null, and this one takes the missing keys for a change. The
  state cannot show whether the configuration has such a keeper; without one, the value is kept.
advice: Do not apply a plan that replaces it because of keepers.
signatures:
  - [random_, "keepers = { # forces replacement", "= null"]
evidence:
  basis: reproduced
  note: >-
    With a null keeper in the configuration, 3.4.1 plans to replace what 3.1.0 made; 3.4.2 does not. Without one,
    3.4.1 plans no changes. 3.4.0, the first release that tells null from absent, was not run.
  links:
    - https://github.com/hashicorp/terraform-provider-random/issues/303
    - https://github.com/hashicorp/terraform-provider-random/pull/305
