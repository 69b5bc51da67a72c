id: azurerm/apim-policy-id-suffix
title: An API Management policy whose id ends in /policies/policy
provider: hashicorp/azurerm
types:
  - azurerm_api_management_api_policy
  - azurerm_api_management_api_operation_policy
  - azurerm_api_management_product_policy
versions:
  - { introduced: 3.70.0, fixed: 3.72.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - { attribute: id, matches: /policies/policy$ }
message: The id ends in /policies/policy. The provider expects the parent's id, and its upgrader strips only /policies/xml.
advice: To stay on an affected version, take the suffix off the id.
patch:
  safety: unsafe
  timing: after
  summary: take /policies/policy off the id
  risk: Releases before 3.70.0 cannot parse the shorter id, so merge the bump first.
  edits:
    - { replace: id, pattern: /policies/policy$, with: "" }
evidence:
  basis: source
  note: The patch does what the upgrader added in 3.72.0 does.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/pull/23128
