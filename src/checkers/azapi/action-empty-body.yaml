id: azapi/action-empty-body
title: A resource action whose body is an empty string
provider: azure/azapi
types: [azapi_resource_action]
versions:
  - { introduced: 2.0.1, fixed: 2.4.0 }
effect: error
ordinary: true
when:
  - schemaVersion: { below: 2 }
  - { attribute: body.value, equals: "" }
message: body is stored as an empty string, which the upgrader tries to parse as JSON.
advice: To stay on an affected version, store an empty JSON object as the body.
signatures:
  - [failed to migrate body to dynamic value]
patch:
  safety: unsafe
  summary: set body to an empty JSON object
  risk: If the configuration's body differs, the next apply runs the action again.
  edits:
    - { set: body.value, value: "{}" }
evidence:
  basis: source
  note: The changelog lists the fix under 2.4.0. The edit was suggested in the thread.
  links:
    - https://github.com/Azure/terraform-provider-azapi/issues/801
