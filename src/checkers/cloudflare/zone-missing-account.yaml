id: cloudflare/zone-missing-account
title: A zone without the account object of cloudflare 5
provider: cloudflare/cloudflare
types: [cloudflare_zone]
versions:
  - { introduced: 5.0.0, fixed: 5.2.0, recommended: 5.19.0 }
effect: replace
ordinary: true
when:
  - { attribute: account, is: [absent, null] }
message: The zone has no account object, which cloudflare 5 takes for a move to another account.
advice: Never apply a plan that replaces the zone. It deletes the zone with all its records.
signatures:
  - [cloudflare_zone., must be replaced, "+ account = { # forces replacement"]
patch:
  safety: unsafe
  summary: move account_id to account.id
  risk: cloudflare 4 no longer finds account_id, so merge the bump first. Never apply a plan that still replaces the zone.
  edits:
    - { move: account_id, to: account.id }
evidence:
  basis: reported
  note: The fixed version is second-hand.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5169
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5472
