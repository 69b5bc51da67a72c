id: tls/empty-subject-fields
title: A subject from tls 3 with empty fields
provider: hashicorp/tls
types: [tls_cert_request, tls_self_signed_cert]
versions:
  - { introduced: 4.0.0 }
effect: replace
certainty: likely
ordinary: true
when:
  - schemaVersion: 0
  - any:
      - attribute: subject[*].(common_name|country|locality|organization|organizational_unit|postal_code|province|serial_number)
        is: empty
      - { attribute: "subject[*].street_address", is: empty }
message: >-
  tls 3 stored empty values for the subject fields that the configuration leaves out. tls 4 tells empty from null, and
  makes a new certificate or request for the difference.
advice: Write the same empty values in the subject block, such as `country = ""`, or apply the patch. Do not do both.
signatures:
  - ["subject { # forces replacement", "street_address = [] -> null # forces replacement"]
patch:
  safety: unsafe
  timing: after
  summary: set the empty subject fields to null
  risk: If the configuration sets these fields to empty values, the patch causes the replacement that it is meant to prevent.
  edits:
    - set: subject[*].(common_name|country|locality|organization|organizational_unit|postal_code|province|serial_number|street_address)
      if: { is: empty }
      value: null
evidence:
  basis: reproduced
  note: >-
    Every release from 4.0.4 to 4.3.0 plans to replace what 3.1.0 made, and the source of 4.2.1 has no upgrader. The
    patch ends that, and 3.1.0 plans no changes with it. The same empty values in the configuration end it too. 4.0.0
    is from the reports.
  links:
    - https://github.com/hashicorp/terraform-provider-tls/issues/284
    - https://github.com/hashicorp/terraform-provider-tls/issues/263
    - https://github.com/hashicorp/terraform-provider-tls/issues/491
