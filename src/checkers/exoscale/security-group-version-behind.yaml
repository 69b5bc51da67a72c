id: exoscale/security-group-version-behind
title: A security group at schema version 0, which has no upgrader
provider: exoscale/exoscale
types: [exoscale_security_group]
versions:
  - { introduced: 0.69.2 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
message: The group is stored at schema version 0, as 0.69.0, 0.69.1 and releases up to 0.32.0 write it, and the upgrader to version 1 is gone.
advice: Set schema_version to 1 in the state, or apply once with 0.68.0, which has the upgrader.
signatures:
  - [Unable to Upgrade Resource State, exoscale_security_group]
patch:
  safety: unsafe
  timing: after
  summary: set schema_version to 1
  risk: The release that wrote this group cannot read the result, so merge the version bump first.
  when:
    - { attribute: name, notMatches: '\p{Lu}' }
  edits:
    - { setSchemaVersion: 1 }
evidence:
  basis: source
  note: >-
    0.69.2 sets the schema version to 1 with no upgrader, and 0.70.0 still has none. The upgrader of 0.68.0 only put the name
    in lower case, so for such a name the patch does the same.
  links:
    - https://github.com/exoscale/terraform-provider-exoscale/issues/525
