id: auth0/connection-fields-map
title: A connection whose fields_map is a map
provider: auth0/auth0
types: [auth0_connection]
versions:
  - { introduced: 0.32.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: { below: 3 }
  - { attribute: "options[*].fields_map", is: object }
message: fields_map is stored as a map, and it became a string of JSON with no upgrader.
advice: Wrap fields_map in jsonencode() in the configuration, then remove the connection from the state and import it again.
signatures:
  - [string is required, auth0_connection]
patch:
  safety: unsafe
  timing: after
  summary: set the empty fields_map to null
  risk: The edit follows from the provider's schema and has not been run.
  edits:
    - { set: "options[*].fields_map", value: null, if: { equals: {} } }
evidence:
  basis: source
  note: The attribute is a map in 0.31.0 and a string from 0.32.0, both at schema version 2. The changelog advises the import. 1.55.0 has no upgrader.
  links:
    - https://github.com/auth0/terraform-provider-auth0/issues/252
