id: aws/null-identity
title: An identity whose values are all null
provider: hashicorp/aws
versions:
  - { introduced: 6.1.0, last: 6.13.0 }
effect: error
when:
  - { field: identity, is: all-null }
message: Every value of the stored identity is null. The next refresh reads the real identity and rejects it as a change.
advice: Remove the identity from the state. The next refresh stores the right one.
signatures:
  - [Unexpected Identity Change, '"account_id":cty.NullVal(cty.String)']
  - [Unexpected Identity Change, '{"arn":cty.NullVal(cty.String)}']
patch:
  safety: unsafe
  summary: Remove the null identity
  risk: The cure comes from a report and has not been run. The identity holds no value, so nothing is lost.
  edits:
    - { removeIdentity: true }
evidence:
  basis: reported
  note: Reported on 6.1.0, 6.8.0 and 6.13.0, for several types. A failed update without a refresh writes such an identity.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/44330
    - https://github.com/hashicorp/terraform-provider-aws/issues/43199
    - https://github.com/hashicorp/terraform-provider-aws/issues/43810
    - https://github.com/hashicorp/terraform-provider-aws/issues/44295
