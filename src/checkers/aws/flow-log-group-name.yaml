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
  - schemaVersion: 0
  - { attribute: log_group_name, isNot: absent }
message: >-
  aws 6 removed log_group_name, and the state still has the key. A plan upgrades the instance and passes, but
  `terraform show -json` fails until the upgrade has been saved.
advice: Run `terraform apply -refresh-only` once after the upgrade.
signatures:
  - ['unsupported attribute "log_group_name"']
  - [schema version 0 for aws_flow_log, does not match version 1 from the provider]
evidence:
  basis: reproduced
  note: >-
    `show -json` passes on 5.100.0. It fails on the key on 6.0.0, and on the schema version on 6.46.0, so the upgrader
    that was added does not end it. Plans with -refresh=false are reported to fail too.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/46014
    - https://github.com/hashicorp/terraform-provider-aws/pull/44191
