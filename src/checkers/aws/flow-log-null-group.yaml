id: aws/flow-log-null-group
title: A flow log whose log_group_name is null
provider: hashicorp/aws
types: [aws_flow_log]
versions:
  - { introduced: 6.46.0 }
effect: panic
phase: upgrade
when:
  - schemaVersion: 0
  - { attribute: log_group_name, is: null }
message: The upgrader expects log_group_name to be a string, but it is null.
advice: Apply the patch, which stores the empty string that a flow log without a log group normally has.
signatures:
  - ["interface {} is nil, not string", flowLogStateUpgradeV0]
patch:
  safety: safe
  summary: set the null log_group_name to an empty string
  edits:
    - { set: log_group_name, value: "" }
evidence:
  basis: reproduced
  note: >-
    Panics on 6.46.0 and passes on 6.42.0; the releases between were not run. With the patch, 5.100.0 and 6.46.0 plan
    no changes. No fix was found in the source.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/pull/47699
