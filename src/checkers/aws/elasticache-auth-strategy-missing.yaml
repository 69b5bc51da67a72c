id: aws/elasticache-auth-strategy-missing
title: An ElastiCache replication group with no auth_token_update_strategy
provider: hashicorp/aws
types: [aws_elasticache_replication_group]
versions:
  - { introduced: 5.27.0, last: 5.27.0 }
effect: error
ordinary: true
when:
  - { attribute: auth_token_update_strategy, is: [absent, null] }
message: >-
  auth_token_update_strategy is not stored, so its new default is planned as a change of the AUTH token. AWS refuses that
  for a group without encryption in transit. A group with a token has the configured token applied again.
advice: Skip 5.27.0.
signatures:
  - [changing auth_token for ElastiCache Replication Group, AUTH token modification is only supported]
patch:
  safety: unsafe
  summary: Store the default strategy, ROTATE
  risk: It repeats the provider's later upgrader, but has not been run.
  edits:
    - { set: auth_token_update_strategy, value: ROTATE }
evidence:
  basis: reported
  note: The fix adds an upgrader that stores the default. aws 6 has no default any more.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/pull/34600
    - https://github.com/hashicorp/terraform-provider-aws/issues/34609
