id: google/kms-cert-chains-string
title: A KMS key version whose certificate chains are strings
provider: [hashicorp/google, hashicorp/google-beta]
types: [google_kms_crypto_key_version]
versions:
  - { introduced: 5.20.0 }
effect: error
ordinary: true
when:
  - schemaVersion: 0
  - attribute: attestation[*].cert_chains[*].(cavium_certs|google_card_certs|google_partition_certs)
    is: string
message: The attestation's certificate chains are stored as strings. The provider made them lists without converting stored values.
advice: Apply the patch. Or remove the key version from the state and import it again.
signatures:
  - ["missing expected [", google_kms_crypto_key_version]
patch:
  safety: safe
  timing: after
  summary: set the empty certificate chains to null
  when:
    - not:
        attribute: attestation[*].cert_chains[*].(cavium_certs|google_card_certs|google_partition_certs)
        isNot: [absent, null, empty]
  edits:
    - set: attestation[*].cert_chains[*].(cavium_certs|google_card_certs|google_partition_certs)
      if: { is: string }
      value: null
evidence:
  basis: reproduced
  note: >-
    Fails on 5.20.0 and 7.33.0, and passes on 5.19.0. With the patch, all three plan no changes. The type still has no
    upgrader in 7.45.0. google-beta was not run.
  links:
    - https://github.com/hashicorp/terraform-provider-google/pull/17486
