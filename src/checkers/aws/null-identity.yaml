id: aws/null-identity
title: An identity whose values are all null
provider: hashicorp/aws
versions:
  - { introduced: 6.1.0, fixed: 6.14.1 }
effect: error
phase: refresh
certainty: likely
when:
  - { field: identity, is: all-null }
message: >-
  Every value of the stored identity is null. The next refresh reads the real identity and rejects it as a change.
  From 6.2.0, some types tolerate it.
advice: To stay on an affected version, remove the identity from the state. The next refresh stores the right one.
signatures:
  - [Unexpected Identity Change, '"account_id":cty.NullVal(cty.String)']
  - [Unexpected Identity Change, '{"arn":cty.NullVal(cty.String)}']
patch:
  safety: safe
  summary: remove the null identity
  edits:
    - { removeIdentity: true }
evidence:
  basis: reproduced
  note: >-
    Refreshed against a mock IAM API. A role fails on 6.1.0, and passes on 6.0.0, 6.2.0 and 6.13.0. A policy fails on
    6.13.0 and 6.14.0, and passes on 6.14.1. With the identity removed, both refresh and get the right one.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/44330
    - https://github.com/hashicorp/terraform-provider-aws/issues/43199
    - https://github.com/hashicorp/terraform-provider-aws/issues/43810
    - https://github.com/hashicorp/terraform-provider-aws/issues/44295
    - https://github.com/hashicorp/terraform-provider-aws/pull/43221
