id: azurerm/flow-log-missing-name
title: A flow log at schema version 0 without a name
provider: hashicorp/azurerm
types: [azurerm_network_watcher_flow_log]
versions:
  - { introduced: 2.96.0, fixed: 2.98.0 }
effect: panic
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: name, is: absent }
message: The upgrader reads name, which the release that wrote this instance did not store.
advice: To stay on an affected version, first refresh once with 2.95.0, which stores the name.
signatures:
  - [NetworkWatcherFlowLogV0ToV1, interface conversion]
evidence:
  basis: source
  note: >-
    From 2.96.0 the upgrader asserts a string without checking. 2.98.0 allows for a missing key, and its build passes;
    a null name still panics there.
  links:
    - https://github.com/hashicorp/terraform-provider-azurerm/issues/15537
