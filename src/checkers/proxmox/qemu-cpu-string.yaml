id: proxmox/qemu-cpu-string
title: A virtual machine whose cpu is a string
provider: telmate/proxmox
types: [proxmox_vm_qemu]
versions:
  - { introduced: 3.0.1-rc9 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: cpu, is: string }
message: cpu is stored as a string, and the name now belongs to a block, with no upgrader.
advice: Move the CPU type to cpu_type or a cpu block in the configuration, and set cpu to null in the state.
signatures:
  - ["missing expected [", proxmox_vm_qemu]
patch:
  safety: unsafe
  timing: after
  summary: set cpu to null
  risk: The state forgets the CPU type until the next refresh. An apply with an earlier release can bring the string back.
  edits:
    - { set: cpu, value: null }
evidence:
  basis: source
  note: cpu is a string in 3.0.1-rc8 and a list from 3.0.1-rc9 to 3.0.2-rc09, with no upgrader. The reporter found that states with null load.
  links:
    - https://github.com/Telmate/terraform-provider-proxmox/issues/1318
    - https://github.com/Telmate/terraform-provider-proxmox/issues/1438
