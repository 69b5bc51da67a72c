id: google/interconnect-attachment-mtu-string
title: An interconnect attachment whose mtu is not a number
provider: [hashicorp/google, hashicorp/google-beta]
types: [google_compute_interconnect_attachment]
versions:
  - { introduced: 3.62.0, fixed: 3.63.0 }
effect: error
ordinary: true
when:
  - { attribute: mtu, notMatches: '^\d+$' }
message: mtu is a string that holds no number. The provider made it a number without converting stored values.
advice: Until you can upgrade, stay on the release that wrote the state.
signatures:
  - [a number is required, google_compute_interconnect_attachment]
patch:
  safety: unsafe
  timing: after
  summary: set the empty mtu to null
  risk: The cure is inferred from the source and has not been run.
  when:
    - { attribute: mtu, is: empty }
  edits:
    - { set: mtu, value: null }
evidence:
  basis: source
  note: >-
    mtu is a string in google 3.61.0, a number with no upgrader in 3.62.0, and a string again in 3.63.0. google-beta is
    generated from the same definitions, and was not read.
  links:
    - https://github.com/hashicorp/terraform-provider-google/issues/8791
