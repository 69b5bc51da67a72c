id: google/secret-version-zero
title: A secret version that stores the default secret_data_wo_version
provider: [hashicorp/google, hashicorp/google-beta]
types: [google_secret_manager_secret_version]
versions:
  - { introduced: 6.49.0, fixed: 6.49.1 }
effect: replace
ordinary: true
when:
  - { attribute: secret_data_wo_version, equals: 0 }
message: >-
  secret_data_wo_version is stored as 0, its old default. This release has no default, and takes the difference for a
  reason to destroy the secret version and make a new one.
advice: Do not apply a plan that replaces it.
signatures:
  - [google_secret_manager_secret_version, 'secret_data_wo_version = "0" -> null # forces replacement']
evidence:
  basis: reproduced
  note: 6.49.0 plans a replacement; 6.48.0 and 6.49.1 do not. google-beta was not run.
  links:
    - https://github.com/hashicorp/terraform-provider-google/issues/24044
    - https://github.com/hashicorp/terraform-provider-google/pull/24061
