id: azuread/assignment-id-not-uuid
title: A role assignment or permission grant from before 3.0, whose id is taken for a UUID
provider: hashicorp/azuread
types: [azuread_directory_role_assignment, azuread_service_principal_delegated_permission_grant]
versions:
  - { introduced: 3.0.0, fixed: 3.0.1 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: id, notMatches: "^[0-9a-fA-F-]{36}$" }
message: The upgrader demands a UUID, and Microsoft Graph gives these objects ids of another kind.
advice: Do not edit the state. The stored id is correct.
signatures:
  - [parsing ID for, azuread_directory_role_assignment, uuid]
  - [parsing ID for, azuread_service_principal_delegated_permission_grant, uuid]
evidence:
  basis: reproduced
  note: 3.0.0 fails on both types; 2.53.1, 3.0.1 and 3.8.0 read them. The import examples of 2.53.1 show such ids.
