id: aws/elasticache-auth-strategy-missing
title: An ElastiCache replication group with no auth_token_update_strategy
provider: hashicorp/aws
types: [aws_elasticache_replication_group]
versions:
  - { introduced: 5.27.0, fixed: 5.28.0 }
effect: error
ordinary: true
when:
  - { attribute: auth_token_update_strategy, is: [absent, null] }
message: >-
  auth_token_update_strategy is not stored, so its new default is planned as a change of the AUTH token. AWS refuses that
  for a group without encryption in transit. A group with a token has the configured token applied again.
advice: Do not apply a plan that adds auth_token_update_strategy.
signatures:
  - [changing auth_token for ElastiCache Replication Group, AUTH token modification is only supported]
patch:
  safety: unsafe
  timing: after
  summary: store the default strategy, ROTATE
  risk: It repeats the upgrader of 5.28.0 and takes the change out of the plan, but has not been applied against AWS.
  edits:
    - { set: auth_token_update_strategy, value: ROTATE }
evidence:
  basis: reported
  note: >-
    5.27.0 plans the change. 5.26.0 and 5.28.0 do not, nor does 5.27.0 with the patch. What AWS then does is from the
    reports.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/pull/34600
    - https://github.com/hashicorp/terraform-provider-aws/issues/34609
