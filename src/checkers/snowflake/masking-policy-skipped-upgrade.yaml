id: snowflake/masking-policy-skipped-upgrade
title: A masking policy from before 0.96.0, taken straight to 2.x
provider: [snowflakedb/snowflake, snowflake-labs/snowflake, chanzuckerberg/snowflake]
types: [snowflake_masking_policy]
versions:
  - { introduced: 2.0.0 }
via: 1.2.3
effect: panic
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
message: The policy is two schema versions behind, and the second upgrader cannot read the arguments that the first one hands it.
advice: Apply once with any release from 0.96.0 to 1.2.3, then move to 2.x.
signatures:
  - [interface conversion, v200MaskingPolicyStateUpgrader]
evidence:
  basis: source
  note: >-
    v0_95_0_MaskingPolicyStateUpgrader stores argument as []map[string]any, and v200MaskingPolicyStateUpgrader asserts []any.
    Saving the state between the two turns one into the other. Unchanged in 2.20.0.
  links:
    - https://github.com/snowflakedb/terraform-provider-snowflake/issues/4283
