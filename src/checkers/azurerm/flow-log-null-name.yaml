id: azurerm/flow-log-null-name
title: A flow log at schema version 0 whose name is null
provider: hashicorp/azurerm
types: [azurerm_network_watcher_flow_log]
versions:
  - { introduced: 2.96.0 }
effect: panic
phase: upgrade
when:
  - schemaVersion: 0
  - { attribute: name, is: null }
message: The upgrader builds the new id from name. It expects a string, but name is null.
advice: Write the flow log's name into the state, or refresh once with 2.95.0, which stores it.
signatures:
  - [NetworkWatcherFlowLogV0ToV1, interface conversion]
patch:
  safety: unsafe
  timing: after
  summary: remove the null name, so that the upgrader derives one
  risk: >-
    The upgrader assumes the name that the Azure portal would give. If the flow log has another, the next plan wants
    to create it again.
  versions:
    - { introduced: 2.98.0 }
  edits:
    - { remove: name }
evidence:
  basis: reproduced
  note: >-
    2.98.0 and 4.74.0 panic, and pass with the patch; 2.65.0 passes. The upgrader came in 2.96.0. From 2.98.0 it allows
    for a missing name, but at 5.2.0 still not for a null one.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/15537
