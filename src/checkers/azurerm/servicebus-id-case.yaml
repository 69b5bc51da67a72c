id: azurerm/servicebus-id-case
title: A Service Bus subscription or rule set at schema version 0 whose id is in the wrong case
provider: hashicorp/azurerm
types: [azurerm_servicebus_subscription, azurerm_servicebus_namespace_network_rule_set]
versions:
  - { introduced: 3.15.0 }
via: 3.14.0
effect: error
phase: upgrade
when:
  - schemaVersion: 0
  - attribute: id
    matches: (?i)/resourceGroups/[^/]+/providers/Microsoft\.ServiceBus/namespaces/
    notMatches: /resourceGroups/[^/]+/providers/Microsoft\.ServiceBus/namespaces/
message: >-
  A keyword in the id, such as Microsoft.ServiceBus, is in the wrong case, and the upgrader refuses it. The import
  examples in the provider's manual had this spelling.
advice: Apply once with 3.14.0, whose upgrader corrects the case, then move on. Or apply the patch.
signatures:
  - [/subscriptions/, /topics/, staticMicrosoftServiceBus, microsoft.servicebus]
  - [staticMicrosoftServiceBus, Microsoft.Servicebus/namespaces/]
patch:
  safety: unsafe
  summary: correct the case of the keywords in the id
  risk: Resources that refer to this id see a new value, which can change or replace them. Read the next plan.
  edits:
    - replace: id
      pattern: (?i)/resourceGroups/([^/]+)/providers/Microsoft\.ServiceBus/namespaces/
      with: /resourceGroups/$1/providers/Microsoft.ServiceBus/namespaces/
evidence:
  basis: reproduced
  note: >-
    3.14.0 upgrades both types. 3.15.0 and 3.62.1 fail on both, and 4.74.0 on the subscription; they read the patched
    state. An import keeps the id as it was typed. The subscription's parser is still strict in 5.2.0.
