id: azurerm/resource-group-portal-url
title: A resource group whose id is a portal address
provider: hashicorp/azurerm
types: [azurerm_resource_group]
versions:
  - { introduced: 1.40.0, last: 2.6.0 }
effect: error
when:
  - { attribute: id, matches: '^https://portal\.azure\.com/' }
message: The id is an address of the Azure portal, not a resource id, and the provider cannot parse it at refresh.
advice: Remove the group from the state and import it again as /subscriptions/SUBSCRIPTION/resourceGroups/NAME.
patch:
  safety: unsafe
  summary: cut the id down to the resource id inside it
  risk: The edit has not been tried. Resources that refer to this id see a new value, so read the next plan.
  edits:
    - { replace: id, pattern: "^https://.*?(/subscriptions/[^/]+/resourceGroups/[^/]+).*$", with: $1 }
evidence:
  basis: reported
  note: Reported with 1.40.0 to 2.6.0.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/6585
