id: proxmox/qemu-old-disk-block
title: A virtual machine whose disk block is in the format of 2.x
provider: telmate/proxmox
types: [proxmox_vm_qemu]
versions:
  - { introduced: 3.0.1-rc4 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: "disk[*].(backup|iothread|replicate)", is: number }
message: A disk's flags are stored as 0 or 1. The disk block came back in a new format under its old name, with booleans and no upgrader.
advice: >-
  Rewrite the disk blocks of the configuration, then remove the machine from the state and import it again.
  Read the next plan for replacements before you apply it.
signatures:
  - [bool is required, proxmox_vm_qemu]
evidence:
  basis: source
  note: >-
    iothread and replicate are integers in 2.9.14. 3.0.1-rc2 and 3.0.1-rc3 have no disk block, and from 3.0.1-rc4 its flags
    are booleans. 3.0.2-rc09 has no upgrader.
