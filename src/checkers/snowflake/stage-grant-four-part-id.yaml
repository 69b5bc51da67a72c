id: snowflake/stage-grant-four-part-id
title: A stage grant whose id has four parts
provider: [snowflakedb/snowflake, snowflake-labs/snowflake, chanzuckerberg/snowflake]
types: [snowflake_stage_grant]
versions:
  - { introduced: 0.56.4, fixed: 0.62.0 }
effect: error
phase: refresh
ordinary: true
when:
  - { attribute: id, matches: '^[^|❄]*(\|[^|❄]*){3}$' }
message: The id has four parts, and the refresh expects five or six. Releases before 0.58.0 panic on it.
advice: To stay on an affected version, remove the grant from the state and import it again.
signatures:
  - ["unexpected number of ID parts (1), expected 6", snowflake_stage_grant]
  - ["index out of range [4] with length 4", parseStageGrantID]
patch:
  safety: unsafe
  summary: add the grant option, false, to the id
  risk: The edit follows from the provider's parser and has not been run. 0.58.x cannot read the result.
  versions:
    - { introduced: 0.56.4, fixed: 0.58.0 }
    - { introduced: 0.59.0, fixed: 0.62.0 }
  when:
    - not: { attribute: with_grant_option, equals: true }
  edits:
    - { set: id, template: "{id}|false" }
evidence:
  basis: source
  note: >-
    The parser was read at every tag from 0.56.3 to 0.62.0. It indexes a fifth part in 0.56.4 to 0.57.0, wants six in 0.58.x,
    and five or six in 0.59.0 to 0.61.0. From 0.62.0 the refresh does not parse the id.
  links:
    - https://github.com/snowflakedb/terraform-provider-snowflake/issues/1691
    - https://github.com/snowflakedb/terraform-provider-snowflake/issues/1601
