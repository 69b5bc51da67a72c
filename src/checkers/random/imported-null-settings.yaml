id: random/imported-null-settings
title: An imported password or string with null settings
provider: hashicorp/random
types: [random_password, random_string]
versions:
  - { fixed: 3.4.3 }
effect: replace
certainty: likely
when:
  - attribute: (length|lower|upper|number|special|min_lower|min_upper|min_numeric|min_special)
    is: null
  - not: { schemaVersion: 2, attribute: bcrypt_hash, is: absent } # see random/imported-string-v2
message: >-
  Some settings are null, because the value was imported with 3.3.1 or older. They differ from the configuration, so
  the next plan replaces the value unless ignore_changes covers them.
advice: >-
  random 3.4.3 fills in the defaults. If the configuration changes a setting from its default, add that setting to
  ignore_changes.
signatures:
  - [random_password, "+ min_lower = 0 # forces replacement"]
  - [random_string, "+ min_lower = 0 # forces replacement"]
evidence:
  basis: reproduced
  note: >-
    An import with 3.1.0 stores these nulls. 3.1.0, 3.4.1 and 3.4.2 plan a replacement; 3.4.3 and 3.9.0 plan no
    changes.
  links:
    - https://github.com/hashicorp/terraform-provider-random/issues/302
    - https://github.com/hashicorp/terraform-provider-random/pull/313
