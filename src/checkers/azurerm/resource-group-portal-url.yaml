id: azurerm/resource-group-portal-url
title: A resource group whose id is a portal address
provider: hashicorp/azurerm
types: [azurerm_resource_group]
versions:
  - { introduced: 1.40.0 }
effect: error
phase: refresh
when:
  - { attribute: id, matches: '^https://portal\.azure\.com/' }
message: The id is an address of the Azure portal, not a resource id, and the provider cannot parse it at refresh.
advice: Remove the group from the state and import it again as /subscriptions/SUBSCRIPTION/resourceGroups/NAME.
signatures:
  - ['The number of path segments is not divisible by 2 in "#@', /resource/subscriptions/]
  - ['ID contained more segments than required: "https://portal.azure.com/']
  - ['parsing "https://portal.azure.com/', parsing the ResourceGroup ID]
patch:
  safety: unsafe
  summary: cut the id down to the resource id inside it
  risk: Resources that refer to this id see a new value, which can change or replace them. Read the next plan.
  edits:
    - replace: id
      pattern: (?i)^https://.*?/subscriptions/([^/]+)/resourceGroups/([^/?#]+).*$
      with: /subscriptions/$1/resourceGroups/$2
evidence:
  basis: reproduced
  note: >-
    2.46.0, 3.62.1 and 4.74.0 fail in a refresh against a mock API, and pass with the patch. The range starts at the
    oldest report, and 5.2.0 parses the id as 4.74.0 does.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/6585
