id: azurerm/cosmosdb-ip-filter-string
title: A Cosmos DB account whose IP filter is still a string
provider: hashicorp/azurerm
types: [azurerm_cosmosdb_account]
versions:
  - { introduced: 4.0.0, fixed: 4.1.0, recommended: 4.2.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - { attribute: ip_range_filter, is: string }
message: ip_range_filter is stored as a string. 4.0 expects a set and has no upgrader for it.
advice: A state that is patched for 4.0 makes 4.1.0 panic, so skip that release.
signatures:
  - [azurerm_cosmosdb_account, "missing expected ["]
patch:
  safety: unsafe
  timing: after
  summary: split ip_range_filter into a list
  risk: azurerm 3 cannot read the result, and 4.1.0 panics on it. Merge the bump first, and skip 4.1.0 later.
  edits:
    - { split: ip_range_filter, separator: "," }
evidence:
  basis: source
  note: 4.0.0 changed the type, and 4.1.0 added an upgrader that splits the string as the patch does.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/27242
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/27192
