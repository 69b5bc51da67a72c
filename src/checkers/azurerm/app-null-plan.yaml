id: azurerm/app-null-plan
title: An App Service app at schema version 0 without a service plan
provider: hashicorp/azurerm
types: [azurerm_linux_function_app, azurerm_linux_web_app, azurerm_windows_function_app, azurerm_windows_web_app]
versions:
  - { introduced: 3.88.0 }
effect: panic
phase: upgrade
when:
  - schemaVersion: 0
  - { attribute: service_plan_id, is: [absent, null] }
message: The upgrader expects service_plan_id to be a string, but it is null or missing.
advice: >-
  Write the id of the app's service plan into service_plan_id (an empty string fails too), or remove the app from the
  state and import it again.
signatures:
  - [WebAppV0toV1, interface conversion]
  - [FunctionAppV0toV1, interface conversion]
evidence:
  basis: reproduced
  note: >-
    4.74.0 panics on all four types, and passes once the plan's id is filled in. For a Linux web app, 4.59.0 panics
    too and 3.62.1 passes. The unchecked read came in 3.88.0 and is still in 5.2.0.
