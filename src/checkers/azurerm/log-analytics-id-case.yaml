id: azurerm/log-analytics-id-case
title: A Log Analytics workspace whose id is in the wrong case
provider: hashicorp/azurerm
types: [azurerm_log_analytics_workspace]
versions:
  - { introduced: 3.19.0, fixed: 3.43.0 }
effect: error
phase: refresh
when:
  - schemaVersion: 2
  - attribute: id
    matches: (?i)/resourceGroups/[^/]+/providers/Microsoft\.OperationalInsights/workspaces/
    notMatches: /resourceGroups/[^/]+/providers/Microsoft\.OperationalInsights/workspaces/
message: A keyword in the id, such as resourceGroups, is in the wrong case. The provider refuses the id when it refreshes.
advice: To stay on an affected version, correct the case in the state.
signatures:
  - [/workspaces/, microsoft.operationalinsights, parsing segment, expected the segment]
  - [/workspaces/, Microsoft.OperationalInsights, 'expected the segment "resourcegroups" to be "resourceGroups"']
patch:
  safety: unsafe
  summary: correct the case of the keywords in the id
  risk: Resources that refer to this id see a new value, which can change or replace them. Read the next plan.
  edits:
    - replace: id
      pattern: (?i)/resourceGroups/([^/]+)/providers/Microsoft\.OperationalInsights/workspaces/
      with: /resourceGroups/$1/providers/Microsoft.OperationalInsights/workspaces/
evidence:
  basis: reproduced
  note: >-
    3.19.0 and 3.42.0 fail in a refresh against a mock API; 3.18.0 and 3.51.0 pass. The patched state passes with all
    four. The patch does what the upgrader added in 3.43.0 does. Schema versions 0 and 1 get a new id from earlier
    upgraders.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/20240
    - https://github.com/hashicorp/terraform-provider-azurerm/pull/20246
