id: aws/flow-log-null-group
title: A flow log whose log_group_name is null
provider: hashicorp/aws
types: [aws_flow_log]
versions:
  - { introduced: 6.46.0 }
effect: panic
when:
  - schemaVersion: 0
  - { attribute: log_group_name, is: null }
message: log_group_name is null, and the upgrader takes it for a string.
advice: Apply the patch, which stores the empty string that a flow log without a log group normally has.
signatures:
  - ["interface {} is nil, not string", flowLogStateUpgradeV0]
patch:
  safety: unsafe
  summary: Set the null log_group_name to an empty string
  risk: The cure is read from the upgrader's source.
  edits:
    - { set: log_group_name, value: "" }
evidence:
  basis: source
  note: flowLogStateUpgradeV0 asserts a string for every value but the empty one.
