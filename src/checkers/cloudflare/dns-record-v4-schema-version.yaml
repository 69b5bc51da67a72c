id: cloudflare/dns-record-v4-schema-version
title: A DNS record renamed in place that kept the schema version of cloudflare 4
provider: cloudflare/cloudflare
types: [cloudflare_dns_record]
versions:
  - { introduced: 5.0.0, fixed: 5.19.0 }
effect: error
when:
  - schemaVersion: 3
message: >-
  The instance has schema version 3, which it kept from cloudflare_record. cloudflare 5 numbers its schemas from 0
  again, so it refuses the instance as too new.
advice: >-
  To stay on an affected version, remove the record from the state and import it again as ZONE_ID/RECORD_ID.
signatures:
  - [cloudflare_dns_record, Resource instance managed by newer provider version]
patch:
  safety: unsafe
  timing: after
  summary: set schema_version to 0, and take data out of its list
  risk: >-
    Other attributes keep the shape that cloudflare 4 gave them, and may fail or show as changes. The upgrader in
    5.19.0 no longer converts them afterwards.
  edits:
    - { setSchemaVersion: 0 }
    - { unwrap: data }
evidence:
  basis: source
  note: >-
    The type is at schema version 0 until 5.19.0, which adds an upgrader from version 3. The vendor's own state
    rewrite lowers the number too.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5044
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5214
