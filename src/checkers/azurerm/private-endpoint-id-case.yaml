id: azurerm/private-endpoint-id-case
title: A private endpoint whose id is in the wrong case
provider: hashicorp/azurerm
types: [azurerm_private_endpoint]
versions:
  - { introduced: 3.65.0 }
effect: error
phase: refresh
when:
  - attribute: id
    matches: (?i)/resourceGroups/[^/]+/providers/Microsoft\.Network/privateEndpoints/
    notMatches: /resourceGroups/[^/]+/providers/Microsoft\.Network/privateEndpoints/
message: A keyword in the id, such as resourceGroups, is in the wrong case. The provider refuses the id when it refreshes.
advice: Correct the case in the state, or import the endpoint again with the documented spelling.
signatures:
  - ["parsing the PrivateEndpoint ID: the segment at position"]
patch:
  safety: unsafe
  summary: correct the case of the keywords in the id
  risk: Resources that refer to this id see a new value, which can change or replace them. Read the next plan.
  edits:
    - replace: id
      pattern: (?i)/resourceGroups/([^/]+)/providers/Microsoft\.Network/privateEndpoints/
      with: /resourceGroups/$1/providers/Microsoft.Network/privateEndpoints/
evidence:
  basis: reproduced
  note: >-
    4.59.0 and 4.74.0 fail in a refresh against a mock API; 3.62.1 passes. The patched state passes with all three.
    The strict parser came in 3.65.0, and at 5.2.0 the type still has no upgrader.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/24508
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/14853
