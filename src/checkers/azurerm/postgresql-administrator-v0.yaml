id: azurerm/postgresql-administrator-v0
title: A PostgreSQL Active Directory administrator at schema version 0
provider: hashicorp/azurerm
types: [azurerm_postgresql_active_directory_administrator]
versions:
  - { introduced: 3.15.0, fixed: 3.15.1 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
message: The upgrader puts a structure where the new id belongs, so it fails on every such administrator.
advice: Do not edit the state. The stored id is correct.
signatures:
  - [string is required, azurerm_postgresql_active_directory_administrator]
evidence:
  basis: reproduced
  note: 3.15.0 fails; 3.14.0 and 3.15.1 read it. The changelog of 3.15.1 names the fix.
