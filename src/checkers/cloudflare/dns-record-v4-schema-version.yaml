id: cloudflare/dns-record-v4-schema-version
title: A DNS record renamed in place that kept the schema version of cloudflare 4
provider: cloudflare/cloudflare
types: [cloudflare_dns_record]
versions:
  - { introduced: 5.0.0, last: 5.18.0 }
effect: error
when:
  - schemaVersion: 3
message: The instance has schema version 3, from cloudflare_record. cloudflare 5 counts from 0 again and takes it for newer.
advice: Remove the record from the state and import it again as ZONE_ID/RECORD_ID.
patch:
  safety: unsafe
  summary: set schema_version to 0
  risk: Other attributes keep the shape that cloudflare 4 gave them, and may fail or show as changes. Check again afterwards.
  edits:
    - { setSchemaVersion: 0 }
evidence:
  basis: source
  note: The vendor's own state rewrite makes this edit.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5044
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5214
