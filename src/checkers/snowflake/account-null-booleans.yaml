id: snowflake/account-null-booleans
title: An account with a null must_change_password or is_org_admin
provider: [snowflakedb/snowflake, snowflake-labs/snowflake, chanzuckerberg/snowflake]
types: [snowflake_account]
versions:
  - { introduced: 0.100.0, fixed: 1.0.2 }
effect: panic
phase: upgrade
when:
  - schemaVersion: 0
  - { attribute: (must_change_password|is_org_admin), is: [absent, null] }
message: The upgrader expects must_change_password and is_org_admin to be booleans, but one of them is null.
advice: To stay on an affected version, write the account's real values into the state.
signatures:
  - ["interface {} is nil, not bool", v0_99_0_AccountStateUpgrader]
patch:
  safety: unsafe
  summary: set the null flags to false
  risk: False is a guess about the real account, so the next plan may show a change to it.
  edits:
    - { set: (must_change_password|is_org_admin), value: false, if: { is: [absent, null] } }
evidence:
  basis: source
  note: v0_99_0_AccountStateUpgrader asserts both types unchecked in 0.100.0, 1.0.0 and 1.0.1. From 1.0.2 it leaves a null alone.
  links:
    - https://github.com/snowflakedb/terraform-provider-snowflake/issues/3328
