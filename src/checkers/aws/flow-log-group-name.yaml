id: aws/flow-log-group-name
title: A flow log that still stores log_group_name
provider: hashicorp/aws
types: [aws_flow_log]
versions:
  - { introduced: 6.0.0 }
effect: error
certainty: possible
ordinary: true
when:
  - { attribute: log_group_name, isNot: absent }
message: >-
  aws 6 removed log_group_name. A full plan drops the stored key, but commands that decode the state without upgrading
  it fail on it.
advice: Run `terraform apply -refresh-only` once after the upgrade.
signatures:
  - ['unsupported attribute "log_group_name"', aws_flow_log]
evidence:
  basis: reported
  note: In the report, the plan prints it as a warning.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/46014
