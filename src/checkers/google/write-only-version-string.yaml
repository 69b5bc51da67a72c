id: google/write-only-version-string
title: The version of a write-only secret, stored by 6.49.0 as text
provider: [hashicorp/google, hashicorp/google-beta]
types: [google_bigquery_data_transfer_config, google_secret_manager_secret_version]
versions:
  - { introduced: 6.49.1 }
effect: error
ordinary: true
when:
  - schemaVersion: 0
  - any:
      - { attribute: secret_data_wo_version, is: string, notMatches: '^[+-]?[\d.]+$' }
      - { attribute: "sensitive_params[*].secret_access_key_wo_version", is: string, notMatches: '^[+-]?[\d.]+$' }
message: >-
  The version of a write-only secret is stored as text that is no number. It is a string in 6.49.0 alone, and the next
  release made it a number again without converting stored values.
advice: >-
  If it is empty, apply the patch. Otherwise write the same number in the state and in the configuration: if they
  differ, a secret version is replaced.
signatures:
  - [a number is required, google_bigquery_data_transfer_config]
  - [a number is required, google_secret_manager_secret_version]
patch:
  safety: safe
  timing: after
  summary: set the empty secret_access_key_wo_version to null
  when:
    - { attribute: "sensitive_params[*].secret_access_key_wo_version", equals: "" }
  edits:
    - { set: "sensitive_params[*].secret_access_key_wo_version", value: null }
evidence:
  basis: reproduced
  note: >-
    6.49.0 reads both types; 6.49.1 and 7.33.0 read neither. All of them read the patched state. 6.49.0 takes any text,
    and an argument that its block does not set is stored as an empty string. Neither type has an upgrader in 7.45.0.
    google 8 stores a string again, under schema version 1.
