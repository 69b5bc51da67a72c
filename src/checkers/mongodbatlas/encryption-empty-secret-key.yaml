id: mongodbatlas/encryption-empty-secret-key
title: Encryption at rest with an empty AWS secret key
provider: mongodb/mongodbatlas
types: [mongodbatlas_encryption_at_rest]
versions:
  - { introduced: 1.12.2, fixed: 1.13.0 }
effect: error
certainty: likely
ordinary: true
when:
  - { attribute: "aws_kms_config[*].secret_access_key", equals: "" }
message: An unset secret_access_key is stored as an empty string. The plan changes it to null, and the apply puts the empty string back.
advice: To stay on an affected version, set it to null in the state.
signatures:
  - [mongodbatlas_encryption_at_rest, secret_access_key, inconsistent values for sensitive attribute]
patch:
  safety: safe
  summary: set the empty secret_access_key to null
  edits:
    - { set: "aws_kms_config[*].secret_access_key", value: null, if: { equals: "" } }
evidence:
  basis: source
  note: >-
    handleAwsKmsConfigDefaults copies the stored key into the new state in 1.12.2 and 1.12.3; 1.12.0 and 1.12.1 do not.
    1.13.0 turns an empty key into null, as the patch does.
  links:
    - https://github.com/mongodb/terraform-provider-mongodbatlas/pull/1617
