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
advice: Apply once with 4.52.5 before that upgrade.
signatures:
  - [cloudflare_zone, 'AttributeName("plan"): unsupported type string']
patch:
  safety: unsafe
  summary: make objects of plan and account_id
  risk: cloudflare 4 cannot read the result, so merge the bump first. Never apply a plan that replaces the zone.
  edits:
    - { wrap: plan, key: id }
    - { move: account_id, to: account.id }
evidence:
  basis: source
  note: 5.19.0 added an upgrader from the shape of cloudflare 4. A user's script made these edits, and perhaps more.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/6580
