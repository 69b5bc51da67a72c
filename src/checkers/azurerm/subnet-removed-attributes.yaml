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
  - schemaVersion: 0
  - any:
      - { attribute: enforce_private_link_endpoint_network_policies, isNot: absent }
      - { attribute: enforce_private_link_service_network_policies, isNot: absent }
      - { attribute: private_endpoint_network_policies_enabled, isNot: absent }
message: >-
  The instance holds an attribute that 4.0 removed. An apply drops it, but commands that read the state without
  upgrading it, such as terraform show, fail.
advice: Run terraform apply -refresh-only once with the new version, without -target.
signatures:
  - ['unsupported attribute "enforce_private_link_endpoint_network_policies"']
  - ['unsupported attribute "enforce_private_link_service_network_policies"']
  - ['unsupported attribute "private_endpoint_network_policies_enabled"']
evidence:
  basis: reproduced
  note: >-
    terraform show -json fails with 4.74.0 and passes with 3.62.1. A plan with 4.74.0 passes, and after a refresh
    against a mock API so does show. The 4.0 upgrade guide lists the three attributes.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/27262
