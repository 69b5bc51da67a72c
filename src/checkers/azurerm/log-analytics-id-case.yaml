id: azurerm/log-analytics-id-case
title: A Log Analytics workspace whose id is in the wrong case
provider: hashicorp/azurerm
types: [azurerm_log_analytics_workspace]
versions:
  - { introduced: 3.19.0, fixed: 3.43.0 }
effect: error
ordinary: true
when:
  - schemaVersion: 2
  - attribute: id
    matches: (?i)/resourceGroups/[^/]+/providers/Microsoft\.OperationalInsights/workspaces/
    notMatches: /resourceGroups/[^/]+/providers/Microsoft\.OperationalInsights/workspaces/
message: The fixed words of the id are in another case than the provider's parser accepts at refresh.
advice: To stay on an affected version, correct the case in the state.
signatures:
  - [azurerm_log_analytics_workspace, 'expected the segment "resourcegroups" to be "resourceGroups"']
patch:
  safety: safe
  summary: correct the case of the id's fixed words
  edits:
    - replace: id
      pattern: (?i)/resourceGroups/([^/]+)/providers/Microsoft\.OperationalInsights/workspaces/
      with: /resourceGroups/$1/providers/Microsoft.OperationalInsights/workspaces/
evidence:
  basis: source
  note: The patch does what the upgrader added in 3.43.0 does.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/20240
    - https://github.com/hashicorp/terraform-provider-azurerm/pull/20246
