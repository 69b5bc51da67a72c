id: azuread/user-flow-attribute-id
title: A user flow attribute from before 3.0, whose id is taken for a UUID
provider: hashicorp/azuread
types: [azuread_user_flow_attribute]
versions:
  - { introduced: 3.0.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: id, matches: ^extension_ }
message: The upgrader demands a UUID, and the id of a user flow attribute never is one.
advice: Apply the patch. Or remove the attribute from the state, and import it as /identity/userFlowAttributes/ID.
signatures:
  - [parsing ID for, azuread_user_flow_attribute, uuid]
patch:
  safety: unsafe
  timing: after
  summary: write the id in the form of 3.0, and set the schema version to 1
  risk: Releases before 3.0 cannot read the result, so merge the bump first. Whatever refers to this id sees a new value.
  edits:
    - { set: id, template: "/identity/userFlowAttributes/{id}" }
    - { setSchemaVersion: 1 }
evidence:
  basis: reproduced
  note: >-
    2.53.1 reads it. 3.0.0 and 3.8.0 fail, and read the patched state. The patch does what the upgrader would do past its
    check, which is still in 3.9.0.
