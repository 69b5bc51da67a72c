id: azurerm/app-null-plan
title: An App Service app at schema version 0 without a service plan
provider: hashicorp/azurerm
types: [azurerm_linux_web_app]
versions:
  - { introduced: 4.74.0, last: 4.74.0 }
effect: panic
when:
  - schemaVersion: 0
  - { attribute: service_plan_id, is: [absent, null] }
message: The upgrader takes service_plan_id for a string, and it is null or missing.
advice: Write the id of the app's service plan into service_plan_id, or remove the app from the state and import it again.
signatures:
  - [WebAppV0toV1, interface conversion]
evidence:
  basis: source
  note: The upgrader asserts a string without checking.
