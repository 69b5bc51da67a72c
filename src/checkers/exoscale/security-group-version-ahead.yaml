id: exoscale/security-group-version-ahead
title: A security group at a schema version that the provider forgot
provider: exoscale/exoscale
types: [exoscale_security_group]
versions:
  - { introduced: 0.69.0, fixed: 0.69.2 }
effect: error
ordinary: true
when:
  - schemaVersion: 1
message: The group is stored at schema version 1, and this release went back to 0 by mistake.
advice: Do not lower schema_version in the state. 0.69.2 and later cannot read version 0.
signatures:
  - [Resource instance managed by newer provider version, exoscale_security_group]
evidence:
  basis: source
  note: The schema version is 1 in 0.68.0, 0 in 0.69.0 and 0.69.1, and 1 again from 0.69.2.
  links:
    - https://github.com/exoscale/terraform-provider-exoscale/issues/525
