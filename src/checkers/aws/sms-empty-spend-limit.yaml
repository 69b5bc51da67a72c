id: aws/sms-empty-spend-limit
title: SMS preferences whose spend limit is an empty string
provider: hashicorp/aws
types: [aws_sns_sms_preferences]
versions:
  - { introduced: 3.65.0 }
effect: error
when:
  - schemaVersion: 0
  - { attribute: monthly_spend_limit, equals: "" }
ordinary: true
message: monthly_spend_limit is stored as an empty string. The provider made it a number without converting stored values.
advice: Apply the patch. The next refresh reads the account's limit.
signatures:
  - [a number is required, aws_sns_sms_preferences]
patch:
  safety: safe
  timing: after
  summary: set the empty monthly_spend_limit to null
  edits:
    - { set: monthly_spend_limit, value: null }
evidence:
  basis: reproduced
  note: >-
    3.64.2 reads it; 3.65.0, 3.74.1 and 6.46.0 do not. All of them read the patched state. The earlier releases store an
    empty string for each preference that the account has not set.
