id: tls/max-path-length-missing
title: A certificate with no max_path_length
provider: hashicorp/tls
types: [tls_locally_signed_cert, tls_self_signed_cert]
versions:
  - { introduced: 4.2.0, fixed: 4.2.1 }
effect: replace
ordinary: true
when:
  - { attribute: max_path_length, is: [absent, null] }
message: max_path_length is not stored, so its default is planned as a change. Applying that issues a new certificate.
advice: Do not apply a plan that replaces it.
signatures:
  - ["max_path_length = -1 # forces replacement"]
evidence:
  basis: reproduced
  note: 4.2.0 plans to replace both types. 4.1.0, 4.2.1 and 4.3.0 do not.
  links:
    - https://github.com/hashicorp/terraform-provider-tls/issues/735
