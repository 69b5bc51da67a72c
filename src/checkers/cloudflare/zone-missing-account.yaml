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
message: >-
  The zone has no account object, and a refresh does not fill it in. cloudflare 5 takes that for a move to another
  account.
advice: Never apply a plan that replaces the zone. It deletes the zone with all its records.
signatures:
  - ['resource "cloudflare_zone"', + account, forces replacement]
patch:
  safety: unsafe
  timing: after
  summary: move account_id to account.id, and zone to name
  risk: >-
    cloudflare 4 cannot read the result, so merge the bump first. 5.19.0 cannot either, until you have applied once with
    5.18.0. Never apply a plan that replaces the zone.
  edits:
    - { move: account_id, to: account.id }
    - { move: zone, to: name }
evidence:
  basis: source
  note: >-
    A change of account or of name replaces the zone. Until 5.2.0 a refresh reads only computed attributes, so both
    stay null. The patch follows from that and has not been tried.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5169
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5472
