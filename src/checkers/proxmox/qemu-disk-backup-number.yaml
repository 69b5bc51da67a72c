id: proxmox/qemu-disk-backup-number
title: A virtual machine whose disk has a number for backup
provider: telmate/proxmox
types: [proxmox_vm_qemu]
versions:
  - { introduced: 2.9.13, through: 3.0.1-rc1 }
effect: error
phase: upgrade
ordinary: true
when:
  - { attribute: "disk[*].backup", is: number }
message: A disk's backup is stored as 0 or 1, and the attribute became a boolean with no upgrader.
advice: Change it to false or true in the state and in the configuration, or pin 2.9.11.
signatures:
  - [bool is required, proxmox_vm_qemu]
patch:
  safety: unsafe
  timing: after
  summary: change backup from 0 or 1 to false or true
  risk: Releases before 2.9.13 cannot read the result, so merge the version bump first.
  edits:
    - { set: "disk[*].backup", value: false, if: { equals: 0 } }
    - { set: "disk[*].backup", value: true, if: { equals: 1 } }
evidence:
  basis: source
  note: backup is an integer in 2.9.12 and a boolean from 2.9.13, with no upgrader. 3.0.1-rc2 removes the disk block. The threads suggest the edit.
  links:
    - https://github.com/Telmate/terraform-provider-proxmox/issues/933
    - https://github.com/Telmate/terraform-provider-proxmox/issues/702
    - https://github.com/Telmate/terraform-provider-proxmox/issues/681
    - https://github.com/Telmate/terraform-provider-proxmox/pull/923
