id: tls/locally-signed-null-flags
title: A locally signed certificate from tls 3 with unset flags
provider: hashicorp/tls
types: [tls_locally_signed_cert]
versions:
  - { introduced: 4.0.5 }
effect: replace
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: (is_ca_certificate|set_subject_key_id), is: [absent, null] }
message: >-
  Flags that the configuration leaves out are not stored. Their default, false, is planned as a change, and applying
  that issues a new certificate.
advice: Apply the patch. Or apply once with tls 4.0.4, which stores the flags in place.
signatures:
  - [tls_locally_signed_cert, "+ is_ca_certificate = false # forces replacement"]
  - [tls_locally_signed_cert, "+ set_subject_key_id = false # forces replacement"]
patch:
  safety: safe
  summary: store false for the unset flags
  edits:
    - { set: (is_ca_certificate|set_subject_key_id), if: { is: [absent, null] }, value: false }
evidence:
  basis: reproduced
  note: >-
    4.0.5 and 4.3.0 plan to replace what 3.1.0 made, and 4.0.4 does not. With the patch, no release from 4.0.4 to
    4.1.0 does, nor 4.2.1 or 4.3.0, and 3.1.0 plans no changes. The source of 4.2.1 has no upgrader.
