id: random/imported-string-v2
title: An imported string that kept its null settings through an upgrade
provider: hashicorp/random
types: [random_string]
versions:
  - { introduced: 3.3.0 }
effect: replace
certainty: likely
when:
  - schemaVersion: 2
  - attribute: (length|lower|upper|number|special|min_lower|min_upper|min_numeric|min_special)
    is: null
message: >-
  Some settings are null, because the string was imported with 3.3.1 or older. The next plan replaces the string
  unless ignore_changes covers them. Later releases fill in the defaults, but not for a string that is already at
  schema version 2.
advice: Move to 3.4.3 or later, and apply the patch. Or keep the settings under ignore_changes.
signatures:
  - [random_string, "+ numeric = true # forces replacement", "+ min_lower = 0 # forces replacement"]
patch:
  safety: unsafe
  timing: after
  summary: set the schema version back to 1, so that the provider fills in the defaults
  risk: A setting that the configuration changes from its default still replaces the value, unless ignore_changes covers it.
  versions:
    - { introduced: 3.4.3 }
  when:
    - { attribute: numeric, is: [absent, null] }
  edits:
    - { remove: numeric }
    - { setSchemaVersion: 1 }
evidence:
  basis: reproduced
  note: >-
    A refresh with 3.4.2 leaves such a state. 3.4.2, 3.4.3, 3.5.1 and 3.9.0 plan a replacement. With the patch, 3.4.3
    and 3.9.0 plan no changes. The schema is at version 2 from 3.3.0, and still is in 3.9.0.
  links:
    - https://github.com/hashicorp/terraform-provider-random/pull/313
