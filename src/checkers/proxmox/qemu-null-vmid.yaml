id: proxmox/qemu-null-vmid
title: A virtual machine with a null vmid
provider: telmate/proxmox
types: [proxmox_vm_qemu]
versions:
  - { fixed: 3.0.1-rc7 }
effect: replace
certainty: possible
ordinary: true
when:
  - { attribute: vmid, is: null }
message: vmid is null, as an import leaves it, and the refresh does not fill it in. If the configuration sets vmid, the plan replaces the machine.
advice: If the plan shows that, set vmid in the state to the number at the end of the id.
signatures:
  - [proxmox_vm_qemu, + vmid, forces replacement]
evidence:
  basis: source
  note: A change of vmid forces a replacement, and the refresh stores it only from 3.0.1-rc7. Two threads confirm the edit.
  links:
    - https://github.com/Telmate/terraform-provider-proxmox/issues/738
    - https://github.com/Telmate/terraform-provider-proxmox/issues/657
    - https://github.com/Telmate/terraform-provider-proxmox/pull/1242
