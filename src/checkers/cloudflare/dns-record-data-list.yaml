id: cloudflare/dns-record-data-list
title: A DNS record renamed in place whose data is still a list
provider: cloudflare/cloudflare
types: [cloudflare_dns_record]
versions:
  - { introduced: 5.0.0 }
effect: error
when:
  - schemaVersion: 0
  - { attribute: data, is: list }
message: data is stored as a list, as cloudflare_record had it. cloudflare_dns_record expects an object.
advice: Remove the record from the state and import it again as ZONE_ID/RECORD_ID.
signatures:
  - [cloudflare_dns_record, 'AttributeName("data"): invalid JSON']
patch:
  safety: unsafe
  summary: take data out of its list
  risk: The fields inside a data block may need converting too. Read the next plan before you apply it.
  edits:
    - { unwrap: data }
evidence:
  basis: source
  note: >-
    data is an object from 5.0.0. At 5.22.0 schema version 0 is still read in that shape; only version 3 is converted.
  links:
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5102
    - https://github.com/cloudflare/terraform-provider-cloudflare/issues/5044
