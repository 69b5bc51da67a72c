id: cloudflare/zone-early-v5-shape
title: A zone written by an early cloudflare 5
provider: cloudflare/cloudflare
types: [cloudflare_zone]
versions:
  - { introduced: 5.19.0 }
via: 5.18.0
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: account, isNot: absent }
message: The upgrader reads schema version 0 as the shape of cloudflare 4, which has no account attribute.
advice: Apply once with 5.18.0, so that the instance reaches schema version 1, then upgrade.
signatures:
  - [Failed to unmarshal v4 zone state]
evidence:
  basis: source
  note: >-
    Releases up to 5.16.0 write schema version 0. From 5.19.0, and still at 5.22.0, that is decoded strictly with the
    schema of cloudflare 4. The vendor's migration guide lists the type among those that must pass through 5.17 or 5.18.
