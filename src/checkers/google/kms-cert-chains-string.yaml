id: google/kms-cert-chains-string
title: A KMS key version whose certificate chains are strings
provider: [hashicorp/google, hashicorp/google-beta]
types: [google_kms_crypto_key_version]
versions:
  - { introduced: 5.20.0 }
effect: error
ordinary: true
when:
  - attribute: attestation[*].cert_chains[*].(cavium_certs|google_card_certs|google_partition_certs)
    is: string
message: The attestation's certificate chains are stored as strings. The provider made them lists without converting stored values.
advice: Apply the patch. Or remove the key version from the state and import it again.
signatures:
  - ["missing expected [", google_kms_crypto_key_version]
patch:
  safety: unsafe
  summary: Set the empty certificate chains to null
  risk: The cure is read from the source.
  when:
    - not:
        attribute: attestation[*].cert_chains[*].(cavium_certs|google_card_certs|google_partition_certs)
        isNot: [absent, null, empty]
  edits:
    - set: attestation[*].cert_chains[*].(cavium_certs|google_card_certs|google_partition_certs)
      if: { is: string }
      value: null
evidence:
  basis: source
  note: The three are lists in 5.20.0, and the type still has no upgrader in 7.45.0.
  links:
    - https://github.com/hashicorp/terraform-provider-google/pull/17486
