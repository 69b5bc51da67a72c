id: google/patch-classifications-string
title: A patch deployment whose Windows update classifications are a string
provider: [hashicorp/google, hashicorp/google-beta]
types: [google_os_config_patch_deployment]
versions:
  - { introduced: 3.35.0 }
effect: error
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: "patch_config[*].windows_update[*].classifications", is: string }
message: The classifications of windows_update are stored as a string. The provider made them a list without converting stored values.
advice: Apply the patch. Or remove the deployment from the state and import it again.
signatures:
  - ["missing expected [", google_os_config_patch_deployment]
patch:
  safety: safe
  timing: after
  summary: set the empty classifications to null
  when:
    - { attribute: "patch_config[*].windows_update[*].classifications", equals: "" }
  edits:
    - { set: "patch_config[*].windows_update[*].classifications", value: null }
evidence:
  basis: reproduced
  note: >-
    3.51.0 and 7.33.0 fail, and read the patched state. By the source it is a string from 3.30.0 to 3.34.0, which store
    an empty one when the block does not set it, and the type still has no upgrader in 7.45.0.
