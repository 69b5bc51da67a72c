id: azurerm/managed-disk-id-case
title: A managed disk whose id is in the wrong case
provider: hashicorp/azurerm
types: [azurerm_managed_disk]
versions:
  - { introduced: 3.24.0, fixed: 3.28.0 }
effect: error
when:
  - attribute: id
    matches: (?i)/resourceGroups/[^/]+/providers/Microsoft\.Compute/disks/
    notMatches: /resourceGroups/[^/]+/providers/Microsoft\.Compute/disks/
message: The fixed words of the id are in another case than the provider's parser accepts at refresh.
advice: To stay on an affected version, correct the case in the state.
signatures:
  - [/disks/, 'expected the segment "microsoft.compute" to be "Microsoft.Compute"']
patch:
  safety: safe
  summary: correct the case of the id's fixed words
  edits:
    - replace: id
      pattern: (?i)/resourceGroups/([^/]+)/providers/Microsoft\.Compute/disks/
      with: /resourceGroups/$1/providers/Microsoft.Compute/disks/
evidence:
  basis: source
  note: The patch does what the upgrader added in 3.28.0 does.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/18865
