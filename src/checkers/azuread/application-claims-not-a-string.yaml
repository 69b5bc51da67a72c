id: azuread/application-claims-not-a-string
title: An application from before 2.0 whose group_membership_claims is not a string
provider: hashicorp/azuread
types: [azuread_application]
versions:
  - { introduced: 2.0.0 }
effect: panic
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: group_membership_claims, isNot: string }
message: The upgrader expects group_membership_claims to be a string, but it is null, missing or a list.
advice: Make it a string in the state, or remove the application from the state and import it again.
signatures:
  - [interface conversion, not string, ResourceApplicationInstanceStateUpgradeV0]
patch:
  safety: unsafe
  summary: set group_membership_claims to an empty string
  risk: The upgrader turns it into a list of one empty claim, which stays until a refresh reads the real value.
  edits:
    - { set: group_membership_claims, value: "", if: { is: [absent, null] } }
evidence:
  basis: reproduced
  note: >-
    2.3.0, 2.53.1 and 3.8.0 panic on a null and on a list, and upgrade the patched state.
    The unchecked assertion is in the source of 2.0.0 and still in 3.9.0.
  links:
    - https://github.com/hashicorp/terraform-provider-azuread/issues/700
    - https://github.com/hashicorp/terraform-provider-azuread/issues/1683
