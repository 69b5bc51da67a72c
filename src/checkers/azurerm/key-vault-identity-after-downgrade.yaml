id: azurerm/key-vault-identity-after-downgrade
title: A key vault with a resource identity under a release that has none for it
provider: hashicorp/azurerm
types: [azurerm_key_vault]
versions:
  - { introduced: 4.35.0, fixed: 4.77.0 }
effect: error
terraformOnly: true
certainty: possible
ordinary: true
when:
  - { field: identity, is: object }
message: >-
  A newer azurerm stored a resource identity that older releases have no schema for. After a downgrade every plan
  with Terraform 1.13 fails; with later ones, terraform show -json does.
advice: To stay on the older release, remove identity and identity_schema_version from the instance.
signatures:
  - [azurerm_key_vault., "failed to decode identity: unsupported attribute"]
  - [no resource identity schema found for azurerm_key_vault.]
patch:
  safety: unsafe
  timing: after
  summary: remove the resource identity
  risk: The identity is forgotten until a newer azurerm refreshes the instance. Attributes that it added may fail next.
  edits:
    - { removeIdentity: true }
evidence:
  basis: reproduced
  note: >-
    With 4.74.0, a plan fails under Terraform 1.13.5 and passes under 1.14.3 and 1.15.5, where show -json fails. The
    patched state passes both. 4.77.0 gave the type an identity. azurerm/identity-after-downgrade covers older releases.
    OpenTofu's source shows that it does not hold a stored identity to the provider's schema.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/32838
