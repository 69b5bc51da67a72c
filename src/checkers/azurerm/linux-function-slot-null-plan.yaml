id: azurerm/linux-function-slot-null-plan
title: A Linux function app slot at schema version 0 without a service plan
provider: hashicorp/azurerm
types: [azurerm_linux_function_app_slot]
versions:
  - { introduced: 3.88.0, fixed: 3.105.0 }
effect: panic
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: service_plan_id, is: [absent, null] }
message: The upgrader expects service_plan_id to be a string, but it is null or missing.
advice: To stay on an affected version, store an empty string, which the upgrader skips.
signatures:
  - [LinuxFunctionAppSlotV0toV1, interface conversion]
patch:
  safety: unsafe
  summary: set service_plan_id to an empty string
  risk: The edit follows from the upgrader's source and has not been tried. Read the next plan before you apply it.
  edits:
    - { set: service_plan_id, value: "" }
evidence:
  basis: source
  note: >-
    From 3.88.0 the upgrader asserts a string without checking, and returns early on an empty one. 3.105.0 added the
    check.
