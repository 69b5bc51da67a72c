id: snowflake/role-grants-bare-id
title: Role grants whose id is only the role's name
provider: [snowflakedb/snowflake, snowflake-labs/snowflake, chanzuckerberg/snowflake]
types: [snowflake_role_grants]
versions:
  - { introduced: 0.56.4, fixed: 0.60.0 }
effect: error
phase: refresh
ordinary: true
when:
  - { attribute: id, matches: "^[^|❄]+$" }
message: The id is a bare role name, and the refresh expects several parts. Releases before 0.58.0 panic on it.
advice: Until you can upgrade, pin 0.56.3.
signatures:
  - ["unexpected number of ID parts (1), expected 6", snowflake_role_grants]
  - [index out of range, parseRoleGrantsID]
evidence:
  basis: source
  note: >-
    The parser was read at every tag from 0.56.3 to 0.61.0. It indexes a fifth part in 0.56.4 to 0.57.0, returns an error
    in 0.58.0 to 0.59.0, and accepts a single part again from 0.60.0.
  links:
    - https://github.com/snowflakedb/terraform-provider-snowflake/issues/1642
