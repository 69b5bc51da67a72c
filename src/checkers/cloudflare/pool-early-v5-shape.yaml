id: cloudflare/pool-early-v5-shape
title: A load balancer pool written by an early cloudflare 5
provider: cloudflare/cloudflare
types: [cloudflare_load_balancer_pool]
versions:
  - { introduced: 5.19.0, fixed: 5.20.0 }
effect: error
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: origin_steering, is: object }
message: The upgrader reads schema version 0 as the shape of cloudflare 4, with lists where this instance has objects.
advice: Or apply once with 5.18.0 first.
signatures:
  - ['AttributeName("origin_steering"): invalid JSON, expected "[", got "{"']
evidence:
  basis: source
  note: The changelog lists the fix under 5.20.0.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/7098
