id: azurerm/storage-account-missing-type
title: A storage account at schema version 0 without account_type
provider: hashicorp/azurerm
types: [azurerm_storage_account]
versions:
  - { introduced: 2.57.0 }
effect: panic
phase: upgrade
when:
  - schemaVersion: 0
  - { attribute: account_type, is: [absent, null] }
message: >-
  The first upgrader splits account_type, which is missing. This happens when a tool writes current attributes under
  schema version 0.
advice: Add account_type as TIER_REPLICATION, or remove the account from the state and import it again.
signatures:
  - [storage/migration.AccountV0ToV1, interface conversion]
  - [storage/migration.(*AccountV0ToV1), interface conversion]
patch:
  safety: safe
  summary: add account_type, made of account_tier and account_replication_type
  edits:
    - { set: account_type, template: "{account_tier}_{account_replication_type}" }
evidence:
  basis: reproduced
  note: >-
    2.65.0, 3.62.1 and 4.74.0 panic; 2.46.0 passes. The patched state passes with all four: the upgrader only splits
    account_type into the two values that it was made of. The unchecked read came in 2.57.0 and is still in 5.2.0.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/18147
    - https://github.com/crossplane/terrajet/issues/116
