id: azurerm/subnet-removed-attributes
title: A subnet with attributes that azurerm 4 removed
provider: hashicorp/azurerm
types: [azurerm_subnet]
versions:
  - { introduced: 4.0.0 }
effect: error
certainty: possible
ordinary: true
when:
  - { attribute: enforce_private_link_endpoint_network_policies, isNot: absent }
message: >-
  The instance holds an attribute that 4.0 removed. A full plan drops it, but commands that read the state without
  upgrading it, such as terraform show, fail.
advice: Run terraform apply -refresh-only once with the new version, without -target.
signatures:
  - ['unsupported attribute "enforce_private_link_endpoint_network_policies"']
evidence:
  basis: reported
  note: Reported with 4.0.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/27262
