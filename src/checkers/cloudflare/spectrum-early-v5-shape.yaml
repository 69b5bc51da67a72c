id: cloudflare/spectrum-early-v5-shape
title: A Spectrum application written by an early cloudflare 5
provider: cloudflare/cloudflare
types: [cloudflare_spectrum_application]
versions:
  - { introduced: 5.19.0, fixed: 5.20.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: (dns|origin_dns|edge_ips), is: object }
message: The upgrader reads schema version 0 as the shape of cloudflare 4, with lists where this instance has objects.
advice: To use 5.19, apply once with 5.18.0 first.
signatures:
  - ['AttributeName("dns"): invalid JSON, expected "[", got "{"']
evidence:
  basis: source
  note: >-
    Releases up to 5.16.0 write schema version 0. 5.19 reads that with the schema of cloudflare 4; 5.20.0 looks at the
    shape first.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/7098
