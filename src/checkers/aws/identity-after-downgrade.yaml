id: aws/identity-after-downgrade
title: An identity left by aws 6 after going back to aws 5
provider: hashicorp/aws
versions:
  - { last: 5.100.0 }
effect: error
certainty: possible
ordinary: true
when:
  - { field: identity, is: object }
message: >-
  The instance has an identity, which only aws 6 writes. With an older provider, Terraform 1.12 and later cannot decode
  it in `terraform show -json`. An ordinary plan passes.
advice: Go back to the aws 6 release that wrote the state, or remove the identity.
signatures:
  - ['failed to decode identity: unsupported attribute "account_id"']
patch:
  safety: unsafe
  summary: Remove the identity
  risk: The identity is forgotten until a refresh with aws 6 stores it again.
  edits:
    - { removeIdentity: true }
evidence:
  basis: reported
  note: Reported after a downgrade from 6.x to 5.x.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/43178
