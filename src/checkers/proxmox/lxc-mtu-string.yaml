id: proxmox/lxc-mtu-string
title: A container whose mtu is a string that is not a number
provider: telmate/proxmox
types: [proxmox_lxc]
versions:
  - { introduced: 2.9.6 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: "network[*].mtu", notMatches: "^[+-]?[0-9]+$" }
message: An unset mtu is stored as an empty string, and the attribute became a number with no upgrader.
advice: Set it to 0 in the state, which means unset.
signatures:
  - [a number is required, proxmox_lxc]
patch:
  safety: unsafe
  timing: after
  summary: set the empty mtu to 0
  risk: Releases before 2.9.6 read it as the text "0" and may plan a change, so merge the version bump first.
  when:
    - not: { attribute: "network[*].mtu", notMatches: "^([+-]?[0-9]+)?$" }
  edits:
    - { set: "network[*].mtu", value: 0, if: { equals: "" } }
evidence:
  basis: source
  note: mtu is a string in 2.9.5 and an integer from 2.9.6 to 3.0.2-rc09, with no upgrader. The thread confirms the edit.
  links:
    - https://github.com/Telmate/terraform-provider-proxmox/issues/502
    - https://github.com/Telmate/terraform-provider-proxmox/issues/535
