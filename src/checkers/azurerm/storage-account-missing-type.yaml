id: azurerm/storage-account-missing-type
title: A storage account at schema version 0 without account_type
provider: hashicorp/azurerm
types: [azurerm_storage_account]
versions:
  - { introduced: 2.78.0 }
effect: panic
when:
  - schemaVersion: 0
  - { attribute: account_type, is: [absent, null] }
message: >-
  The first upgrader splits account_type, which is missing. This happens when a tool writes current attributes under
  schema version 0.
advice: Remove the account from the state and import it again, or add account_type as TIER_REPLICATION.
signatures:
  - [AccountV0ToV1, storage/migration, interface conversion]
patch:
  safety: unsafe
  summary: add account_type, made of account_tier and account_replication_type
  risk: The later upgraders then run too, on attributes that may be newer than they expect. Read the next plan.
  edits:
    - { set: account_type, template: "{account_tier}_{account_replication_type}" }
evidence:
  basis: source
  note: The unchecked read is still in the source after 5.2.0. The range starts at the oldest report.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/18147
    - https://github.com/crossplane/terrajet/issues/116
