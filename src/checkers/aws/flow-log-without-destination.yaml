id: aws/flow-log-without-destination
title: A flow log that was made with log_group_name
provider: hashicorp/aws
types: [aws_flow_log]
versions:
  - { introduced: 6.0.0, fixed: 6.46.0 }
effect: replace
certainty: likely
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: log_group_name, is: string, isNot: empty }
  - { attribute: log_destination, is: [absent, null, empty] }
message: >-
  aws 6 removed log_group_name, so the configuration has to name the log group in log_destination. No destination is
  stored, and setting one replaces the flow log.
advice: >-
  On an affected version, add log_destination to ignore_changes to keep the flow log. A replacement gets a new id, and
  records no traffic until it has been created.
signatures:
  - [aws_flow_log, + log_destination, forces replacement]
evidence:
  basis: reproduced
  note: >-
    Without a refresh, 6.0.0, 6.13.0 and 6.42.0 plan a replacement, and 6.46.0 does not. The releases between 6.42.0
    and 6.46.0 were not run. With ignore_changes, 6.0.0 and 6.42.0 keep the flow log.
