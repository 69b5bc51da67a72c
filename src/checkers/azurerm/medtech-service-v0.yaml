id: azurerm/medtech-service-v0
title: A MedTech service at schema version 0
provider: hashicorp/azurerm
types: [azurerm_healthcare_medtech_service]
versions:
  - { introduced: 3.53.0 }
via: 3.51.0
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
message: The upgrader parses the id as that of a FHIR destination, so it refuses every MedTech service.
advice: Apply once with a release from 3.35.0 to 3.52.0, then move on. Or apply the patch.
signatures:
  - [Microsoft.HealthcareApis/workspaces/, /iotconnectors/, expected 12 segments]
  - [Microsoft.HealthcareApis/workspaces/, /iotconnectors/, parsing the FhirDestination ID]
patch:
  safety: unsafe
  timing: after
  summary: correct the case of the keywords in the id, and set the schema version to 1
  risk: Releases before 3.35.0 cannot read the result, so merge the bump first. Whatever refers to this id sees a new value.
  edits:
    - replace: id
      pattern: (?i)/resourceGroups/([^/]+)/providers/Microsoft\.HealthcareApis/workspaces/([^/]+)/iotConnectors/
      with: /resourceGroups/$1/providers/Microsoft.HealthcareApis/workspaces/$2/iotConnectors/
    - { setSchemaVersion: 1 }
evidence:
  basis: reproduced
  note: >-
    3.51.0 upgrades it, to the id that the patch writes. 3.54.0, 3.62.1 and 4.74.0 fail, and read the patched state. The
    wrong parser came in 3.53.0 and is still in 5.2.0.
