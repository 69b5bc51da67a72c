id: azurerm/cosmosdb-ip-filter-not-string
title: A Cosmos DB account at schema version 0 whose IP filter is not a string
provider: hashicorp/azurerm
types: [azurerm_cosmosdb_account]
versions:
  - { introduced: 4.1.0, fixed: 4.2.0 }
effect: panic
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: ip_range_filter, isNot: string }
message: The upgrader expects ip_range_filter to be a string, but it is null or the list that 4.0 writes.
advice: To stay on 4.1.0, apply the patch, which marks the instance as already upgraded.
signatures:
  - [CosmosDBAccountV0toV1, interface conversion]
patch:
  safety: unsafe
  timing: after
  summary: set schema_version to 1
  risk: Releases before 4.1.0 refuse schema version 1, so merge the bump first.
  edits:
    - { setSchemaVersion: 1 }
evidence:
  basis: source
  note: The upgrader in 4.1.0 asserts a string without checking. A user confirmed that raising the schema version cures it.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/27308
    - https://github.com/hashicorp/terraform-provider-azurerm/pull/27302
