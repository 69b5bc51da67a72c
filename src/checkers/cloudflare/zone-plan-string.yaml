id: cloudflare/zone-plan-string
title: A zone whose plan is still a string
provider: cloudflare/cloudflare
types: [cloudflare_zone]
versions:
  - { introduced: 5.5.0, fixed: 5.19.0 }
effect: error
ordinary: true
when:
  - { attribute: plan, is: string }
message: plan is stored as a string, as cloudflare 4 wrote it. cloudflare 5 expects an object.
advice: Apply once with 4.52.5 before you upgrade to 5.19.0.
signatures:
  - [cloudflare_zone, 'AttributeName("plan"): invalid JSON, expected "{"']
patch:
  safety: unsafe
  timing: after
  summary: make objects of plan and account_id, and move zone to name
  risk: >-
    cloudflare 4 cannot read the result, so merge the bump first. 5.19.0 cannot either, until you have applied once with
    5.18.0. Never apply a plan that replaces the zone.
  edits:
    - { wrap: plan, key: id }
    - { move: account_id, to: account.id }
    - { move: zone, to: name }
evidence:
  basis: source
  note: >-
    5.5.0 brought plan back as an object, and 5.19.0 added an upgrader from the shape of cloudflare 4. A user's script
    made the first two edits.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/6580
