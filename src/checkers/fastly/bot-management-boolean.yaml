id: fastly/bot-management-boolean
title: A service whose bot_management is a boolean
provider: fastly/fastly
types: [fastly_service_vcl]
versions:
  - { introduced: 9.0.0, fixed: 9.1.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - { attribute: "product_enablement[*].bot_management", is: boolean }
message: bot_management is stored as a boolean, and this release made it a block with no upgrader.
advice: In the configuration, rewrite bot_management as a block with enabled and contentguard.
signatures:
  - ["missing expected [", fastly_service_vcl]
patch:
  safety: unsafe
  timing: after
  summary: turn bot_management into a block
  risk: 8.x cannot read the result, so merge the version bump first.
  edits:
    - { set: "product_enablement[*].bot_management", value: [], if: { equals: false } }
    - {
        set: "product_enablement[*].bot_management",
        value: [{ contentguard: "off", enabled: true }],
        if: { equals: true },
      }
evidence:
  basis: source
  note: The attribute is a boolean in 8.8.0 and a list in 9.0.0. 9.1.0 adds upgradeServiceVCLStateV0toV1, which does what the patch does.
  links:
    - https://github.com/fastly/terraform-provider-fastly/issues/1224
