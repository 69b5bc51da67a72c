id: google/bucket-retention-period
title: A storage bucket with a retention policy from before google 7
provider: [hashicorp/google, hashicorp/google-beta]
types: [google_storage_bucket]
versions:
  - { introduced: 7.0.0, fixed: 7.0.1 }
effect: panic
phase: upgrade
ordinary: true
when:
  - schemaVersion: { below: 4 }
  - { attribute: "retention_policy[0].retention_period", isNot: absent }
message: retention_period is stored as a number, and the upgrader that should make it a string expects another kind of number.
advice: To stay on 7.0.0, apply the patch. It converts the instance as the upgrader should have.
signatures:
  - [interface conversion, ResourceStorageBucketStateUpgradeV3]
patch:
  safety: unsafe
  timing: after
  summary: make retention_period a string and set the schema version to 4
  risk: google 6 cannot read the result, so merge the provider bump first.
  when:
    - schemaVersion: 3
  edits:
    - { convert: "retention_policy[0].retention_period", into: string }
    - { setSchemaVersion: 4 }
evidence:
  basis: reproduced
  note: >-
    Panics on 7.0.0, also from schema version 0, and passes there with the patch. Passes on 6.49.2 and 7.0.1.
    google-beta was not run, but is in the report.
  links:
    - https://github.com/hashicorp/terraform-provider-google/issues/24174
