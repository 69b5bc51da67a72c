id: azapi/action-empty-body
title: An azapi resource whose body is an empty string
provider: azure/azapi
types: [azapi_data_plane_resource, azapi_resource, azapi_resource_action, azapi_update_resource]
versions:
  - { introduced: 2.0.0-beta, fixed: 2.4.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 1
  - { attribute: body.value, equals: "" }
message: body is stored as an empty string, which the upgrader tries to parse as JSON.
advice: To stay on an affected version, set body to null in the state.
signatures:
  - [failed to migrate body to dynamic value]
patch:
  safety: unsafe
  summary: set body to null
  risk: If the configuration still sets a body, the next apply sends it, and an action runs again.
  edits:
    - { set: body, value: null }
evidence:
  basis: source
  note: >-
    The upgraders of the four types share the function that parses body. From 2.4.0 it turns an empty string into
    null, as the patch does. The failure was reported for azapi_resource_action.
  links:
    - https://github.com/Azure/terraform-provider-azapi/issues/801
