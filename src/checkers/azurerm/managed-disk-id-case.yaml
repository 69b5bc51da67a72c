id: azurerm/managed-disk-id-case
title: A managed disk whose id is in the wrong case
provider: hashicorp/azurerm
types: [azurerm_managed_disk]
versions:
  - { introduced: 3.24.0, fixed: 3.28.0 }
effect: error
phase: refresh
when:
  - attribute: id
    matches: (?i)/resourceGroups/[^/]+/providers/Microsoft\.Compute/disks/
    notMatches: /resourceGroups/[^/]+/providers/Microsoft\.Compute/disks/
message: A keyword in the id, such as resourceGroups, is in the wrong case. The provider refuses the id when it refreshes.
advice: To stay on an affected version, correct the case in the state.
signatures:
  - [/disks/, 'expected the segment "microsoft.compute" to be "Microsoft.Compute"']
  - [Microsoft.Compute/disks/, 'expected the segment "resourcegroups" to be "resourceGroups"']
patch:
  safety: unsafe
  summary: correct the case of the keywords in the id
  risk: Resources that refer to this id see a new value, which can change or replace them. Read the next plan.
  edits:
    - replace: id
      pattern: (?i)/resourceGroups/([^/]+)/providers/Microsoft\.Compute/disks/
      with: /resourceGroups/$1/providers/Microsoft.Compute/disks/
evidence:
  basis: reproduced
  note: >-
    3.24.0 fails in a refresh against a mock API; 3.23.0 and 3.28.0 pass. The patched state passes with 3.23.0 and
    3.24.0. The patch does what the upgrader added in 3.28.0 does.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/18865
